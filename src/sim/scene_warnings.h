#pragma once

#include <string>
#include <vector>

#include "sim/compiled_scene.h"

namespace meniscus {

/// What is allowed but seldom meant: parts that have no effect, and meshes in the wrong unit.
/// `scene` is the user's, from which `compiled` was made.
std::vector<std::string> warningsAbout(Device& device, const Scene& scene, const CompiledScene& compiled);

}  // namespace meniscus
