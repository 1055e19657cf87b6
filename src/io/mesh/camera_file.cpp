#include "io/mesh/camera_file.h"

#include <fmt/format.h>

#include "io/mesh/mesh_checks.h"
#include "io/mesh/mesh_clips.h"
#include "meniscus/error.h"
#include "platform/files.h"

namespace meniscus {

std::shared_ptr<const Mesh> loadCameraRig(const std::filesystem::path& file) try {
  checkMeshFile(file);
  const MeshImport read(file, animatedGltfOf(readWholeFile(file), file.parent_path(), GltfSubject::camera));
  const glm::dmat4 same(1);
  return std::make_shared<Mesh>(read.scene().HasAnimations() ? meshOfClip(read, "", same)
                                                             : meshAtRest(read, same));
} catch (const InputError& error) {
  throw InputError(fmt::format("cannot read the camera {}: {}", file.string(), error.what()));
}

std::vector<CameraKeyframe> keyframesOfRig(const Mesh& rig, glm::dvec3 subject) {
  if (rig.vertices.size() != 3) throw InputError("its camera is not in its scene, or has no size");
  std::vector<CameraKeyframe> keyframes;
  double roll = 0;
  for (std::size_t pose = 0; pose <= rig.laterPoses.size(); ++pose) {
    const auto corner = [&](int number) {
      const auto [x, y, z] = (pose == 0 ? rig.vertices : rig.laterPoses[pose - 1]).at(number);
      return toVector(rig.origin) + glm::dvec3(x, y, z);
    };
    const glm::dvec3 eye = corner(0);
    const glm::dvec3 ahead = normalize(corner(1) - eye);
    const glm::dvec3 up = corner(2) - corner(1);
    const glm::dvec3 right =
        normalize(cross(ahead, std::abs(ahead.y) > 0.9999 ? glm::dvec3(0, 0, -1) : glm::dvec3(0, 1, 0)));
    roll +=
        std::remainder(glm::degrees(std::atan2(-dot(up, right), dot(up, cross(right, ahead)))) - roll, 360);
    keyframes.push_back({.time = double(pose) * rig.interval,
                         .position = toPublic(eye),
                         .target = toPublic(eye + std::max(distance(eye, subject), 1e-3) * ahead),
                         .fov = 2 * glm::degrees(std::atan(length(up) / distance(eye, corner(1)))),
                         .roll = roll});
  }
  return keyframes;
}

}  // namespace meniscus
