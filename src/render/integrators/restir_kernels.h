// ReSTIR for the indirect light of surfaces that the camera sees directly (after Ouyang et al. 2021).
//
// A pixel weighs its own new source against those that it and a neighbour kept in the pass before. Each pair
// is weighted by the balance heuristic with true visibility (Lin et al. 2022), so the mean stays as it is.
#ifndef MENISCUS_RENDER_INTEGRATORS_RESTIR_KERNELS_H
#define MENISCUS_RENDER_INTEGRATORS_RESTIR_KERNELS_H

#include "render/film/film_pixel.h"
#include "render/integrators/gather_point.h"
#include "render/integrators/reservoir.h"
#include "render/scene/scene_view.h"

BEGIN_KERNELS

struct ResampleIndirectArgs {
  SceneView sceneView;
  GatherPoints gatherPoints;
  Film film;
  Reservoirs reservoirs;
  Reservoirs earlier;
  mat3 earlierFilmFromWorld;
  vec3 earlierCamera;
  ivec2 earlierSize;
  uint pass;
};

/// The share of a source's radiance that a reservoir's point receives, up to a constant.
inline float coupling(IN(Reservoir) at, IN(Source) source) {
  if (source.normal == vec3(0.0f)) return max(dot(at.normal, source.place), 0.0f);
  vec3 offset = source.place - at.point;
  float squared = max(dot(offset, offset), 1e-12f);
  return max(dot(at.normal, offset), 0.0f) * max(-dot(source.normal, offset), 0.0f) / (squared * squared);
}

/// How much more of its source's light `owner` would get if it stood where `other` does.
inline float gainAt(IN(SceneView) sceneView, IN(Reservoir) owner, IN(Reservoir) other) {
  float there = coupling(other, owner.source);
  if (there == 0.0f || brightness(owner.light) <= 0.0f) return 0.0f;
  Ray ray = {other.point, owner.source.place, airMedium};
  float distance = farAway;
  if (owner.source.normal != vec3(0.0f)) {
    vec3 offset = owner.source.place + rayGap * owner.source.normal - other.point;
    distance = length(offset);
    ray.direction = offset / distance;
  }
  return nextHitWithin(sceneView, ray, distance).what == nothing
             ? there / max(coupling(owner, owner.source), 1e-20f)
             : 0.0f;
}

inline void merge(IN(SceneView) sceneView, IN(Reservoir) other, INOUT(Reservoir) own, INOUT(uint) random) {
  vec2 gains = vec2(0.0f);
  for (int way = 0; way < 2; ++way)
    gains[way] = gainAt(sceneView, way == 0 ? own : other, way == 0 ? other : own);
  vec3 kept = own.light * (own.candidates / (own.candidates + other.candidates * gains.x));
  vec3 offered = other.light * (other.candidates * gains.y / (other.candidates + own.candidates * gains.y));
  float total = brightness(kept) + brightness(offered);
  own.candidates += other.candidates;
  if (total <= 0.0f) return;
  if (nextRandom(random) * total < brightness(offered)) {
    own.source = other.source;
    kept = offered;
  }
  own.light = kept * (total / max(brightness(kept), 1e-20f));
}

inline void resampleIndirect(IN(ResampleIndirectArgs) args, uint pixel) {
  // More would tie one pass to the next for longer, and follow moving light more slowly.
  const float mostCandidates = 8.0f;
  const float neighbourhood = 24.0f;  // Pixels across.
  Reservoir own = args.reservoirs.at[pixel];
  if (own.candidates == 0.0f) return;
  uint random = scramble(pixel + 0x9e3779b9u * args.pass);
  vec3 onFilm = args.earlierFilmFromWorld * (own.point - args.earlierCamera);
  for (int neighbour = 0; neighbour < 2 && onFilm.z > 0.0f; ++neighbour) {
    vec2 place = vec2(onFilm) / onFilm.z + float(neighbour) * neighbourhood * (nextRandomPair(random) - 0.5f);
    if (any(lessThan(place, vec2(0.0f))) || any(greaterThanEqual(place, vec2(args.earlierSize)))) continue;
    Reservoir other = args.earlier.at[int(place.x) + args.earlierSize.x * int(place.y)];
    if (other.candidates == 0.0f || dot(other.normal, own.normal) < 0.9f) continue;
    other.candidates = min(other.candidates, mostCandidates);
    merge(args.sceneView, other, own, random);
  }
  args.reservoirs.at[pixel] = own;
  args.film.at[pixel].indirect += vec4(args.gatherPoints.at[pixel].weight * own.light, 0.0f);
}
RAY_KERNEL(resampleIndirect, ResampleIndirectArgs, 800)

END_KERNELS

#endif
