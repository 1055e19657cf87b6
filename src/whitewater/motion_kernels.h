// How diffuse particles change kind, move and age. Spray falls through the air, foam rides the surface, and
// bubbles rise through the liquid at their terminal speed.
//
// A kind changes at different fractions on the way in and out. Otherwise spray would be caught by the
// surface that throws it, and foam would flicker between kinds.
#ifndef MENISCUS_WHITEWATER_MOTION_KERNELS_H
#define MENISCUS_WHITEWATER_MOTION_KERNELS_H

#include "liquid/sources/force_kernels.h"
#include "liquid/transfer/g2p_kernels.h"
#include "whitewater/diffuse_particles.h"
#include "whitewater/flow.h"

BEGIN_KERNELS

const float surfacingFraction = 0.6f;
const float submergedFraction = 0.95f;

inline uint nextKind(IN(DiffuseParticle) particle, IN(Wetness) wetness, vec3 liquidVelocity) {
  if (wetness.fraction > submergedFraction) return bubbleKind;
  if (particle.kind == bubbleKind && wetness.fraction > surfacingFraction) return bubbleKind;
  bool isLeaving = dot(particle.velocity - liquidVelocity, wetness.outward) > 0.0f;
  if (particle.kind == sprayKind && (wetness.fraction < surfaceFraction || isLeaving)) return sprayKind;
  return foamKind;
}

struct AdvectDiffuseArgs {
  Flow flow;
  DiffuseParticles source;
  DiffuseParticles target;
  ForceFields forces;
  StepLengths step;
  vec3 gravity;
  float time;
  float sprayDrag;
  float boilSpeed;
  vec3 bubbleRise;
  vec3 ageing;  ///< Mean lifetimes a second, by kind.
};

inline void advectDiffuse(IN(AdvectDiffuseArgs) args, uint place) {
  float duration = args.step.at[0].duration;
  DiffuseParticle particle = loadDiffuse(args.source, place);
  Wetness wetness = wetnessAt(args.flow, particle.position);
  vec3 liquidVelocity = vec3(0.0f);
  if (wetness.fraction < flyingFraction) {
    particle.kind = sprayKind;
  } else {
    liquidVelocity = flowVelocity(args.flow, particle.position);
    particle.kind = nextKind(particle, wetness, liquidVelocity);
  }

  if (particle.kind == sprayKind) {
    // Quadratic drag, taken implicitly.
    vec3 air = windAt(args.forces, particle.position, args.time);
    vec3 before = particle.velocity;
    float drag = args.sprayDrag * usualSize / max(particle.size, 1e-3f) * length(before - air) * duration;
    particle.velocity = air + (before - air + duration * args.gravity) / (1.0f + drag);
    particle.position += 0.5f * duration * (before + particle.velocity);
  } else if (particle.kind == foamKind) {
    // Eddies too small for the cells well up under young foam. Their part along the surface diverges, which
    // gathers it into patches and streaks.
    const float boilSize = 3.0f;
    vec3 boil =
        curlNoise((particle.position + args.time * args.boilSpeed * vec3(0.0f, -0.5f, 0.0f)) / boilSize, 0u);
    boil -= dot(boil, wetness.outward) * wetness.outward;
    particle.velocity = liquidVelocity + args.boilSpeed * exp(-particle.age * args.ageing.x) * boil;
    particle.position += depthAt(wetness.fraction) * wetness.outward + duration * particle.velocity;
  } else {
    // A bubble takes about 10 ms to reach its terminal speed, which is no longer than a step.
    vec3 rise = min(particle.size / usualSize, 1.25f) * args.bubbleRise;
    vec3 midway =
        withinReachOf(particle.position, particle.position + 0.5f * duration * (liquidVelocity + rise));
    particle.velocity = flowVelocity(args.flow, clamp(midway, args.flow.cut.container.domain.low,
                                                      args.flow.cut.container.domain.high)) +
                        rise;
    // Eddies finer than the cells spread a cloud of them, as a random walk does.
    const float mixingLength = 0.12f;
    uint random = scramble(particle.id) + uint(1e5f * particle.age);
    vec2 pair = nextRandomPair(random);
    vec3 stride = vec3(pair, nextRandom(random)) - 0.5f;
    particle.position += duration * particle.velocity +
                         sqrt(24.0f * mixingLength * length(liquidVelocity) * duration) * stride;
  }

  Bounds room = growBounds(wallsForParticles(args.flow.cut.container), -wallGap);
  particle.position = clamp(particle.position, room.low, room.high);
  particle.age += duration;
  particle.life -= duration * args.ageing[int(particle.kind)];
  storeDiffuse(args.target, place, particle);
}
KERNEL(advectDiffuse, AdvectDiffuseArgs, 100)

END_KERNELS

#endif
