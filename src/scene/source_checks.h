#pragma once

#include "meniscus/scene.h"

namespace meniscus {

/// Fills, emitters, drains, forces and the liquid that a scene starts from. Throws SceneError.
void checkSources(const Scene& scene);

}  // namespace meniscus
