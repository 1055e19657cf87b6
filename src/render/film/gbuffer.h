// The G-buffer: what a ray from the camera meets first, and where that was in an earlier picture. Lengths are
// in cells.
#ifndef MENISCUS_RENDER_FILM_GBUFFER_H
#define MENISCUS_RENDER_FILM_GBUFFER_H

#include "render/film/pixels.h"

BEGIN_KERNELS

/// The sky, and the ground at the horizon, are taken to be this far.
const float skyDistance = 1e6f;
const uint noBrick = 0xffffffffu;

struct GBufferTexel {
  vec3 point;
  float distance;
  vec3 normal;  ///< On the camera's side; zero for the sky.
  uint brick;   ///< Of the liquid's field, or `noBrick` for anything but the liquid.
  vec3 velocity;
  float facing;         ///< The cosine between the normal and the way to the camera.
  vec3 velocityBehind;  ///< Of a solid that shows through it. Only camera paths find this.
};
BUFFER(GBuffer, GBufferTexel)

/// The inverse of a Lens, for a picture of any size.
struct Viewpoint {
  vec3 position;
  mat3
      filmFromWorld;  ///< Gives the shares of the picture's width and height, times the depth; and the depth.
};

inline vec3 onFilmOf(IN(Viewpoint) viewpoint, vec3 point) {
  return viewpoint.filmFromWorld * (point - viewpoint.position);
}

/// In shares of the picture's width and height. What is behind the camera lands far outside.
inline vec2 shareOfPicture(IN(Viewpoint) viewpoint, vec3 point) {
  const float farOutside = 8.0f;
  vec3 onFilm = onFilmOf(viewpoint, point);
  return onFilm.z > 1e-6f ? clamp(vec2(onFilm) / onFilm.z, -farOutside, farOutside) : vec2(farOutside);
}

/// From one picture to the next.
struct Interval {
  Viewpoint before;
  Viewpoint now;
  float seconds;  ///< Of the world's time.
  uint isCameraMoving;
  float rippleTravel;  ///< How far ripples, which no particle follows, have moved what the liquid shows.
};

/// From where a point is in the picture to where it was, in shares of the width and height.
inline vec2 motionOver(IN(Interval) interval, vec3 point, vec3 velocity) {
  vec3 earlier = point - interval.seconds * velocity;
  if (interval.isCameraMoving == 0u && all(equal(earlier, point))) return vec2(0.0f);
  return shareOfPicture(interval.before, earlier) - shareOfPicture(interval.now, point);
}

/// How a traced pixel follows from the picture before.
struct PixelMotion {
  vec2 motion;  ///< As `motionOver`, for what shows in the pixel.
  float stir;   ///< How far the liquid in it has moved, in shares of the picture's height.
  float distance;
};
BUFFER(PixelMotions, PixelMotion)

END_KERNELS

#endif
