#include <algorithm>
#include <cmath>

#include "meniscus/scene.h"

namespace meniscus {

Color absorptionFor(const Color& color) {
  const auto of = [](double share) { return std::log(1 / std::max(share, 1e-4)) / colorDepth; };
  return {of(color.red), of(color.green), of(color.blue)};
}

// Round figures, typical at 20 °C; real samples vary, honey's viscosity several times over. Absorption
// other than water's is chosen for its colour.
Liquid presetLiquid(LiquidPreset preset) {
  switch (preset) {
    case LiquidPreset::oil:
      return {.density = 915,
              .viscosity = 9e-5,
              .surfaceTension = 0.032,
              .absorption = {3, 4, 60},
              .index = 1.47};
    case LiquidPreset::honey:
      return {.density = 1420,
              .viscosity = 7e-3,
              .surfaceTension = 0.06,
              .absorption = {4, 28, 160},
              .index = 1.49};
    case LiquidPreset::milk:
      return {.density = 1030,
              .viscosity = 2e-6,
              .surfaceTension = 0.047,
              .absorption = {2, 5, 28},
              .scattering = 12000};
    case LiquidPreset::wine:
      return {.density = 990, .viscosity = 1.5e-6, .surfaceTension = 0.047, .absorption = {38, 300, 210}};
    case LiquidPreset::chocolate:
      return {.density = 1250,
              .viscosity = 2e-3,
              .surfaceTension = 0.03,
              .contactAngle = 40,
              .absorption = {9000, 30000, 60000},
              .scattering = 20000,
              .index = 1.47,
              .roughness = 0.2};
    case LiquidPreset::seawater:
      return {.density = 1025,
              .viscosity = 1.05e-6,
              .surfaceTension = 0.0735,
              .absorption = {0.32, 0.085, 0.06},
              .scattering = 0.08,
              .index = 1.34,
              .anisotropy = 0.8};
    case LiquidPreset::water:
      break;
  }
  return {};
}

}  // namespace meniscus
