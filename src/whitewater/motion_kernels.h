// How specks change kind, move and age.
//
// A kind changes at different fractions on the way in and out. Otherwise spray would be caught by the
// surface that throws it, and foam would flicker between kinds.
#ifndef MENISCUS_WHITEWATER_MOTION_KERNELS_H
#define MENISCUS_WHITEWATER_MOTION_KERNELS_H

#include "liquid/transfer/g2p_kernels.h"
#include "whitewater/diffuse_particles.h"
#include "whitewater/flow.h"

BEGIN_KERNELS

const float surfacingFraction = 0.6f;
const float submergedFraction = 0.95f;

inline uint nextKind(IN(Speck) speck, IN(Wetness) wetness, vec3 liquidVelocity) {
  if (wetness.fraction > submergedFraction) return bubbleKind;
  if (speck.kind == bubbleKind && wetness.fraction > surfacingFraction) return bubbleKind;
  bool isLeaving = dot(speck.velocity - liquidVelocity, wetness.outward) > 0.0f;
  if (speck.kind == sprayKind && (wetness.fraction < surfaceFraction || isLeaving)) return sprayKind;
  return foamKind;
}

struct MoveSpecksArgs {
  Flow flow;
  Specks source;
  Specks target;
  vec3 gravity;
  vec3 bubbleRise;
  vec3 ageing;  ///< Mean lifetimes a second, by kind.
  float duration;
};

inline void moveSpecks(IN(MoveSpecksArgs) args, uint place) {
  Speck speck = loadSpeck(args.source, place);
  Wetness wetness = wetnessAt(args.flow, speck.position);
  vec3 liquidVelocity = vec3(0.0f);
  if (wetness.fraction < flyingFraction) {
    speck.kind = sprayKind;
  } else {
    liquidVelocity = flowVelocity(args.flow, speck.position);
    speck.kind = nextKind(speck, wetness, liquidVelocity);
  }

  if (speck.kind == sprayKind) {
    speck.position += args.duration * (speck.velocity + 0.5f * args.duration * args.gravity);
    speck.velocity += args.duration * args.gravity;
  } else if (speck.kind == foamKind) {
    speck.velocity = liquidVelocity;
    speck.position += depthAt(wetness.fraction) * wetness.outward + args.duration * liquidVelocity;
  } else {
    // A bubble takes about 10 ms to reach its terminal speed, which is no longer than a step.
    vec3 rise = relativeSize(speck.id) * args.bubbleRise;
    vec3 midway = speck.position + 0.5f * args.duration * (liquidVelocity + rise);
    speck.velocity =
        flowVelocity(args.flow, clamp(midway, vec3(0.0f), args.flow.cut.container.extent)) + rise;
    speck.position += args.duration * speck.velocity;
  }

  Bounds room = growBounds(wallsOf(args.flow.cut.container), -wallGap);
  speck.position = clamp(speck.position, room.low, room.high);
  speck.life -= args.duration * args.ageing[int(speck.kind)];
  storeSpeck(args.target, place, speck);
}
KERNEL(moveSpecks, MoveSpecksArgs, 100)

END_KERNELS

#endif
