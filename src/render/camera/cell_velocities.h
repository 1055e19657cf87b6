// The liquid's velocity, from its particles alone, so that a frame needs nothing of the solver's grid.
#ifndef MENISCUS_RENDER_CAMERA_CELL_VELOCITIES_H
#define MENISCUS_RENDER_CAMERA_CELL_VELOCITIES_H

#include "grid/bins.h"

BEGIN_KERNELS

/// The mean velocity of the particles in each cell.
struct CellVelocities {
  Bins bins;
  Vec3s velocities;  ///< Kept in the place of a cell's first particle.
};

/// Zero where no particle is within a cell or so.
inline vec3 cellVelocityAt(IN(CellVelocities) cellVelocities, vec3 point) {
  vec3 base = floor(point - 0.5f);
  vec4 sum = vec4(0.0f);
  for (int corner = 0; corner < 8; ++corner) {
    ParticleRange range = particlesIn(cellVelocities.bins, ivec3(base) + cornerOfCube(corner));
    if (range.begin == range.end) continue;
    float weight = cornerWeight(corner, point - 0.5f - base) * float(range.end - range.begin);
    sum += weight * vec4(cellVelocities.velocities.at[range.begin], 1.0f);
  }
  return vec3(sum) / max(sum.w, 1e-20f);
}

END_KERNELS

#endif
