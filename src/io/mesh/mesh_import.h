// A mesh file as Assimp reads it.
#pragma once

#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <filesystem>
#include <glm/glm.hpp>
#include <map>
#include <string>
#include <vector>

#include "io/mesh/gltf_file.h"
#include "meniscus/scene_file.h"

namespace meniscus {

/// By their names alone. Assimp is given them in place of those on disk.
using FilesInMemory = std::map<std::string, std::string_view>;

struct PlacedNode {
  const aiNode* node;
  int parent;  ///< Its place in the list, which is earlier; or -1.
  glm::dmat4 sceneFromNode;
};

/// Its faces are split into triangles. The constructors throw InputError.
class MeshImport {
 public:
  MeshImport(const std::filesystem::path& file, FilesInMemory files);
  MeshImport(const std::filesystem::path& file, const PlainGltf& gltf);

  const aiScene& scene() const { return *importer_.GetScene(); }
  /// Those of its faces, before its nodes move them.
  std::vector<Vec3> corners() const;
  /// Depth first. FBX's units become metres.
  std::vector<PlacedNode> nodes() const;
  glm::dmat4 metresFromUnits() const;

  /// Those of a glTF file.
  const std::vector<MeshMaterial>& materials() const { return materials_; }
  /// Adds one if there are materials. `corners` are vertices of the part.
  void addPaint(const aiMesh& part, std::array<unsigned, 3> corners,
                std::vector<TrianglePaint>& paints) const;

 private:
  Assimp::Importer importer_;
  std::vector<MeshMaterial> materials_;
  std::vector<std::uint32_t> materialNumbers_;  ///< By Assimp's own.
};

glm::dmat4 toMatrix(const aiMatrix4x4& matrix);
glm::dmat4 yUpFrom(UpAxis up);

}  // namespace meniscus
