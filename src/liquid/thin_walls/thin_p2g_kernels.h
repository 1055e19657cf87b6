// P2G beside thin walls: a particle gives no weight to a cell that cannot see its home (after CPIC, Hu et al.
// 2018).
//
// The ordinary P2G runs first. A cell is then gathered again only if particles that it cannot see are in
// reach.
#ifndef MENISCUS_LIQUID_THIN_WALLS_THIN_P2G_KERNELS_H
#define MENISCUS_LIQUID_THIN_WALLS_THIN_P2G_KERNELS_H

#include "liquid/boundary/cut_cell_kernels.h"
#include "liquid/thin_walls/particle_homes.h"
#include "liquid/transfer/p2g_kernels.h"

BEGIN_KERNELS

struct FindHomesArgs {
  CutFields cut;
  Particles particles;
  Bins bins;
  Uints rows;
  ParticleHomes homes;
};

inline void findHomes(IN(FindHomesArgs) args, uint item) {
  uint index = cellOfItem(args.rows, item);
  ParticleRange range = particlesOfCell(args.bins, index);
  uint homes = range.begin < range.end && !isNearThinWall(args.cut, index) ? 1u << ownHome : 0u;
  for (uint particle = range.begin; particle < range.end && isNearThinWall(args.cut, index); ++particle) {
    uint home = homeOf(args.cut, positionInCell(args.particles, particle));
    args.homes.ofParticle.at[particle] = home;
    homes |= 1u << home;
  }
  args.homes.ofCell.at[index] = homes;
  args.homes.hiddenOfParticles.at[index] = 0u;
  args.homes.hiddenOfSites.at[index] = 0u;
}
KERNEL(findHomes, FindHomesArgs, 100)

/// `homes` are those of its cell.
inline uint homeOfParticle(IN(ParticleHomes) all, uint homes, uint particle) {
  return homes == 1u << ownHome ? ownHome : all.ofParticle.at[particle];
}

struct SeparateSidesArgs {
  CutFields cut;
  P2gArgs transfer;
  Uints activeRows;  ///< Marks.
  ParticleHomes homes;
  Floats fraction;
};

/// The homes of the particles in the `other` cell, at `offset`: x for those that are seen, and y for those
/// that are hidden.
inline uvec2 homesBySide(IN(SeparateSidesArgs) args, uint other, uvec4 hidden, ivec3 offset) {
  uvec2 sides = uvec2(0u);
  ivec3 isFar = abs(offset) / 2;
  if (isFar.x + isFar.y + isFar.z > 1 || args.activeRows.at[rowOf(other)] == 0u) return sides;
  for (uint homes = args.homes.ofCell.at[other]; homes != 0u; homes &= homes - 1u) {
    uint home = uint(findLSB(homes));
    sides[int(isHidden(hidden, offset + offsetOfHome(home)))] |= 1u << home;
  }
  return sides;
}

struct CellSums {
  vec3 momentum;  ///< These two are on the three low faces.
  vec3 weight;
  float density;
};

inline void addParticle(IN(P2gArgs) transfer, uint particle, ivec3 cell, INOUT(CellSums) sums) {
  uint stride = transfer.particles.stride;
  vec3 offset =
      cellCentre(cell - tileCornerOf(transfer.particles, particle)) - offsetOf(transfer.particles, particle);
  float share = shareOf(transfer.particles, particle);
  vec3 centred = vec3(splineWeight(offset.x), splineWeight(offset.y), splineWeight(offset.z));
  for (int axis = 0; axis < 3; ++axis) {
    float across = share * centred[firstAcross(axis)] * centred[secondAcross(axis)];
    float weight = across * splineWeight(offset[axis] - 0.5f);
    sums.density += (weight + across * splineWeight(offset[axis] + 0.5f)) / 6.0f;
    if (weight == 0.0f) continue;
    float velocity = transfer.particles.velocity.at[uint(axis) * stride + particle];
    if (transfer.hasAffine != 0u) {
      velocity += dot(gradientOf(transfer.affine, stride, transfer.order.at[particle], axis),
                      offset - 0.5f * vec3(axisStep(axis)));
    }
    sums.momentum[axis] += weight * velocity;
    sums.weight[axis] += weight;
  }
}

/// Between `measureFraction` and `normaliseP2g`. It adds up the particles that are seen, or takes away those
/// that are hidden, whichever are fewer.
inline void separateSides(IN(SeparateSidesArgs) args, uint item) {
  const float leastWeight = 1e-4f;  // What is left of a difference may be all rounding.
  uint index = cellOfItem(args.transfer.rows, item);
  if (!isNearThinWall(args.cut, index) || args.fraction.at[index] == 0.0f) return;
  ivec3 cell = cellAt(args.cut.grid, index);
  uvec4 hidden = hiddenFrom(args.cut, index);
  uvec2 sidesOf[125];
  ivec2 counts = ivec2(0);
  for (int row = 0; row < 25; ++row) {
    CellLine line = lineBeside(args.cut.grid, index, row % 5 - 2, row / 5 - 2);
    for (int x = 0; x < 5; ++x) {
      uvec2 sides = homesBySide(args, cellInLine(line, x - 2), hidden, ivec3(x, row % 5, row / 5) - 2);
      sidesOf[5 * row + x] = sides;
      counts += ivec2(sides.x != 0u, sides.y != 0u);
    }
  }
  if (counts.y == 0) return;

  int side = int(counts.y < counts.x);
  CellSums sums = {vec3(0.0f), vec3(0.0f), 0.0f};
  for (uint other = 0u; other < 125u && counts.x > 0; ++other) {
    uvec2 sides = sidesOf[other];
    if (sides[side] == 0u) continue;
    ParticleRange range = particlesOfCell(args.transfer.bins,
                                          neighbourOf(args.cut.grid, index, cellOfBox(ivec3(5), other) - 2));
    for (uint particle = range.begin; particle < range.end; ++particle) {
      if ((sides[side] >> homeOfParticle(args.homes, sides.x | sides.y, particle) & 1u) != 0u)
        addParticle(args.transfer, particle, cell, sums);
    }
  }

  float fraction = sums.density / (particlesPerCell * max(args.cut.openShare.at[index], leastOpenShare));
  args.fraction.at[index] = side == 0 ? fraction : max(args.fraction.at[index] - fraction, 0.0f);
  for (int axis = 0; axis < 3; ++axis) {
    vec2 sum = vec2(sums.momentum[axis], sums.weight[axis]);
    if (side == 1) sum = sumOnFace(args.transfer, axis, index) - sum;
    storeSum(args.transfer, axis, index, side == 1 && sum.y < leastWeight ? vec2(0.0f) : sum);
  }
}
KERNEL(separateSides, SeparateSidesArgs, 300)

END_KERNELS

#endif
