// Each throws SceneError at the first value that is out of range.
#pragma once

#include "meniscus/camera.h"

namespace meniscus {

void checkCamera(const Camera& camera);
void checkRender(const Render& render);
/// `lastTime` is that of the last simulated frame.
void checkRetime(const std::vector<RetimeKey>& keys, double lastTime);

}  // namespace meniscus
