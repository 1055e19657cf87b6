// Copies of the sorted particles that lie near another rank. Each kernel has an item for each layer along z
// of each tile that is sent or received.
#ifndef MENISCUS_LIQUID_PARTICLES_GHOST_KERNELS_H
#define MENISCUS_LIQUID_PARTICLES_GHOST_KERNELS_H

#include "liquid/particles/particles.h"

BEGIN_KERNELS

struct SentTiles {
  Bins bins;
  Uints entries;  ///< Three words each: the slot, and the two of a ColumnMask.
  Uints starts;   ///< By item.
};

inline uint columnsOfLayer(IN(SentTiles) sent, uint item) {
  return sent.entries.at[item / 8u * 3u + 1u + item % 8u / 4u] >> item % 4u * 8u & 255u;
}

inline uint firstBinOfLayer(IN(SentTiles) sent, uint item) {
  return binOf(sent.bins, sent.entries.at[item / 8u * 3u] * tileCells + item % 8u * 64u);
}

struct CountGhostsArgs {
  SentTiles sent;
};

inline void countGhosts(IN(CountGhostsArgs) args, uint item) {
  uint columns = columnsOfLayer(args.sent, item);
  uint first = firstBinOfLayer(args.sent, item);
  uint count = 0u;
  for (uint cell = 0u; cell < 64u && columns != 0u; ++cell) {
    ParticleRange range = particlesInBins(args.sent.bins, first + cell, 1u);
    count += (columns >> cell % 8u & 1u) * (range.end - range.begin);
  }
  args.sent.starts.at[item] = count;
}
KERNEL(countGhosts, CountGhostsArgs, 30)

/// A record has what P2G and the surface read: the offset, the velocity, the share and any affine matrix.
struct GhostRecords {
  Particles particles;
  Floats affine;
  Uints order;
  Floats records;
  uint recordWords;
  uint hasAffine;
};

struct PackGhostsArgs {
  SentTiles sent;
  GhostRecords ghosts;
  Uints places;  ///< Out: the particle of each record.
};

inline void packGhosts(IN(PackGhostsArgs) args, uint item) {
  IN(GhostRecords) ghosts = args.ghosts;
  uint columns = columnsOfLayer(args.sent, item);
  uint first = firstBinOfLayer(args.sent, item);
  uint next = args.sent.starts.at[item];
  for (uint cell = 0u; cell < 64u && columns != 0u; ++cell) {
    if ((columns >> cell % 8u & 1u) == 0u) continue;
    ParticleRange range = particlesInBins(args.sent.bins, first + cell, 1u);
    for (uint particle = range.begin; particle < range.end; ++particle, ++next) {
      uint word = next * ghosts.recordWords;
      args.places.at[next] = particle;
      storeVector(ghosts.records, 1u, word, offsetOf(ghosts.particles, particle));
      storeVector(ghosts.records, 1u, word + 3u, velocityOf(ghosts.particles, particle));
      ghosts.records.at[word + 6u] = shareOf(ghosts.particles, particle);
      if (ghosts.hasAffine == 0u) continue;
      UNROLL for (int axis = 0; axis < 3; ++axis)
          storeVector(ghosts.records, 1u, word + 7u + 3u * uint(axis),
                      gradientOf(ghosts.affine, ghosts.particles.stride, ghosts.order.at[particle], axis));
    }
  }
}
KERNEL(packGhosts, PackGhostsArgs, 500)

struct UnpackGhostsArgs {
  GhostRecords ghosts;
  Uints slots;
  Uints starts;     ///< By item, among the records.
  Uints binStarts;  ///< Out, from the first ghost tile's on.
  uint firstPlace;
  uint firstGradient;
};

inline void unpackGhosts(IN(UnpackGhostsArgs) args, uint item) {
  IN(GhostRecords) ghosts = args.ghosts;
  IN(Particles) particles = ghosts.particles;
  uint bin = 0u;
  uint end = args.starts.at[item + 1u];
  for (uint next = args.starts.at[item]; next < end; ++next) {
    uint word = next * ghosts.recordWords;
    uint particle = args.firstPlace + next;
    vec3 offset = loadVector(ghosts.records, 1u, word);
    uint place = numberInBox(ivec3(tileSide), ivec3(offset));
    for (; bin <= place % 64u; ++bin) args.binStarts.at[64u * item + bin] = particle;
    particles.cell.at[particle] = args.slots.at[item / 8u] * tileCells + place;
    storeVector(particles.offset, particles.stride, particle, offset);
    storeVector(particles.velocity, particles.stride, particle, loadVector(ghosts.records, 1u, word + 3u));
    if (particles.hasShares != 0u) particles.share.at[particle] = ghosts.records.at[word + 6u];
    ghosts.order.at[particle] = args.firstGradient + next;
    if (ghosts.hasAffine == 0u) continue;
    UNROLL for (int axis = 0; axis < 3; ++axis)
        setGradient(ghosts.affine, particles.stride, args.firstGradient + next, axis,
                    loadVector(ghosts.records, 1u, word + 7u + 3u * uint(axis)));
  }
  for (; bin < 64u; ++bin) args.binStarts.at[64u * item + bin] = args.firstPlace + end;
}
KERNEL(unpackGhosts, UnpackGhostsArgs, 500)

END_KERNELS

#endif
