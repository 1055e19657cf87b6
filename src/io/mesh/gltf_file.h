// glTF 2, made into what Assimp reads rightly. Assimp ignores "extensionsRequired", and keeps the poses of
// nodes in floats; so it is given each mesh once, at rest and in floats, and the poses are worked out here.
#pragma once

#include <filesystem>
#include <glm/mat4x4.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>
#include "meniscus/scene.h"

namespace meniscus {

struct PlainGltf {
  std::string text;                            ///< Its nodes are named by the number of their mesh.
  std::map<std::string, std::string> buffers;  ///< New files that it names, as if beside the original.
  std::vector<std::pair<std::string, glm::dmat4>> placements;  ///< Of those nodes, in the file's scene.
  /// Assimp is given only their numbers, as names. Each vertex's place in their textures is given as its
  /// normal, since Assimp leaves those as they are.
  std::vector<MeshMaterial> materials;
};

/// From a .gltf or a .glb. Empty for glTF 1, which has no such extensions. Throws InputError.
std::optional<PlainGltf> plainGltfOf(std::string_view bytes, const std::filesystem::path& folder);

/// `camera` leaves the meshes out, and gives the first camera the triangle of `loadCameraRig`.
enum class GltfSubject { meshes, camera };

/// Keeps the nodes, skins, morph targets and animations, and has no placements. Assimp finds nodes by their
/// names, which need not differ, so they are numbered.
PlainGltf animatedGltfOf(std::string_view bytes, const std::filesystem::path& folder,
                         GltfSubject subject = GltfSubject::meshes);

}  // namespace meniscus
