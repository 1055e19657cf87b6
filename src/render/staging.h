// A scene's camera and lights as the renderer takes them, with defaults for what the scene leaves out.
#pragma once

#include "meniscus/scene.h"
#include "render/daylight.h"
#include "render/setting.h"

namespace meniscus {

Daylight daylightOf(const std::vector<Light>& lights);

Setting settingAround(vec3 extent);

}  // namespace meniscus
