#include <fmt/core.h>

#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <span>
#include <utility>

#include "core/spelling.h"
#include "core/vectors.h"
#include "io/mesh/mesh_checks.h"
#include "io/mesh/mesh_clips.h"
#include "io/mesh/mesh_file.h"
#include "io/mesh/mesh_import.h"
#include "io/mesh/mesh_text.h"
#include "platform/files.h"
#include "scene/mesh_origin.h"

namespace meniscus {
namespace {

using glm::dmat4;
using std::filesystem::path;

/// Joins the parts of a file into one mesh, in doubles.
class MeshBuilder {
 public:
  void addParts(const MeshImport& file, const aiNode& node, const dmat4& meshFromNode) {
    for (unsigned part : std::span(node.mMeshes, node.mNumMeshes))
      addPart(file, *file.scene().mMeshes[part], meshFromNode);
  }

  Mesh take(std::vector<MeshMaterial> materials = {}) {
    Mesh mesh = makeMesh(vertices_, std::move(triangles_));
    mesh.materials = std::move(materials);
    mesh.paints = std::move(paints_);
    return mesh;
  }

 private:
  void addPart(const MeshImport& file, const aiMesh& part, const dmat4& meshFromPart) {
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
      file.addPaint(part,
                    {face.mIndices[0], face.mIndices[mirrored ? 2 : 1], face.mIndices[mirrored ? 1 : 2]},
                    paints_);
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
  std::vector<TrianglePaint> paints_;
  std::vector<std::array<std::uint32_t, 3>> triangles_;
  std::map<std::array<double, 3>, std::uint32_t> indexOfPoint_;
};

Mesh readGltf(const path& file, const PlainGltf& gltf, const dmat4& meshFromFile) {
  MeshBuilder builder;
  if (gltf.placements.empty()) return builder.take();
  const MeshImport read(file, gltf);
  std::map<std::string, const aiNode*> nodes;
  for (const PlacedNode& placed : read.nodes()) nodes[placed.node->mName.C_Str()] = placed.node;
  for (const auto& [name, placement] : gltf.placements) {
    if (nodes.contains(name)) builder.addParts(read, *nodes[name], meshFromFile * placement);
  }
  return builder.take(read.materials());
}

Mesh readMesh(const path& file, std::string contents, dmat4 meshFromFile) {
  const std::string ending = lowerCase(file.extension().string());
  const std::string bytes = tidiedMesh(std::move(contents), ending);
  const bool isGltf = ending == ".gltf" || ending == ".glb";
  if (const std::optional<PlainGltf> gltf = isGltf ? plainGltfOf(bytes, file.parent_path()) : std::nullopt)
    return readGltf(file, *gltf, meshFromFile);

  std::optional<std::string> shifted;
  std::optional<MeshImport> read(std::in_place, file, FilesInMemory{{file.filename(), bytes}});
  if (const std::optional<Vec3> origin = isGltf ? std::nullopt : farOriginOf(read->corners())) {
    shifted = shiftedMesh(bytes, ending, *origin);
    if (shifted) read.emplace(file, FilesInMemory{{file.filename(), *shifted}});
    if (shifted) meshFromFile = glm::translate(meshFromFile, toVector(*origin));
  }
  MeshBuilder builder;
  for (const PlacedNode& placed : read->nodes())
    builder.addParts(*read, *placed.node, meshFromFile * placed.sceneFromNode);
  return builder.take();
}

Mesh readMesh(const path& file, const dmat4& meshFromFile) {
  if (lowerCase(file.extension().string()) == ".fbx")
    return meshAtRest(MeshImport(file, FilesInMemory()), meshFromFile);
  return readMesh(file, readWholeFile(file), meshFromFile);
}

Mesh readClip(const path& file, const std::string& clip, const dmat4& meshFromFile) {
  const std::string ending = lowerCase(file.extension().string());
  if (ending == ".fbx") return meshOfClip(MeshImport(file, FilesInMemory()), clip, meshFromFile);
  if (ending != ".gltf" && ending != ".glb")
    throw InputError("only glTF, GLB and FBX files hold animations; name a sequence as walk/####" + ending);
  return meshOfClip(MeshImport(file, animatedGltfOf(readWholeFile(file), file.parent_path())), clip,
                    meshFromFile);
}

template <class Read>
std::shared_ptr<const Mesh> load(const path& file, const Read& read) try {
  checkMeshFile(file);
  auto mesh = std::make_shared<Mesh>(read());
  if (mesh->triangles.empty()) throw InputError("it has no faces; export it with its surfaces");
  return mesh;
} catch (const InputError& error) {
  throw InputError(fmt::format("cannot read the mesh {}: {}", file.string(), error.what()));
}

}  // namespace

std::shared_ptr<const Mesh> loadMesh(const path& file, UpAxis up) {
  return load(file, [&] { return readMesh(file, yUpFrom(up)); });
}

std::shared_ptr<const Mesh> meshOfText(const path& name, std::string_view text) {
  return std::make_shared<Mesh>(readMesh(name, std::string(text), dmat4(1)));
}

std::shared_ptr<const Mesh> loadAnimatedMesh(const path& file, const std::string& clip, UpAxis up) {
  return load(file, [&] { return readClip(file, clip, yUpFrom(up)); });
}

}  // namespace meniscus
