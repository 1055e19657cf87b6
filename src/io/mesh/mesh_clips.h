// The poses that a file's node animation, skins and morph targets give its meshes. Each function throws
// InputError.
#pragma once

#include "io/mesh/mesh_import.h"

namespace meniscus {

struct PosedPoints {
  std::vector<Vec3> points;  ///< As Assimp lists them, not yet welded.
  std::vector<std::array<std::uint32_t, 3>> triangles;
  std::vector<TrianglePaint> paints;
};

PosedPoints pointsAtRest(const MeshImport& file, const glm::dmat4& meshFromFile);
Mesh meshAtRest(const MeshImport& file, const glm::dmat4& meshFromFile);
/// From the clip's first key to its last. With no name it is the first clip, and those that move other nodes.
Mesh meshOfClip(const MeshImport& file, const std::string& name, const glm::dmat4& meshFromFile);

}  // namespace meniscus
