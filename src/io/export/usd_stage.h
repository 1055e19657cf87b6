// The root layer of a USD export: its prims, materials and lights. What changes comes from a value clip a
// frame, so that frames can be written apart. It is text, since no distribution that we build on has
// OpenUSD's library.
#pragma once

#include "io/export/usd_clip.h"

namespace meniscus {

constexpr const char* usdStageName = "scene.usda";
constexpr const char* usdManifestName = "scene.manifest.usda";

/// `attributes` are those of any frame.
std::string usdStageOf(const WorldState& world, const std::vector<UsdAttribute>& attributes,
                       const std::vector<int>& frames);

}  // namespace meniscus
