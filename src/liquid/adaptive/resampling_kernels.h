// Merging whole particles, and splitting them again. A merged particle's share is the number of whole ones in
// it, so volume is kept exactly; it is at their centre of mass and has their mean velocity, so momentum is
// too.
//
// Both work on the moved particles, by the cells that those were in when the step began.
#ifndef MENISCUS_LIQUID_ADAPTIVE_RESAMPLING_KERNELS_H
#define MENISCUS_LIQUID_ADAPTIVE_RESAMPLING_KERNELS_H

#include "kernel/address_buffer.h"
#include "liquid/adaptive/depth_kernels.h"
#include "liquid/adaptive/pieces.h"
#include "liquid/pressure/density_kernels.h"

BEGIN_KERNELS

struct CarriedStream {
  Uints words;
};
ADDRESS_BUFFER(CarriedStreams, CarriedStream)

struct Resampling {
  OctantDepths octants;
  Bins bins;
  Particles particles;
  Floats affine;
  CarriedStreams carried;  ///< Of the other attributes, in the order of Merging.
  uint firstMean;
  uint endOfMeans;
  uint carriedCount;
  uint hasAffine;
};

/// lavapipe 26 goes round a loop once more with its lanes off, and follows the addresses that it reads there.
inline Uints carriedStream(IN(Resampling) set, uint number) {
  return set.carried.at[min(number, max(set.carriedCount, 1u) - 1u)].words;
}

inline bool carryTheSame(IN(Resampling) set, uint one, uint other) {
  for (uint number = 0u; number < set.firstMean; ++number) {
    if (carriedStream(set, number).at[one] != carriedStream(set, number).at[other]) return false;
  }
  return true;
}

inline void blendInto(Floats values, uint stride, uvec2 pair, float share) {
  vec3 first = loadVector(values, stride, pair.x);
  storeVector(values, stride, pair.x, first + share * (loadVector(values, stride, pair.y) - first));
}

inline void blendCarried(IN(Resampling) set, uvec2 pair, float share) {
  for (uint number = set.firstMean; number < set.endOfMeans; ++number) {
    Uints words = carriedStream(set, number);
    float first = uintBitsToFloat(words.at[pair.x]);
    words.at[pair.x] = floatBitsToUint(first + share * (uintBitsToFloat(words.at[pair.y]) - first));
  }
}

/// The nearest two that may be merged, or the same particle twice.
inline uvec2 pairToMerge(IN(Resampling) set, ParticleRange range) {
  uvec2 pair = uvec2(0u);
  float nearest = farAway;
  for (uint one = range.begin; one + 1u < range.end; ++one) {
    float own = wholeParticlesIn(set.particles, one);
    for (uint other = one + 1u; other < range.end && own > 0.0f && own < largestShare; ++other) {
      float its = wholeParticlesIn(set.particles, other);
      if (its == 0.0f || own + its > largestShare) continue;
      vec3 apart = offsetOf(set.particles, other) - offsetOf(set.particles, one);
      // The lightest go first, and rounding must not decide among the sites of a lattice.
      float cost = (own + its) * (dot(apart, apart) + 0.1f);
      if (cost > 0.99f * nearest || !carryTheSame(set, one, other)) continue;
      nearest = cost;
      pair = uvec2(one, other);
    }
  }
  return pair;
}

struct MergeParticlesArgs {
  Resampling set;
  Uints merged;  ///< Counts the particles that go.
};

/// An item is an octant. The first of a pair keeps its id.
inline void mergeParticles(IN(MergeParticlesArgs) args, uint item) {
  const uint mostInCell = 24u;  // Any more wait for the next step.
  IN(Particles) particles = args.set.particles;
  uint first = firstCellOfOctant(args.set.octants, item);
  if (args.set.octants.depths.at[placeOfOctant(first)] < mergeDepth) return;
  uint merged = 0u;
  for (uint number = 0u; number < 64u; ++number) {
    uint cell = first + numberInBox(ivec3(tileSide), cellOfBox(ivec3(4), number));
    // Beside a wall, particles drawn to the cell's middle would lose less weight behind it, and read as too
    // dense.
    if (args.set.octants.cut.openShare.at[cell] < 0.9f) continue;
    ParticleRange range = particlesOfCell(args.set.bins, cell);
    range.end = min(range.end, range.begin + mostInCell);
    for (uvec2 pair = pairToMerge(args.set, range); pair.x != pair.y;
         pair = pairToMerge(args.set, range), ++merged) {
      particles.share.at[pair.x] += particles.share.at[pair.y];
      float share = particles.share.at[pair.y] / particles.share.at[pair.x];
      blendInto(particles.offset, particles.stride, pair, share);
      blendInto(particles.velocity, particles.stride, pair, share);
      blendCarried(args.set, pair, share);
      for (int axis = 0; axis < 3 && args.set.hasAffine != 0u; ++axis)
        blendInto(args.set.affine, 1u,
                  uvec2(placeOfGradient(particles.stride, pair.x, axis),
                        placeOfGradient(particles.stride, pair.y, axis)),
                  share);
      particles.offset.at[pair.y] = removedX;
    }
  }
  if (merged > 0u) atomicAdd(args.merged.at[0], merged);
}
KERNEL(mergeParticles, MergeParticlesArgs, 300)

struct HoldDensityArgs {
  OctantDepths octants;
  Equation equation;
  Floats fraction;
};

/// The density projection lets φ fall short beside an emptier cell, which may be the surface. Among few
/// particles that is only noise, and would let the liquid swell. An item is an octant.
inline void holdDensity(IN(HoldDensityArgs) args, uint item) {
  uint first = firstCellOfOctant(args.octants, item);
  if (args.octants.depths.at[placeOfOctant(first)] <= splitDepth) return;
  for (uint number = 0u; number < 64u; ++number) {
    uint cell = first + numberInBox(ivec3(tileSide), cellOfBox(ivec3(4), number));
    float share = args.octants.cut.openShare.at[cell];
    storeRightSide(
        args.equation, cell,
        densitySource(args.fraction.at[cell], 1.0f, share, args.equation.matrix.diagonal.at[cell]));
  }
}
KERNEL(holdDensity, HoldDensityArgs, 100)

struct FindDeepOctantsArgs {
  OctantDepths octants;
  Uints isFound;
};

inline void findDeepOctants(IN(FindDeepOctantsArgs) args, uint item) {
  if (args.octants.depths.at[placeOfOctant(firstCellOfOctant(args.octants, item))] >= mergeDepth)
    atomicWrite(args.isFound.at[0], 1u);
}
KERNEL(findDeepOctants, FindDeepOctantsArgs, 2)

/// How many more particles it is to become. Beside a solid it waits, since the pieces could land beyond a
/// thin wall.
inline uint piecesToAdd(IN(Resampling) set, uint particle) {
  IN(CutFields) cut = set.octants.cut;
  float whole = wholeParticlesIn(set.particles, particle);
  if (whole < 2.0f || set.octants.depths.at[placeOfOctant(set.particles.cell.at[particle])] > splitDepth)
    return 0u;
  bool isClear =
      colliderCount(cut.container.colliders) == 0u ||
      nearestCollider(cut.container.colliders, positionOf(set.particles, particle)).distance > 1.0f;
  return isClear ? uint(whole) - 1u : 0u;
}

struct BoundPiecesArgs {
  OctantDepths octants;
  Bins bins;
  Particles particles;  ///< The sorted ones.
  Uints most;           ///< Sums what `piecesToAdd` can be after the step.
};

/// An item is a cell of a tile that holds particles.
inline void boundPieces(IN(BoundPiecesArgs) args, uint item) {
  uint cell = args.octants.wetSlots.at[item / tileCells] * tileCells + item % tileCells;
  if (args.octants.depths.at[placeOfOctant(cell)] > splitDepth) return;
  ParticleRange range = particlesOfCell(args.bins, cell);
  uint most = 0u;
  for (uint particle = range.begin; particle < range.end; ++particle) {
    if (shareOf(args.particles, particle) >= 2.0f)
      most += max(uint(wholeParticlesIn(args.particles, particle)), 1u) - 1u;
  }
  if (most > 0u) atomicAdd(args.most.at[0], most);
}
KERNEL(boundPieces, BoundPiecesArgs, 10)

struct CountPiecesArgs {
  Resampling set;
  Uints counts;
  Uints mergedAway;  ///< Sums the whole particles that have none of their own.
};

/// Here and in `splitParticles`, an item is a layer of a tile.
inline void countPieces(IN(CountPiecesArgs) args, uint layer) {
  ParticleRange range = particlesOfLayer(args.set.bins, layer);
  uint count = 0u;
  uint mergedAway = 0u;
  for (uint particle = range.begin; particle < range.end; ++particle) {
    if (args.set.particles.share.at[particle] < 2.0f) continue;
    mergedAway += max(uint(wholeParticlesIn(args.set.particles, particle)), 1u) - 1u;
    count += piecesToAdd(args.set, particle);
  }
  args.counts.at[layer] = count;
  if (mergedAway > 0u) atomicAdd(args.mergedAway.at[0], mergedAway);
}
KERNEL(countPieces, CountPiecesArgs, 300)

struct SplitParticlesArgs {
  Resampling set;
  Uints starts;       ///< The scan of the counts.
  Uints highIds;      ///< Written if hasHighIds.
  Uints idsOfOthers;  ///< For a rank: by tile, the ids that the others take before it.
  uvec2 firstId;
  uint firstPlace;
  uint hasHighIds;
  uint isSplit;
};

inline void writePiece(IN(Resampling) set, uint parent, uint piece, vec3 away) {
  IN(Particles) particles = set.particles;
  vec3 velocity = velocityOf(particles, parent);
  for (int axis = 0; axis < 3 && set.hasAffine != 0u; ++axis) {
    vec3 gradient = gradientOf(set.affine, particles.stride, parent, axis);
    setGradient(set.affine, particles.stride, piece, axis, gradient);
    velocity[axis] += dot(gradient, away);
  }
  for (uint number = 0u; number < set.carriedCount; ++number)
    carriedStream(set, number).at[piece] = carriedStream(set, number).at[parent];
  storeVector(particles.offset, particles.stride, piece, offsetOf(particles, parent) + away);
  storeVector(particles.velocity, particles.stride, piece, velocity);
  particles.cell.at[piece] = particles.cell.at[parent];
  particles.share.at[piece] = 1.0f;
}

inline void splitParticles(IN(SplitParticlesArgs) args, uint layer) {
  IN(Particles) particles = args.set.particles;

  uint next = args.starts.at[layer];
  for (uint parent = particlesOfLayer(args.set.bins, layer).begin; next < args.starts.at[layer + 1u];
       ++parent) {
    uint added = piecesToAdd(args.set, parent);
    if (added == 0u) continue;
    vec3 reach = reachOfPieces(particles, parent, args.set.octants.cut.container.domain);
    for (uint piece = 0u; piece < added; ++piece, ++next) {
      writePiece(args.set, parent, args.firstPlace + next, reach * placeOfPiece(added + 1u, piece));
      uint number = next + (args.isSplit != 0u ? args.idsOfOthers.at[layer / 8u] : 0u);
      uint id = args.firstId.x + number;
      particles.id.at[args.firstPlace + next] = id;
      if (args.hasHighIds != 0u)
        args.highIds.at[args.firstPlace + next] = args.firstId.y + (id < number ? 1u : 0u);
    }
    writePiece(args.set, parent, parent, reach * placeOfPiece(added + 1u, added));
  }
}
KERNEL(splitParticles, SplitParticlesArgs, 100)

END_KERNELS

#endif
