// The ranges of materials and lights.
#pragma once

#include "meniscus/scene.h"

namespace meniscus {

/// Throws SceneError, as `validate` does.
void checkLooks(const Scene& scene);

}  // namespace meniscus
