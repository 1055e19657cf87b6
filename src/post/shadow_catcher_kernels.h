// A picture over a clear background. Laid over the bare floor and sky, it gives the whole picture again:
// shadows are alpha, and caustics are light without any.
#ifndef MENISCUS_POST_SHADOW_CATCHER_KERNELS_H
#define MENISCUS_POST_SHADOW_CATCHER_KERNELS_H

#include "render/film/film_pixel.h"

BEGIN_KERNELS

struct CatchShadowsArgs {
  Film film;
  Vec3s radiance;  ///< Is left premultiplied.
  Vec3s bare;      ///< Is left as what multiplies it.
  Floats alpha;
  float perSample;
};

inline void catchShadows(IN(CatchShadowsArgs) args, uint pixel) {
  vec3 matte = args.film.at[pixel].matte * args.perSample;
  float cover = clamp(matte.x + matte.y + matte.z, 0.0f, 1.0f);
  vec3 bare = max(args.bare.at[pixel], 0.0f);
  vec3 ratio = (max(args.radiance.at[pixel], 0.0f) + 1e-6f) / (bare + 1e-6f);
  float alpha = max(cover, 1.0f - min(ratio.x, min(ratio.y, ratio.z)));
  args.alpha.at[pixel] = alpha;
  args.radiance.at[pixel] -= (1.0f - alpha) * bare;
  args.bare.at[pixel] = mix(ratio, vec3(1.0f), cover);
}
KERNEL(catchShadows, CatchShadowsArgs, 10)

END_KERNELS

#endif
