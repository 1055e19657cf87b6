// Particles that enter and leave.
#ifndef MENISCUS_LIQUID_SOURCES_SOURCE_KERNELS_H
#define MENISCUS_LIQUID_SOURCES_SOURCE_KERNELS_H

#include "liquid/boundary/cut_fields.h"
#include "liquid/sources/inlet.h"
#include "liquid/transfer/g2p_kernels.h"

BEGIN_KERNELS

struct Birth {
  vec3 origin;  ///< On the emitter's disc.
  vec3 flight;  ///< From there until the step's end.
  vec3 velocity;
};
BUFFER(Births, Birth)

struct EmitParticlesArgs {
  Container container;
  Particles particles;
  Floats affine;
  Births births;
  Uints refused;  ///< Counts those that would start inside a solid.
  uint firstPlace;
  uint firstId;
  uint hasAffine;
};

inline void emitParticles(IN(EmitParticlesArgs) args, uint item) {
  Birth birth = args.births.at[item];
  uint particle = args.firstPlace + item;
  // A nozzle may lie on a solid's side, so the test is made a little way out from it.
  vec3 position = birth.origin + wallGap * directionOrUp(birth.velocity);
  if (nearestShape(args.container.solids, position).distance < 0.0f) {
    atomicAdd(args.refused.at[0], 1u);
    position.x = removedX;
  } else {
    float left = length(birth.flight) - wallGap;
    for (int stride = 0; stride < 8; ++stride) {
      float free = min(left, nearestShape(args.container.solids, position).distance);
      position += free * directionOrUp(birth.flight);
      left -= free;
    }
    position = clamp(position, vec3(wallGap), args.container.extent - wallGap);
  }
  storeVector(args.particles.position, args.particles.stride, particle, position);
  storeVector(args.particles.velocity, args.particles.stride, particle, birth.velocity);
  args.particles.id.at[particle] = args.firstId + item;
  for (uint entry = 0u; entry < 9u * args.hasAffine; ++entry)
    args.affine.at[entry * args.particles.stride + particle] = 0.0f;
}
KERNEL(emitParticles, EmitParticlesArgs, 50)

struct OpenInletArgs {
  CutFields cut;
  Floats flux;
  Inlet inlet;
  CellRegion region;
};

/// Lets the stream through the wall or solid that an emitter sits on, which would otherwise hold it back.
inline void openInlet(IN(OpenInletArgs) args, uint item) {
  ivec3 cell = args.region.low + cellOfBox(args.region.size, item);
  for (int axis = 0; axis < 3; ++axis) {
    float cover = inletCover(args.inlet, faceCentre(cell, axis));
    uint face = faceIndex(args.cut.grid, axis, cellIndex(args.cut.grid, cell));
    if (cover > 0.0f)
      args.flux.at[face] = cover * (1.0f - args.cut.openArea.at[face]) * args.inlet.velocity[axis];
  }
}
KERNEL(openInlet, OpenInletArgs, 30)

struct DriveInletArgs {
  CutFields cut;
  Uints activeRows;  ///< Marks; the fields must stay zero elsewhere.
  Floats flux;
  Floats velocity;
  Floats change;
  Inlet inlet;
  CellRegion region;
  uint hasChange;
};

/// Gives those faces the stream's velocity for particles to read, and shuts them again.
inline void driveInlet(IN(DriveInletArgs) args, uint item) {
  ivec3 cell = args.region.low + cellOfBox(args.region.size, item);
  uint index = cellIndex(args.cut.grid, cell);
  for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(args.cut.grid, axis, index);
    if (inletCover(args.inlet, faceCentre(cell, axis)) == 0.0f) continue;
    args.flux.at[face] = 0.0f;
    if (args.cut.openArea.at[face] > 0.0f || args.activeRows.at[index / rowLength] == 0u) continue;
    args.velocity.at[face] = args.inlet.velocity[axis];
    if (args.hasChange != 0u) args.change.at[face] = 0.0f;
  }
}
KERNEL(driveInlet, DriveInletArgs, 30)

struct DrainParticlesArgs {
  Particles particles;
  Shapes drains;
  vec3 extent;
};

inline void drainParticles(IN(DrainParticlesArgs) args, uint particle) {
  vec3 position = positionOf(args.particles, particle);
  Bounds domain = {vec3(0.0f), args.extent};
  if (!isWithin(domain, position) || nearestShape(args.drains, position).distance < 0.0f) {
    args.particles.position.at[particle] = removedX;
  }
}
KERNEL(drainParticles, DrainParticlesArgs, 10)

END_KERNELS

#endif
