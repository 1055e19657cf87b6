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
              .absorption = {1.4, 2.5, 14},
              .scattering = 3000};
    case LiquidPreset::wine:
      return {.density = 990, .viscosity = 1.5e-6, .surfaceTension = 0.047, .absorption = {14, 120, 90}};
    case LiquidPreset::water:
      break;
  }
  return {};
}

}  // namespace meniscus
