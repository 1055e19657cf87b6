#pragma once

#include "controls.h"
#include "meters.h"

namespace meniscus::lab {

// By the order of their enumerators, and as scene files spell them.
inline constexpr std::array shadingNames{"shaded", "normals", "bricks", "motion", "caustics"};
inline constexpr std::array overlayNames{"none", "particles", "velocity", "pressure", "divergence", "cells"};
inline constexpr std::array layoutNames{"automatic", "force", "layered", "given"};

constexpr float emsUnderTheBar = 3.0f;

void showTabs(Input& input, Desk& desk);
void showSettings(const Status& status, Input& input, Desk& desk);
/// All that takes no input.
void showReadouts(const Status& status, const Meters& meters, const Notice& notice, const Settings& settings,
                  const Desk& desk);

}  // namespace meniscus::lab
