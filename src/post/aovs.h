// From a frame's buffers to the arbitrary output variables (AOVs) that users get as Layers.
#pragma once

#include <vector>

#include "meniscus/image.h"
#include "render/film/film_pixel.h"
#include "render/film/gbuffer.h"

namespace meniscus {

/// Radiance and albedo are left black.
Layers layersOfGBuffer(const std::vector<GBufferTexel>& gbuffer, ivec2 size, const Interval& interval,
                       double metresPerCell);

void addLight(Layers& layers, const std::vector<vec3>& radiance, const std::vector<FilmPixel>& film,
              ivec2 tracedSize, uint samples);

}  // namespace meniscus
