#include "io/scene/scene_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <set>

#include "io/scene/scene_document.h"
#include "io/scene/shape_keys.h"
#include "platform/files.h"

namespace meniscus {
namespace {

using Settings = std::map<std::string, std::string>;

/// Tables and keys that only pictures read. One that is missing here counts as a change, which is the safe
/// side.
// clang-format off
const std::set<std::string> looks{
    "camera", "floor", "light", "render", "sea.horizon", "surface",
    "liquid.absorption", "liquid.color",  "liquid.index", "liquid.scattering",
    "liquid.roughness", "liquid.anisotropy",
    "solid.absorption", "solid.color", "solid.decor", "solid.glass", "solid.grid", "solid.grid_color",
    "solid.index", "solid.intensity", "solid.material", "solid.roughness", "solid.texture", "solid.texture_size",
    "solid.visible", "solid.mesh_materials"};
// clang-format on

bool isLook(const std::string& key) {
  std::string heading;  // The key so far, without its indices.
  bool isInIndex = false;
  for (const char letter : key) {
    if (letter == '.' && looks.contains(heading)) return true;
    isInIndex |= letter == '[';
    if (!isInIndex) heading += letter;
    isInIndex &= letter != ']';
  }
  return looks.contains(heading);
}

template <class Item>
std::string digestOfItems(const std::vector<Item>& items) {
  return digestOf({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)});
}

bool hasOrigin(const Mesh& mesh) { return mesh.origin.x != 0 || mesh.origin.y != 0 || mesh.origin.z != 0; }

std::string digestOfMesh(const Mesh& mesh) {
  std::string parts = digestOfItems(mesh.vertices) + digestOfItems(mesh.triangles) +
                      (hasOrigin(mesh) ? digestOfItems(std::vector{mesh.origin}) : "");
  for (const Vertices& pose : mesh.laterPoses) parts += digestOfItems(pose);
  return digestOf(mesh.laterPoses.empty() ? parts : fmt::format("{} {}", parts, mesh.interval));
}

/// Whether `stored` is `mesh` as the first release read it, which rounded every step to a float.
bool isRoundedCopy(const Mesh& stored, const Mesh& mesh) {
  if (hasOrigin(stored) || !mesh.laterPoses.empty() || stored.triangles.size() != mesh.triangles.size())
    return false;
  float largest = 0;
  for (const auto& [x, y, z] : stored.vertices)
    largest = std::max({largest, std::abs(x), std::abs(y), std::abs(z)});
  const std::array origin{mesh.origin.x, mesh.origin.y, mesh.origin.z};
  for (std::size_t corner = 0; corner < 3 * mesh.triangles.size(); ++corner) {
    const std::uint32_t before = stored.triangles[corner / 3][corner % 3];
    if (before >= stored.vertices.size()) return false;
    const auto& now = mesh.vertices[mesh.triangles[corner / 3][corner % 3]];
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(origin[axis] + now[axis] - stored.vertices[before][axis]) > 4 * FLT_EPSILON * largest)
        return false;
    }
  }
  return true;
}

/// Meshes and motions count by what they hold, so they may be renamed but not edited.
Settings settingsOf(SceneRecipe recipe) {
  Settings settings = SceneDocument(recipe).values();
  for (auto& [key, value] : settings) {
    if ((key == "domain.motion" || key == "time.start_from") && recipe.files.contains(value))
      value = "a record with the digest " + digestOf(readWholeFile(recipe.files.at(value)));
    if (!key.ends_with(".file")) continue;
    const std::string animation = key.substr(0, key.rfind('.')) + ".animation";
    const std::string clip = settings.contains(animation) ? settings.at(animation) : "false";
    const std::string name = clip == "false" ? value : animatedName(value, clip == "true" ? "" : clip);
    const auto mesh = recipe.meshes.lower_bound({name, UpAxis::y});
    if (mesh == recipe.meshes.end() || mesh->first.first != name) continue;
    value = fmt::format("a mesh of {} triangles with the digest {}", mesh->second->triangles.size(),
                        digestOfMesh(*mesh->second));
  }
  return settings;
}

std::string valueIn(const Settings& settings, const std::string& key) {
  return settings.contains(key) ? settings.at(key) : "not given";
}

}  // namespace

std::optional<std::string> simulationChange(const SceneRecipe& before, const SceneRecipe& now,
                                            Leeway leeway) {
  SceneRecipe reread = before;
  for (auto& [source, stored] : reread.meshes) {
    const auto same = now.meshes.find(source);
    if (same != now.meshes.end() && isRoundedCopy(*stored, *same->second)) stored = same->second;
  }
  const std::array both{settingsOf(reread), settingsOf(now)};
  const auto mayChange = [&](const std::string& key) {
    if (leeway != Leeway::finishing) return leeway == Leeway::duration && key == "time.duration";
    const bool isOfAddedSolid =
        key.starts_with("solid[") && !both[0].contains(key.substr(0, key.find(']') + 1));
    return isOfAddedSolid || key.starts_with("whitewater.") || key == "time.fps";
  };
  for (const Settings& settings : both) {
    for (const auto& [key, value] : settings) {
      if (isLook(key) || mayChange(key)) continue;
      if (valueIn(both[0], key) != valueIn(both[1], key))
        return fmt::format("{} was {} and is now {}", key, valueIn(both[0], key), valueIn(both[1], key));
    }
  }
  return std::nullopt;
}

std::string simulationDigest(const SceneRecipe& recipe) {
  std::string text;
  for (const auto& [key, value] : settingsOf(recipe)) {
    if (!isLook(key) && key != "time.duration") text += fmt::format("{}={}\n", key, value);
  }
  return digestOf(text);
}

std::string fingerprintOf(const SceneRecipe& recipe) {
  std::string text;
  Settings settings = settingsOf(recipe);
  settings.erase("time.duration");
  for (const auto& [key, value] : settings) text += fmt::format("{}={}\n", key, value);
  for (const auto& [name, file] : recipe.files) text += digestOf(readWholeFile(file));
  return digestOf(text);
}

std::string digestOf(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a.
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

}  // namespace meniscus
