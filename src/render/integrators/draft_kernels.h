// A quick sketch of a frame: one ray a pixel, which follows refraction alone, under a light of its own that
// casts no shadows. Clear liquid is tinted by its depth, so that its shape can be read.
#ifndef MENISCUS_RENDER_INTEGRATORS_DRAFT_KERNELS_H
#define MENISCUS_RENDER_INTEGRATORS_DRAFT_KERNELS_H

#include "render/film/pixels.h"
#include "render/materials/specular.h"
#include "render/scene/foam.h"
#include "render/scene/whitewater_cover.h"
#include "render/simd_ray_kernel.h"

BEGIN_KERNELS

struct TraceDraftArgs {
  SceneView sceneView;
  WhitewaterField whitewater;
  Vec3s radiance;
  Lens lens;
  vec3 absorption;  ///< Of the liquid, in a cell; as is the next.
  float scattering;
  float cell;  ///< In metres.
};

END_KERNELS
BEGIN_RAY_CODE

inline float draftLight(vec3 normal) {
  return 0.4f + 0.15f * normal.y + 0.45f * max(dot(normal, vec3(0.36f, 0.8f, 0.48f)), 0.0f);
}

/// Mirrored, it has a bright band and a glint, by which waves show.
inline vec3 draftSky(vec3 direction, bool isMirrored) {
  float lowness = 1.0f - max(direction.y, 0.0f);
  vec3 sky = mix(vec3(0.07f, 0.13f, 0.22f), vec3(0.40f, 0.62f, 0.80f), lowness * lowness * lowness);
  if (!isMirrored) return sky;
  float band = max(1.0f - 5.0f * abs(direction.y - 0.45f), 0.0f) * (0.5f + 0.5f * direction.x);
  return sky + 3.0f * band * band + 20.0f * smoothstep(0.96f, 1.0f, dot(direction, vec3(0.36f, 0.8f, 0.48f)));
}

struct Sketch {
  vec3 light;
  vec3 throughput;
};

inline void cover(float opacity, vec3 color, INOUT(Sketch) sketch) {
  sketch.light += opacity * sketch.throughput * color;
  sketch.throughput *= 1.0f - opacity;
}

inline vec3 fadingOf(vec3 depth) {
  return 1.0f / (1.0f + depth * (1.0f + depth * (0.5f + depth * (1.0f / 6.0f))));
}

/// `normal` is that of the surface by which the ray came in.
inline void crossLiquid(IN(TraceDraftArgs) args, IN(Ray) ray, float distance, vec3 normal,
                        INOUT(Sketch) sketch) {
  IN(Bounds) stage = args.sceneView.backdrop.stage;
  distance = clamp(distance, 1e-3f, min(1e4f, 4.0f / max(args.scattering, 1e-9f)));
  vec4 dye = isDyed(args.sceneView, waterMedium) ? dyeAlong(args.sceneView, ray, distance) : vec4(0.0f);
  vec3 depth = max(distance - dye.w, 0.0f) * vec3(args.absorption) + args.cell * vec3(dye.x, dye.y, dye.z);
  if (args.scattering > 0.0f) {
    // What comes back has gone about 1 / √(absorption × scattering).
    vec3 ratio = depth / (distance * args.scattering);
    vec3 albedo = fadingOf(4.0f * vec3(sqrt(ratio.x), sqrt(ratio.y), sqrt(ratio.z)));
    cover(1.0f - exp(-args.scattering * distance), 0.8f * draftLight(normal) * albedo, sketch);
  }
  sketch.throughput *= fadingOf(depth);
  float thickness = distance / (distance + 0.15f * length(vec3(stage.high) - vec3(stage.low)));
  cover(0.12f + 0.4f * thickness, draftLight(normal) * vec3(0.16f, 0.42f, 0.6f), sketch);
}

inline void traceDraft(IN(TraceDraftArgs) args, uint pixel) {
  const int mostSegments = 5;
  IN(SceneView) sceneView = args.sceneView;
  Ray ray = {args.lens.position, sightThrough(args.lens, vec2(placeOfPixel(args.lens.size, pixel)) + 0.5f),
             mediumAt(sceneView, args.lens.position, ~0u)};
  Sketch sketch = {vec3(0.0f), vec3(1.0f)};
  vec3 normal = vec3(0.0f, 1.0f, 0.0f);
  for (int segment = 0; segment < mostSegments && mostOf(sketch.throughput) > 0.03f; ++segment) {
    Hit hit = nextHit(sceneView, ray);
    if (segment == 0)
      cover(outlineCover(sceneView.backdrop, sceneView.domain, ray.origin, ray.direction, hit.distance,
                         length(vec3(args.lens.right))),
            vec3(0.7f), sketch);
    if (hasWhitewater(args.whitewater))
      cover(1.0f - coverAlong(args.whitewater, ray.origin, ray.direction, hit.distance).clear, vec3(0.8f),
            sketch);
    if (ray.medium == waterMedium) crossLiquid(args, ray, hit.distance, normal, sketch);
    if (hit.what == nothing) break;

    Interaction interaction = interactionAt(sceneView, ray, hit);
    normal = interaction.shadingNormal;
    if (!isClear(sceneView, hit)) {
      if (hit.what == ground)
        cover(mistAt(sceneView.backdrop, interaction.point), vec3(0.40f, 0.62f, 0.80f), sketch);
      cover(1.0f, draftLight(normal) * albedoAt(sceneView, hit, interaction.point), sketch);
      break;
    }
    if (hit.what == liquidSurface && hasWhitewater(args.whitewater))
      cover(0.8f * meanFoamAt(args.whitewater, interaction.point), vec3(draftLight(normal)), sketch);
    if (hit.what == solidSide)
      cover(0.12f, draftLight(normal) * vec3(sceneView.materials.at[hit.solid].color), sketch);
    FresnelSplit fork = fresnelSplitAt(sceneView.optics, ray, interaction,
                                       mediumBeyond(sceneView, ray, hit, interaction), wholeBand);
    if (ray.medium == airMedium) cover(fork.reflectance, draftSky(fork.reflected.direction, true), sketch);
    ray = fork.reflectance < 1.0f ? fork.refracted : fork.reflected;
  }
  args.radiance.at[pixel] = sketch.light + sketch.throughput * draftSky(ray.direction, false);
}
SIMD_RAY_KERNEL(traceDraft, TraceDraftArgs, 300)

END_RAY_CODE

#endif
