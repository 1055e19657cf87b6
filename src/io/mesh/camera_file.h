// A glTF camera. It is read as a mesh that moves, so that a cache keeps it as it keeps any other.
#pragma once

#include <filesystem>

#include "core/vectors.h"

namespace meniscus {

/// One triangle: the eye, a point straight ahead, and the top of the view above that. Throws InputError.
std::shared_ptr<const Mesh> loadCameraRig(const std::filesystem::path& file);

/// Each target is as far away as `subject`.
std::vector<CameraKeyframe> keyframesOfRig(const Mesh& rig, glm::dvec3 subject);

}  // namespace meniscus
