// From radiance to sRGB bytes, with glare and a tone curve; and from the G-buffer to false colours, for
// debugging.
#ifndef MENISCUS_POST_POST_PROCESS_KERNELS_H
#define MENISCUS_POST_POST_PROCESS_KERNELS_H

#include "kernel/random.h"
#include "post/tone_curve.h"
#include "render/film/gbuffer.h"

BEGIN_KERNELS

/// Equal spans of the linear values from 0 to 1 have their sRGB byte in a table. Neighbours differ by at most
/// one.
const uint encodedLevels = 8192u;

inline uint opaquePixel(uvec3 bytes) { return bytes.x | bytes.y << 8u | bytes.z << 16u | 255u << 24u; }

/// NaN is black, and nothing is so bright that its square overflows.
inline vec3 exposedLight(vec3 radiance, float gain) {
  return brightness(abs(radiance)) < farAway ? clamp(gain * radiance, -1e9f, 1e9f) : vec3(0.0f);
}

inline vec3 beyondWhite(vec3 light) {
  float peak = max(light.x, max(light.y, light.z));
  return light * (1.0f - 1.0f / max(peak, 1.0f));
}

struct GatherGlareArgs {
  Vec3s radiance;
  Vec4s glare;
  ivec2 size;
  ivec2 blocks;
  int blockSide;
  float gain;
};

inline void gatherGlare(IN(GatherGlareArgs) args, uint block) {
  ivec2 corner = args.blockSide * placeOfPixel(args.blocks, block);
  vec3 sum = vec3(0.0f);
  for (int row = 0; row < args.blockSide; ++row) {
    for (int column = 0; column < args.blockSide; ++column) {
      uint pixel = pixelAt(args.size, corner + ivec2(column, row));
      sum += beyondWhite(exposedLight(args.radiance.at[pixel], args.gain));
    }
  }
  args.glare.at[block] = vec4(sum / float(args.blockSide * args.blockSide), 0.0f);
}
KERNEL(gatherGlare, GatherGlareArgs, 40)

struct SpreadGlareArgs {
  Vec4s source;
  Vec4s target;
  Vec4s halo;
  ivec2 blocks;
  int spacing;
  float haloShare;
};

inline vec4 binomialMean(vec4 a, vec4 b, vec4 middle, vec4 d, vec4 e) {
  return 0.0625f * (a + e) + 0.25f * (b + d) + 0.375f * middle;
}

/// Blurs twice as wide each time. Equal shares of such blurs fall off as the square of the distance.
inline void spreadGlare(IN(SpreadGlareArgs) args, uint block) {
  ivec2 place = placeOfPixel(args.blocks, block);
  uint columns[5];
  for (int tap = 0; tap < 5; ++tap)
    columns[tap] = uint(clamp(place.x + args.spacing * (tap - 2), 0, args.blocks.x - 1));
  vec4 lines[5];
  for (int tap = 0; tap < 5; ++tap) {
    uint row = pixelAt(args.blocks, ivec2(0, place.y + args.spacing * (tap - 2)));
    lines[tap] = binomialMean(args.source.at[row + columns[0]], args.source.at[row + columns[1]],
                              args.source.at[row + columns[2]], args.source.at[row + columns[3]],
                              args.source.at[row + columns[4]]);
  }
  vec4 sum = binomialMean(lines[0], lines[1], lines[2], lines[3], lines[4]);
  args.target.at[block] = sum;
  args.halo.at[block] = args.haloShare * sum + (args.spacing > 1 ? args.halo.at[block] : vec4(0.0f));
}
KERNEL(spreadGlare, SpreadGlareArgs, 40)

struct ToneMapPixelsArgs {
  Vec3s radiance;
  Vec4s halo;
  Floats alpha;
  Uints encoding;
  Uints pixels;
  ivec2 size;
  ivec2 blocks;
  int blockSide;
  float gain;
  float glare;
  uint hasAlpha;
};

inline void toneMapPixels(IN(ToneMapPixelsArgs) args, uint pixel) {
  vec3 light = exposedLight(args.radiance.at[pixel], args.gain);
  if (args.glare > 0.0f) {
    vec2 place = (vec2(placeOfPixel(args.size, pixel)) + 0.5f) / float(args.blockSide);
    light += args.glare * (vec3(sampleBilinear(args.halo, args.blocks, place)) - beyondWhite(light));
  }
  // A PNG's colours are not premultiplied, so light needs some alpha to show.
  float alpha = args.hasAlpha != 0u
                    ? clamp(max(args.alpha.at[pixel], max(light.x, max(light.y, light.z))), 0.0f, 1.0f)
                    : 1.0f;
  light /= max(alpha, 1e-3f);
  ivec3 level = ivec3(min(toneCurve(light) * float(encodedLevels), float(encodedLevels - 1u)));
  args.pixels.at[pixel] =
      opaquePixel(uvec3(args.encoding.at[level.x], args.encoding.at[level.y], args.encoding.at[level.z])) -
      (uint(floor(255.0f * (1.0f - alpha) + 0.5f)) << 24u);
}
KERNEL(toneMapPixels, ToneMapPixelsArgs, 15)

const uint paintsNormals = 0u;
const uint paintsBricks = 1u;
const uint paintsMotion = 2u;

struct PaintAovArgs {
  GBuffer gbuffer;
  Uints pixels;
  Interval interval;
  ivec2 tracedSize;
  ivec2 size;
  uint subject;
};

inline vec3 brickColor(IN(GBufferTexel) texel) {
  uint bits = scramble(texel.brick);
  vec3 color = texel.brick == noBrick ? vec3(0.25f)
                                      : 0.25f + vec3(uvec3(bits, bits >> 8u, bits >> 16u) & 255u) / 340.0f;

  return color * (0.6f + 0.4f * texel.facing);
}

/// Grey at rest; redder moving right and greener moving up, half way at 1 % of the picture's height.
inline vec3 motionColor(vec2 motion, ivec2 size) {
  vec2 onward = 100.0f * motion * vec2(-float(size.x) / float(size.y), 1.0f);
  return vec3(0.5f + 0.5f * onward / (1.0f + length(onward)), 0.5f);
}

inline void paintAov(IN(PaintAovArgs) args, uint pixel) {
  GBufferTexel texel = args.gbuffer.at[pixelUnder(args.size, pixel, args.tracedSize)];
  vec3 color = 0.5f + 0.5f * texel.normal;
  if (args.subject == paintsBricks) color = brickColor(texel);
  if (args.subject == paintsMotion)
    color = motionColor(motionOver(args.interval, texel.point, texel.velocity), args.size);
  args.pixels.at[pixel] = opaquePixel(uvec3(floor(255.0f * clamp(color, 0.0f, 1.0f) + 0.5f)));
}
KERNEL(paintAov, PaintAovArgs, 15)

END_KERNELS

#endif
