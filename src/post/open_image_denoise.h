#pragma once

#include "device/device.h"
#include "render/film/film_pixel.h"

namespace meniscus {

/// Throws SceneError in a build without the library.
void requireOpenImageDenoise();

/// Denoises `radiance` in place, on the host. `film` holds the sums that it came from.
void openImageDenoise(Device& device, const Buffer<FilmPixel>& film, uint samples, ivec2 size,
                      const Buffer<vec3>& radiance);

}  // namespace meniscus
