#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <assimp/Importer.hpp>
#include <cmath>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "io/spelling.h"
#include "meniscus/scene_file.h"
#include "scene/scene_limits.h"

namespace meniscus {
namespace {

/// Joins the parts of a file into one mesh.
class MeshBuilder {
 public:
  explicit MeshBuilder(const aiScene& scene) : scene_(scene) {}

  void addNode(const aiNode& node, const aiMatrix4x4& meshFromParent) {
    const aiMatrix4x4 meshFromNode = meshFromParent * node.mTransformation;
    for (unsigned part : std::span(node.mMeshes, node.mNumMeshes))
      addPart(*scene_.mMeshes[part], meshFromNode);
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) addNode(*child, meshFromNode);
  }

  Mesh take() { return std::move(mesh_); }

 private:
  void addPart(const aiMesh& part, const aiMatrix4x4& meshFromPart) {
    if (mesh_.triangles.size() + part.mNumFaces > limits::triangles) {
      throw InputError(fmt::format("it has over the limit of {} triangles; simplify it", limits::triangles));
    }
    const bool mirrored = meshFromPart.Determinant() < 0;
    for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
      if (face.mNumIndices != 3) continue;  // Points and lines enclose nothing.
      std::array<std::uint32_t, 3> triangle{};
      for (int corner = 0; corner < 3; ++corner) {
        triangle[corner] = indexOf(meshFromPart * part.mVertices[face.mIndices[corner]]);
      }
      if (mirrored) std::swap(triangle[1], triangle[2]);
      mesh_.triangles.push_back(triangle);
    }
  }

  // Assimp's own joining works part by part, and with a tolerance that ignores the mesh's units.
  std::uint32_t indexOf(const aiVector3D& point) {
    if (!std::isfinite(point.x + point.y + point.z))
      throw InputError("a vertex is NaN or infinite; repair it");
    const auto [entry, isNew] = indexOfPoint_.try_emplace({point.x, point.y, point.z}, mesh_.vertices.size());
    if (isNew) mesh_.vertices.push_back(entry->first);
    return entry->second;
  }

  const aiScene& scene_;
  Mesh mesh_;
  std::map<std::array<float, 3>, std::uint32_t> indexOfPoint_;
};

void checkFile(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(file, error);
  if (error) throw InputError(error.message());
  if (bytes > limits::meshFileBytes) {
    throw InputError(fmt::format("{} MiB is over the limit of {} MiB; simplify it", bytes >> 20,
                                 limits::meshFileBytes >> 20));
  }
  // Assimp knows dozens more, each with conventions for axes and units that we have not tested.
  const std::set<std::string> endings{".obj", ".stl", ".ply", ".gltf", ".glb"};
  if (!endings.contains(lowerCase(file.extension().string()))) {
    throw InputError("its name must end in .obj, .stl, .ply, .gltf or .glb; export it as one of those");
  }
}

}  // namespace

std::shared_ptr<const Mesh> loadMesh(const std::filesystem::path& file, UpAxis up) try {
  checkFile(file);
  Assimp::Importer importer;
  const aiScene* scene =
      importer.ReadFile(file.string(), aiProcess_ValidateDataStructure | aiProcess_Triangulate);
  if (scene == nullptr) throw InputError(importer.GetErrorString());

  const aiMatrix4x4 yUpFromZUp(1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1);
  MeshBuilder builder(*scene);
  builder.addNode(*scene->mRootNode, up == UpAxis::z ? yUpFromZUp : aiMatrix4x4());
  auto mesh = std::make_shared<Mesh>(builder.take());
  if (mesh->triangles.empty()) throw InputError("it has no faces; export it with its surfaces");
  return mesh;
} catch (const InputError& error) {
  throw InputError(fmt::format("cannot read the mesh {}: {}", file.string(), error.what()));
}

}  // namespace meniscus
