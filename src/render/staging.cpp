#include "render/staging.h"

#include "base/vectors.h"
#include "liquid/grid.h"

namespace meniscus {
namespace {

vec3 tint(const Light& light) { return toVector(light.color) * light.intensity; }

}  // namespace

Daylight daylightOf(const std::vector<Light>& lights) {
  const std::vector<Light> sunAndSky{{.kind = LightKind::sun}, {.kind = LightKind::sky}};
  Daylight daylight{normalize(vec3(0.35f, 0.85f, 0.1f)), vec3(0), vec3(0), vec3(0), vec3(0)};
  for (const Light& light : lights.empty() ? sunAndSky : lights) {
    if (light.kind == LightKind::sun) {
      if (light.direction) daylight.towardSun = -normalize(toVector(*light.direction));
      if (daylight.towardSun.y > 0) daylight.sunIrradiance = tint(light) * vec3(3.0f, 2.75f, 2.45f);
    } else {
      daylight.zenith = tint(light) * vec3(0.07f, 0.13f, 0.22f);
      daylight.horizon = tint(light) * vec3(0.40f, 0.62f, 0.80f);
      daylight.clouds = tint(light) * vec3(3.0f, 3.9f, 4.3f);
    }
  }
  return daylight;
}

Setting settingAround(vec3 extent) {
  const float side = sqrt(extent.x * extent.z);
  return {.basin = {0.06f, 0.31f, 0.44f},
          .surround = {0.32f, 0.44f, 0.50f},
          .backdrop = {0.016f, 0.05f, 0.095f},
          .pattern = 1,
          .tileSide = side / 16,
          .fadeLength = 2.2f * side,
          .outlineWidth = side / 250};
}

}  // namespace meniscus
