#include "io/mesh/mesh_import.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <span>

#include "io/mesh/gltf_accessors.h"

namespace meniscus {
namespace {

using glm::dmat4;
using std::filesystem::path;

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

path plainName(const path& file) { return path(file).replace_extension(".gltf"); }

FilesInMemory filesOf(const path& file, const PlainGltf& gltf) {
  FilesInMemory files(gltf.buffers.begin(), gltf.buffers.end());
  files[plainName(file).filename()] = gltf.text;
  return files;
}

}  // namespace

MeshImport::MeshImport(const path& file, FilesInMemory files) {
  importer_.SetIOHandler(new MeshFiles(std::move(files)));  // The importer deletes it.
  if (importer_.ReadFile(file.string(), 0) == nullptr) throw InputError(importer_.GetErrorString());
  checkIndices(scene());
  if (importer_.ApplyPostProcessing(aiProcess_Triangulate) == nullptr)
    throw InputError(importer_.GetErrorString());
}

MeshImport::MeshImport(const path& file, const PlainGltf& gltf)
    : MeshImport(plainName(file), filesOf(file, gltf)) {
  materials_ = gltf.materials;
  for (const aiMaterial* material : std::span(scene().mMaterials, scene().mNumMaterials))
    materialNumbers_.push_back(std::strtoul(material->GetName().C_Str(), nullptr, 10));
}

void MeshImport::addPaint(const aiMesh& part, std::array<unsigned, 3> corners,
                          std::vector<TrianglePaint>& paints) const {
  if (materials_.empty()) return;
  TrianglePaint& paint = paints.emplace_back(materialNumbers_.at(part.mMaterialIndex));
  for (std::size_t corner = 0; corner < 3 && part.HasNormals(); ++corner) {
    paint.places.at(2 * corner) = part.mNormals[corners.at(corner)].x;
    paint.places.at(2 * corner + 1) = part.mNormals[corners.at(corner)].y;
  }
}

std::vector<Vec3> MeshImport::corners() const {
  std::vector<Vec3> points;
  for (const aiMesh* part : std::span(scene().mMeshes, scene().mNumMeshes)) {
    for (const aiFace& face : std::span(part->mFaces, part->mNumFaces)) {
      for (unsigned index : std::span(face.mIndices, face.mNumIndices < 3 ? 0 : face.mNumIndices))
        points.push_back({part->mVertices[index].x, part->mVertices[index].y, part->mVertices[index].z});
    }
  }
  return points;
}

dmat4 MeshImport::metresFromUnits() const {
  float centimetres = 100;
  if (scene().mMetaData != nullptr) scene().mMetaData->Get("UnitScaleFactor", centimetres);
  return scale(dmat4(1), glm::dvec3(centimetres / 100.0));
}

std::vector<PlacedNode> MeshImport::nodes() const {
  std::vector<PlacedNode> placed;
  std::vector<PlacedNode> waiting;
  if (scene().mRootNode != nullptr) waiting.push_back({scene().mRootNode, -1, metresFromUnits()});
  while (!waiting.empty()) {
    PlacedNode& next = placed.emplace_back(waiting.back());
    waiting.pop_back();
    next.sceneFromNode *= toMatrix(next.node->mTransformation);
    for (unsigned child = next.node->mNumChildren; child-- > 0;)
      waiting.push_back({next.node->mChildren[child], int(placed.size()) - 1, next.sceneFromNode});
  }
  return placed;
}

dmat4 toMatrix(const aiMatrix4x4& matrix) { return transpose(glm::make_mat4(matrix[0])); }

dmat4 yUpFrom(UpAxis up) {
  return up == UpAxis::z ? dmat4(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1) : dmat4(1);
}

}  // namespace meniscus
