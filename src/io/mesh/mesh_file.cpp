#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <assimp/Importer.hpp>
#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <span>
#include <utility>

#include "core/spelling.h"
#include "core/vectors.h"
#include "io/mesh/gltf_accessors.h"
#include "io/mesh/gltf_file.h"
#include "io/mesh/mesh_checks.h"
#include "io/mesh/mesh_text.h"
#include "meniscus/scene_file.h"
#include "platform/files.h"
#include "scene/mesh_origin.h"

namespace meniscus {
namespace {

using glm::dmat4;
using std::filesystem::path;

/// Joins the parts of a file into one mesh, in doubles.
class MeshBuilder {
 public:
  void addParts(const aiScene& scene, const aiNode& node, const dmat4& meshFromNode) {
    for (unsigned part : std::span(node.mMeshes, node.mNumMeshes))
      addPart(*scene.mMeshes[part], meshFromNode);
  }

  Mesh take() { return makeMesh(vertices_, std::move(triangles_)); }

 private:
  void addPart(const aiMesh& part, const dmat4& meshFromPart) {
    checkTriangleCount(triangles_.size() + part.mNumFaces);
    const bool mirrored = determinant(meshFromPart) < 0;
    for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
      if (face.mNumIndices != 3) continue;  // Points and lines enclose nothing.
      std::array<std::uint32_t, 3> triangle{};
      for (int corner = 0; corner < 3; ++corner) {
        const aiVector3D& point = part.mVertices[face.mIndices[corner]];
        triangle[corner] = indexOf(meshFromPart * glm::dvec4(point.x, point.y, point.z, 1));
      }
      if (mirrored) std::swap(triangle[1], triangle[2]);
      triangles_.push_back(triangle);
    }
  }

  // Assimp's own joining works part by part, and with a tolerance that ignores the mesh's units.
  std::uint32_t indexOf(glm::dvec3 point) {
    if (!std::isfinite(point.x + point.y + point.z))
      throw InputError("a vertex is NaN or infinite; repair it");
    const auto [entry, isNew] = indexOfPoint_.try_emplace({point.x, point.y, point.z}, vertices_.size());
    if (isNew) vertices_.push_back(toPublic(point));
    return entry->second;
  }

  std::vector<Vec3> vertices_;
  std::vector<std::array<std::uint32_t, 3>> triangles_;
  std::map<std::array<double, 3>, std::uint32_t> indexOfPoint_;
};

/// By their names alone.
using FilesInMemory = std::map<std::string, std::string_view>;

/// Gives Assimp mended files in place of those on disk.
class MeshFiles : public Assimp::DefaultIOSystem {
 public:
  explicit MeshFiles(FilesInMemory files) : files_(std::move(files)) {}

  bool Exists(const char* file) const override {
    return files_.contains(path(file).filename()) || DefaultIOSystem::Exists(file);
  }

  Assimp::IOStream* Open(const char* file, const char* mode) override {
    if (const auto mended = files_.find(path(file).filename()); mended != files_.end()) {
      const std::string_view bytes = mended->second;
      return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    }
    Assimp::IOStream* stream = DefaultIOSystem::Open(file, mode);
    return stream != nullptr ? stream : DefaultIOSystem::Open(percentDecoded(file).c_str(), mode);
  }

 private:
  FilesInMemory files_;
};

/// In place of Assimp's validation, which also refuses sound faces for the sake of an empty part.
void checkIndices(const aiScene& scene) {
  for (const aiMesh* part : std::span(scene.mMeshes, scene.mNumMeshes)) {
    for (const aiFace& face : std::span(part->mFaces, part->mNumFaces)) {
      if (face.mNumIndices == 0) throw InputError("a face has no corners; export it again");
      for (unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        if (index >= part->mNumVertices) throw InputError("a vertex index is out of range; export it again");
      }
    }
  }
}

/// A file as Assimp reads it.
class Import {
 public:
  Import(const path& file, FilesInMemory files) {
    importer_.SetIOHandler(new MeshFiles(std::move(files)));  // The importer deletes it.
    if (importer_.ReadFile(file.string(), 0) == nullptr) throw InputError(importer_.GetErrorString());
    checkIndices(scene());
  }

  const aiScene& scene() const { return *importer_.GetScene(); }

  /// Those of its faces, before its nodes move them.
  std::vector<Vec3> corners() const {
    std::vector<Vec3> points;
    for (const aiMesh* part : std::span(scene().mMeshes, scene().mNumMeshes)) {
      for (const aiFace& face : std::span(part->mFaces, part->mNumFaces)) {
        for (unsigned index : std::span(face.mIndices, face.mNumIndices < 3 ? 0 : face.mNumIndices))
          points.push_back({part->mVertices[index].x, part->mVertices[index].y, part->mVertices[index].z});
      }
    }
    return points;
  }

  /// Splits the faces into triangles, and calls `visit` with each node and its pose.
  template <class Visit>
  void forEachNode(const Visit& visit) {
    if (importer_.ApplyPostProcessing(aiProcess_Triangulate) == nullptr)
      throw InputError(importer_.GetErrorString());
    std::vector<std::pair<const aiNode*, dmat4>> waiting;
    if (scene().mRootNode != nullptr) waiting.emplace_back(scene().mRootNode, 1);
    while (!waiting.empty()) {
      const aiNode& node = *waiting.back().first;
      const dmat4 pose = waiting.back().second * dmat4(transpose(glm::make_mat4(node.mTransformation[0])));
      waiting.pop_back();
      visit(node, pose);
      for (unsigned child = node.mNumChildren; child-- > 0;)
        waiting.emplace_back(node.mChildren[child], pose);
    }
  }

 private:
  Assimp::Importer importer_;
};

Mesh readGltf(const path& file, const PlainGltf& gltf, const dmat4& meshFromFile) {
  MeshBuilder builder;
  if (gltf.placements.empty()) return builder.take();
  const path plainFile = path(file).replace_extension(".gltf");
  FilesInMemory files(gltf.buffers.begin(), gltf.buffers.end());
  files[plainFile.filename()] = gltf.text;
  Import import(plainFile, std::move(files));
  std::map<std::string, const aiNode*> nodes;
  import.forEachNode([&](const aiNode& node, const dmat4&) { nodes[node.mName.C_Str()] = &node;
});
for (const auto& [name, placement] : gltf.placements) {
  if (nodes.contains(name)) builder.addParts(import.scene(), *nodes[name], meshFromFile * placement);
}
return builder.take();
}  // namespace

Mesh readMesh(const path& file, dmat4 meshFromFile) {
  const std::string ending = lowerCase(file.extension().string());
  const std::string bytes = tidiedMesh(readWholeFile(file), ending);
  const bool isGltf = ending == ".gltf" || ending == ".glb";
  if (const std::optional<PlainGltf> gltf = isGltf ? plainGltfOf(bytes, file.parent_path()) : std::nullopt)
    return readGltf(file, *gltf, meshFromFile);

  std::optional<std::string> shifted;
  std::optional<Import> import(std::in_place, file, FilesInMemory{{file.filename(), bytes}});
  if (const std::optional<Vec3> origin = isGltf ? std::nullopt : farOriginOf(import->corners())) {
    shifted = shiftedMesh(bytes, ending, *origin);
    if (shifted) import.emplace(file, FilesInMemory{{ file.filename(), *shifted }});
    if (shifted) meshFromFile = glm::translate(meshFromFile, toVector(*origin));
  }
  MeshBuilder builder;
  import->forEachNode(
      [&](const aiNode& node, const dmat4& pose) { builder.addParts(import->scene(), node, meshFromFile * pose);
});
return builder.take();
}  // namespace meniscus

}  // namespace

std::shared_ptr<const Mesh> loadMesh(const path& file, UpAxis up) try {
  checkMeshFile(file);
  const dmat4 yUpFromZUp(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1);
  auto mesh = std::make_shared<Mesh>(readMesh(file, up == UpAxis::z ? yUpFromZUp : dmat4(1)));
  if (mesh->triangles.empty()) throw InputError("it has no faces; export it with its surfaces");
  return mesh;
} catch (const InputError& error) {
  throw InputError(fmt::format("cannot read the mesh {}: {}", file.string(), error.what()));
}

}  // namespace meniscus
