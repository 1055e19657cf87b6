// The whole particles that a merged one stands for.
#ifndef MENISCUS_LIQUID_ADAPTIVE_PIECES_H
#define MENISCUS_LIQUID_ADAPTIVE_PIECES_H

#include "kernel/random.h"
#include "liquid/transfer/g2p_kernels.h"

BEGIN_KERNELS

/// Two particles to a cell. With one, the density that P2G measures would be mostly noise.
const float largestShare = 4.0f;

/// 0 for a particle that is removed, or that was seeded with a share of its own.
inline float wholeParticlesIn(IN(Particles) particles, uint particle) {
  float share = shareOf(particles, particle);
  return share == floor(share) && share <= largestShare && particles.offset.at[particle] != removedX ? share
                                                                                                     : 0.0f;
}

/// Of a pair, a triangle or a tetrahedron about the centre; each component is −1, 0 or 1.
inline vec3 placeOfPiece(uint pieces, uint piece) {
  if (pieces == 2u) return vec3(piece == 0u ? 1.0f : -1.0f);
  if (pieces == 3u) return vec3(axisStep(int(piece)) - axisStep(int(piece + 1u) % 3));
  return piece == 3u ? vec3(1.0f) : 2.0f * vec3(axisStep(int(piece))) - 1.0f;
}

/// Multiplies those places: as far apart as a cell's sites, within the walls, and mirrored at random.
inline vec3 reachOfPieces(IN(Particles) particles, uint particle, IN(Bounds) domain) {
  vec3 position = positionOf(particles, particle);
  vec3 signs = 2.0f * vec3(cornerOfCube(int(scramble(particles.id.at[particle]) & 7u))) - 1.0f;
  return signs * clamp(min(position - domain.low, domain.high - position) - wallGap, 0.0f, 0.25f);
}

END_KERNELS

#endif
