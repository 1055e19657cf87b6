#include "io/cache/stored_recipe.h"

#include <glm/gtc/type_ptr.hpp>

#include "io/cache/cache_files.h"
#include "io/cache/stored_materials.h"
#include "io/chunks/chunk_file.h"
#include "io/scene/scene_settings.h"
#include "platform/files.h"
#include "platform/pending_file.h"

namespace meniscus {
namespace {

template <class T>
void putTriples(Record& record, const std::string& name, const std::vector<std::array<T, 3>>& triples) {
  record.putVectors(name, triples,
                    [](const std::array<T, 3>& triple) { return glm::make_vec3(triple.data()); });
}

template <class T>
std::vector<std::array<T, 3>> triplesIn(const Record& record, const std::string& name) {
  std::vector<std::array<T, 3>> triples(record.get<T>(componentName(name, 0)).size());
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<T>& column = record.get<T>(componentName(name, axis), triples.size());
    for (std::size_t i = 0; i < triples.size(); ++i) triples[i][axis] = column[i];
  }
  return triples;
}

std::string partName(const char* list, std::size_t number, const char* part) {
  return fmt::format("{}.{}.{}", list, number, part);
}

std::string poseName(std::size_t mesh, std::size_t pose) {
  return fmt::format("mesh.{}.pose.{}", mesh, pose + 1);
}

}  // namespace

void storeRecipe(const SceneRecipe& recipe, const std::filesystem::path& cache) {
  Record record;
  record.putText("name", recipe.name);
  record.putText("text", recipe.text);
  for (std::size_t i = 0; i < recipe.overrides.size(); ++i)
    record.putText(partName("override", i, "text"), recipe.overrides[i]);

  for (std::size_t i = 0; const auto& [source, mesh] : recipe.meshes) {
    record.putText(partName("mesh", i, "path"), source.first);
    record.putText(partName("mesh", i, "up"), source.second == UpAxis::z ? "z" : "y");
    record.put(partName("mesh", i, "origin"), std::vector{mesh->origin.x, mesh->origin.y, mesh->origin.z});
    putTriples(record, partName("mesh", i, "vertex"), mesh->vertices);
    if (!mesh->laterPoses.empty()) record.putValue(partName("mesh", i, "interval"), mesh->interval);
    for (std::size_t pose = 0; pose < mesh->laterPoses.size(); ++pose)
      putTriples(record, poseName(i, pose), mesh->laterPoses[pose]);
    storeMaterials(*mesh, fmt::format("mesh.{}", i), record);
    putTriples(record, partName("mesh", i++, "triangle"), mesh->triangles);
  }

  // A copy is named by its contents, so those of the last scene stay valid until this one replaces it.
  for (std::size_t i = 0; const auto& [spelling, file] : recipe.files) {
    const std::string bytes = readWholeFile(file);
    const std::string copy = digestOf(bytes) + file.extension().string();
    makeFolders(copiesFolder(cache));
    writeWholeFile(copiesFolder(cache) / copy, bytes);
    record.putText(partName("file", i, "path"), spelling);
    record.putText(partName("file", i++, "copy"), copy);
  }
  writeChunks(record, sceneFile(cache));
}

SceneRecipe storedRecipe(const std::filesystem::path& cache) {
  const Record record = readChunks(sceneFile(cache));
  SceneRecipe recipe{record.text("name"), record.text("text")};
  for (std::size_t i = 0; record.has(partName("override", i, "text")); ++i)
    recipe.overrides.push_back(record.text(partName("override", i, "text")));

  for (std::size_t i = 0; record.has(partName("mesh", i, "path")); ++i) {
    const UpAxis up = record.text(partName("mesh", i, "up")) == "z" ? UpAxis::z : UpAxis::y;
    const std::string originName = partName("mesh", i, "origin");
    const std::vector origin =
        record.has(originName) ? record.get<double>(originName, 3) : std::vector(3, 0.0);
    Mesh mesh{triplesIn<float>(record, partName("mesh", i, "vertex")),
              triplesIn<std::uint32_t>(record, partName("mesh", i, "triangle")),
              {origin[0], origin[1], origin[2]}};
    for (std::size_t pose = 0; record.has(componentName(poseName(i, pose), 0)); ++pose) {
      mesh.laterPoses.push_back(triplesIn<float>(record, poseName(i, pose)));
      mesh.interval = record.value<double>(partName("mesh", i, "interval"));
    }
    readStoredMaterials(record, fmt::format("mesh.{}", i), mesh);
    recipe.meshes[{record.text(partName("mesh", i, "path")), up}] = std::make_shared<Mesh>(std::move(mesh));
  }
  for (std::size_t i = 0; record.has(partName("file", i, "path")); ++i) {
    const std::filesystem::path copy = record.text(partName("file", i, "copy"));
    recipe.files[record.text(partName("file", i, "path"))] = copiesFolder(cache) / copy.filename();
  }
  return recipe;
}

}  // namespace meniscus
