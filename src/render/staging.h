// A scene's camera and lights as the renderer takes them, with defaults for what the scene leaves out.
#pragma once

#include "geometry/bounds.h"
#include "meniscus/scene.h"
#include "render/daylight.h"
#include "render/lens.h"
#include "render/setting.h"

namespace meniscus {

/// Frames `subject`, in cells, unless the camera says otherwise.
Lens aimLens(const Camera& camera, ivec2 size, const Bounds& subject, double metresPerCell);

Daylight daylightOf(const std::vector<Light>& lights);

Setting settingAround(vec3 extent);

}  // namespace meniscus
