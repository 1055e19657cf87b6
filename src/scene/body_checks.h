#pragma once

#include "meniscus/scene.h"

namespace meniscus {

/// Its place in the scene. Throws SceneError for `key` if there is none.
unsigned solidNamed(const std::string& key, const std::string& name, const Scene& scene);

/// Does nothing for a solid that is not free.
void checkFreeBody(const std::string& table, const Solid& solid);
void checkParents(const Scene& scene);
void checkJoints(const Scene& scene);

}  // namespace meniscus
