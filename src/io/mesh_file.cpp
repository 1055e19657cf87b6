#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <assimp/Importer.hpp>
#include <charconv>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "io/mesh_checks.h"
#include "meniscus/scene_file.h"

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
    checkTriangleCount(mesh_.triangles.size() + part.mNumFaces);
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

/// Mends what Assimp gets wrong about files as they are saved.
class MeshFiles : public Assimp::DefaultIOSystem {
 public:
  explicit MeshFiles(std::string main) : main_(std::move(main)) {}

  Assimp::IOStream* Open(const char* file, const char* mode) override {
    std::unique_ptr<Assimp::IOStream> stream(DefaultIOSystem::Open(file, mode));
    if (!stream) return DefaultIOSystem::Open(percentDecoded(file).c_str(), mode);
    return file == main_ ? pastByteOrderMark(std::move(stream)) : stream.release();
  }

 private:
  /// glTF names its buffers by URI, as in "my%20bowl.bin".
  static std::string percentDecoded(std::string name) {
    for (std::size_t at = name.rfind('/') + 1; at + 2 < name.size(); ++at) {
      unsigned char byte = 0;
      const char* end = name.data() + at + 3;
      if (name[at] == '%' && std::from_chars(end - 2, end, byte, 16).ptr == end) name.replace(at, 3, 1, byte);
    }
    return name;
  }

  /// Assimp would drop an OBJ's first vertex with the mark, and refuse the other kinds.
  static Assimp::IOStream* pastByteOrderMark(std::unique_ptr<Assimp::IOStream> stream) {
    std::string head(3, '\0');
    stream->Read(head.data(), 1, head.size());
    if (head != "\xEF\xBB\xBF") {
      stream->Seek(0, aiOrigin_SET);
      return stream.release();
    }
    auto* rest = new std::uint8_t[stream->FileSize()];
    return new Assimp::MemoryIOStream(rest, stream->Read(rest, 1, stream->FileSize()), /*own=*/true);
  }

  std::string main_;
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

}  // namespace

std::shared_ptr<const Mesh> loadMesh(const std::filesystem::path& file, UpAxis up) try {
  checkMeshFile(file);
  Assimp::Importer importer;
  importer.SetIOHandler(new MeshFiles(file.string()));  // The importer deletes it.
  const aiScene* scene = importer.ReadFile(file.string(), 0);
  if (scene != nullptr) {
    checkIndices(*scene);
    scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
  }
  if (scene == nullptr) throw InputError(importer.GetErrorString());

  const aiMatrix4x4 yUpFromZUp(1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1);
  MeshBuilder builder(*scene);
  if (scene->mRootNode != nullptr)
    builder.addNode(*scene->mRootNode, up == UpAxis::z ? yUpFromZUp : aiMatrix4x4());
  auto mesh = std::make_shared<Mesh>(builder.take());
  if (mesh->triangles.empty()) throw InputError("it has no faces; export it with its surfaces");
  return mesh;
} catch (const InputError& error) {
  throw InputError(fmt::format("cannot read the mesh {}: {}", file.string(), error.what()));
}

}  // namespace meniscus
