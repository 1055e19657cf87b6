#include "io/mesh/gltf_file.h"

#include <fmt/core.h>

#include <cstring>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <set>

#include "io/mesh/gltf_accessors.h"
#include "io/mesh/gltf_materials.h"
#include "io/mesh/mesh_checks.h"
#include "json_values.h"
#include "meniscus/error.h"
#include "scene/scene_limits.h"

namespace meniscus {
namespace {

using glm::dmat4;
using glm::dvec4;
using nlohmann::json;

constexpr const char* instancing = "EXT_mesh_gpu_instancing";
constexpr const char* draco = "KHR_draco_mesh_compression";
constexpr int floatType = 5126;

struct Container {
  std::string_view text;
  std::string_view buffer;
};

Container chunksOfGlb(std::string_view bytes) {
  const auto wordAt = [&](std::size_t offset) {
    std::uint32_t word = 0;
    if (offset + sizeof word > bytes.size()) throw InputError("it is cut short; copy or export it again");
    std::memcpy(&word, &bytes[offset], sizeof word);
    return word;
  };
  const auto chunkAt = [&](std::size_t offset) {
    wordAt(offset + 4 + wordAt(offset));
    return bytes.substr(offset + 8, wordAt(offset));
  };
  const std::string_view text = chunkAt(12);
  if (wordAt(4) < 2) return {text};
  const std::size_t next = (20 + text.size() + 3) / 4 * 4;
  return {text.substr(0, text.find('\0')), next < bytes.size() ? chunkAt(next) : std::string_view()};
}

json parsed(std::string_view text) {
  requireShallowJson(text);
  // JSON must be UTF-8, but exporters write names in their system's code page. A name means nothing here.
  const std::string valid = json(text).dump(-1, ' ', false, json::error_handler_t::replace);
  return json::parse(json::parse(valid).get<std::string>());
}

void requireKnownExtensions(const json& document) {
  const auto isAboutLooks = [](const std::string& name) {
    return std::ranges::any_of(std::array{"material", "texture", "light", "technique", "animation"},
                               [&](const char* word) { return name.find(word) != std::string::npos; });
  };
  for (const std::string& name : document.value("extensionsRequired", std::vector<std::string>())) {
    if (name == instancing || name == draco || name == "KHR_mesh_quantization" || isAboutLooks(name))
      continue;
    throw InputError(
        fmt::format("it needs the extension {}, which is not read; export it without that", name));
  }
}

dmat4 matrixOf(dvec4 translation, dvec4 rotation, dvec4 scale) {
  const glm::dquat turn = normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
  return glm::scale(glm::translate(dmat4(1), glm::dvec3(translation)) * mat4_cast(turn), glm::dvec3(scale));
}

dmat4 parentFromNode(const json& node) {
  if (node.contains("matrix")) return glm::make_mat4(node["matrix"].get<std::array<double, 16>>().data());
  const auto [x, y, z] = node.value("translation", std::array{0.0, 0.0, 0.0});
  const auto rotation = node.value("rotation", std::array{0.0, 0.0, 0.0, 1.0});
  const auto [width, height, depth] = node.value("scale", std::array{1.0, 1.0, 1.0});
  return matrixOf({x, y, z, 0}, glm::make_vec4(rotation.data()), {width, height, depth, 0});
}

std::vector<dmat4> instancesOf(const json& node, GltfAccessors& accessors) {
  const json::json_pointer place(fmt::format("/extensions/{}/attributes", instancing));
  if (!node.contains(place) || node[place].empty()) return {dmat4(1)};
  const std::size_t count = accessors.read(node[place].front()).size();
  const auto valuesOf = [&](const char* name, dvec4 otherwise) {
    auto values =
        node[place].contains(name) ? accessors.read(node[place][name]) : std::vector(count, otherwise);
    if (values.size() != count)
      throw InputError("the lists of a node's instances differ in length; export it again");
    return values;
  };
  const std::vector translations = valuesOf("TRANSLATION", dvec4(0));
  const std::vector rotations = valuesOf("ROTATION", {0, 0, 0, 1});
  const std::vector scales = valuesOf("SCALE", dvec4(1));
  std::vector<dmat4> instances(count);
  for (std::size_t i = 0; i < count; ++i) instances[i] = matrixOf(translations[i], rotations[i], scales[i]);
  return instances;
}

struct Placed {
  std::size_t mesh;
  std::vector<dmat4> placements;
};

/// In the order of a walk through the scene, which uses no recursion, since the file sets its depth.
std::vector<Placed> placedMeshes(const json& document, GltfAccessors& accessors) {
  std::vector<Placed> placed;
  if (!document.contains("scenes") || !document.contains("nodes")) return placed;
  std::vector<std::pair<std::size_t, dmat4>> waiting;
  const auto addNodes = [&](const json& parent, const char* key, const dmat4& sceneFromParent) {
    const auto nodes = parent.value(key, std::vector<std::size_t>());
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node)
      waiting.emplace_back(*node, sceneFromParent);
  };
  addNodes(document["scenes"].at(document.value("scene", 0u)), "nodes", dmat4(1));
  // A node has one parent at most, but some exporters share nodes a few times over.
  const std::size_t mostVisits = 100 * document["nodes"].size();
  std::size_t instances = 0;
  for (std::size_t visits = 0; !waiting.empty(); ++visits) {
    if (visits + waiting.size() > mostVisits) throw InputError("its nodes form a loop; export it again");
    const json& node = document["nodes"].at(waiting.back().first);
    const dmat4 sceneFromNode = waiting.back().second * parentFromNode(node);
    waiting.pop_back();
    addNodes(node, "children", sceneFromNode);
    if (!node.contains("mesh")) continue;
    Placed& mesh = placed.emplace_back(Placed{node["mesh"], instancesOf(node, accessors)});
    for (dmat4& placement : mesh.placements) placement = sceneFromNode * placement;
    instances += mesh.placements.size();
    if (instances > limits::triangles)
      throw InputError("it has more instances than a mesh may have triangles");
  }
  return placed;
}

/// Builds the document that Assimp is given.
class PlainDocument {
 public:
  PlainDocument(const json& source, GltfAccessors& accessors, PlainGltf& plain)
      : source_(source), accessors_(accessors), plain_(plain) {
    for (const char* key : {"accessors", "bufferViews", "buffers"})
      json_[key] = source.value(key, json::array());
    plain.materials = materialsOfGltf(source, accessors);
    for (std::size_t number = 0; number < plain.materials.size(); ++number)
      json_["materials"].push_back({{"name", std::to_string(number)}});
  }

  void embed(std::string_view buffer) {
    if (!json_["buffers"].empty() && !json_["buffers"][0].contains("uri"))
      json_["buffers"][0]["uri"] = addFile(std::string(buffer));
  }

  void addMesh(const Placed& placed) {
    const std::string name = std::to_string(placed.mesh);
    for (const dmat4& placement : placed.placements) plain_.placements.emplace_back(name, placement);
    if (!meshes_.insert(placed.mesh).second) return;
    json primitives = json::array();
    for (const json& primitive : source_.at("meshes").at(placed.mesh).at("primitives")) {
      if (primitive.at("attributes").contains("POSITION")) primitives.push_back(plainPrimitive(primitive));
    }
    json_["scenes"][0]["nodes"].push_back(json_["nodes"].size());
    json_["nodes"].push_back({{"name", name}, {"mesh", json_["meshes"].size()}});
    json_["meshes"].push_back({{"primitives", primitives}});
  }

  void addAllThatMoves() {
    for (const char* key : {"scene", "scenes", "nodes", "meshes", "skins", "animations"}) {
      if (source_.contains(key)) json_[key] = source_[key];
    }
    for (std::size_t number = 0; json & node : json_["nodes"]) {
      if (node.contains(json::json_pointer(fmt::format("/extensions/{}", instancing))))
        throw InputError(fmt::format("it is animated and has {}; export it without that", instancing));
      node["name"] = std::to_string(number++);
      node.erase("camera");
      node.erase("extensions");
    }
    for (json& mesh : json_["meshes"]) {
      for (json& primitive : mesh.at("primitives")) primitive = movingPrimitive(primitive);
    }
  }

  void addCameraAlone() {
    for (const char* key : {"scene", "scenes", "nodes", "animations"}) {
      if (source_.contains(key)) json_[key] = source_[key];
    }
    std::optional<double> fov;
    for (std::size_t number = 0; json & node : json_["nodes"]) {
      const bool isFirst = !fov && node.contains("camera");
      if (isFirst)
        fov = source_.at("cameras").at(node["camera"].get<std::size_t>()).at("perspective").at("yfov");
      for (const char* key : {"camera", "extensions", "mesh", "skin", "weights"}) node.erase(key);
      node["name"] = std::to_string(number++);
      if (isFirst) node["mesh"] = 0;
    }
    if (!fov) throw InputError("it has no camera; export it with one");
    json_["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = json_["accessors"].size();
    json_["accessors"].push_back(asFloats({{0, 0, 0, 0}, {0, 0, -1, 0}, {0, std::tan(*fov / 2), -1, 0}}));
  }

  std::string text() const { return json_.dump(); }

 private:
  std::string addFile(std::string bytes) {
    std::string name = fmt::format("meniscus-buffer-{}.bin", plain_.buffers.size());
    plain_.buffers[name] = std::move(bytes);
    return name;
  }

  json plainPrimitive(const json& primitive) {
    const std::size_t positions = primitive["attributes"]["POSITION"];
    json plain{{"attributes", {{"POSITION", positions}}}, {"mode", primitive.value("mode", 4)}};
    if (primitive.contains("indices")) plain["indices"] = primitive["indices"];
    const json::json_pointer compressed(fmt::format("/extensions/{}", draco));
    const bool isFloat = json_["accessors"].at(positions).at("componentType") == floatType;
    if (primitive.contains(compressed)) {
      if (!isFloat)
        throw InputError(fmt::format("it joins {} with quantised positions; export it without one", draco));
      plain[compressed] = {
          {"bufferView", primitive[compressed].at("bufferView")},
          {"attributes", {{"POSITION", primitive[compressed].at("attributes").at("POSITION")}}}};
      json_["extensionsUsed"] = json_["extensionsRequired"] = json::array({draco});
    } else if (!isFloat) {
      json_["accessors"][positions] = asFloats(accessors_.read(positions));
    }
    if (plain_.materials.empty()) return plain;
    plain["material"] = std::min(primitive.value("material", SIZE_MAX), plain_.materials.size() - 1);
    const std::vector<dvec4> places = placesInTextures(source_, primitive, accessors_);
    if (places.empty() || places.size() != json_["accessors"][positions].at("count") ||
        primitive.contains(compressed))
      return plain;
    plain["attributes"]["NORMAL"] = json_["accessors"].size();
    json_["accessors"].push_back(asFloats(places));
    return plain;
  }

  json movingPrimitive(const json& primitive) {
    json plain = plainPrimitive(primitive);
    const json::json_pointer compressed(fmt::format("/extensions/{}/attributes", draco));
    for (const char* name : {"JOINTS_0", "WEIGHTS_0"}) {
      if (primitive["attributes"].contains(name)) plain["attributes"][name] = primitive["attributes"][name];
      if (primitive.contains(compressed / name)) plain[compressed / name] = primitive[compressed / name];
    }
    // These may be sparse or quantised, or leave the positions out.
    const std::size_t count =
        json_["accessors"].at(plain["attributes"]["POSITION"].get<std::size_t>()).at("count");
    for (const json& target : primitive.value("targets", json::array())) {
      if (!target.contains("POSITION") && count > 3 * limits::triangles) checkTriangleCount(count);
      const auto moves =
          target.contains("POSITION") ? accessors_.read(target["POSITION"]) : std::vector(count, dvec4(0));
      if (moves.size() != count)
        throw InputError("a morph target has another number of vertices than its mesh; export it again");
      plain["targets"].push_back({{"POSITION", json_["accessors"].size()}});
      json_["accessors"].push_back(asFloats(moves));
    }
    return plain;
  }

  json asFloats(const std::vector<dvec4>& points) {
    const std::vector<glm::vec3> floats(points.begin(), points.end());
    const std::size_t size = floats.size() * sizeof(glm::vec3);
    json_["bufferViews"].push_back({{"buffer", json_["buffers"].size()}, {"byteLength", size}});
    json_["buffers"].push_back(
        {{"uri", addFile({reinterpret_cast<const char*>(floats.data()), size})}, {"byteLength", size}});
    return {{"bufferView", json_["bufferViews"].size() - 1},
            {"componentType", floatType},
            {"count", floats.size()},
            {"type", "VEC3"}};
  }

  const json& source_;
  GltfAccessors& accessors_;
  PlainGltf& plain_;
  std::set<std::size_t> meshes_;
  json json_ =
      json::parse(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}], "nodes": [],
                               "meshes": []})");
};

}  // namespace

std::optional<PlainGltf> plainGltfOf(std::string_view bytes, const std::filesystem::path& folder) try {
  const Container container = bytes.starts_with("glTF") ? chunksOfGlb(bytes) : Container{bytes};
  const json document = parsed(container.text);
  if (document.contains("nodes") && document["nodes"].is_object()) {
    constexpr std::size_t mostNodes = 2000;  // Assimp walks those of glTF 1 by recursion.
    if (document["nodes"].size() <= mostNodes) return std::nullopt;
    throw InputError(fmt::format("it is glTF 1 with over {} nodes; export it as glTF 2", mostNodes));
  }
  requireKnownExtensions(document);

  GltfAccessors accessors(document, folder, container.buffer);
  PlainGltf plain;
  PlainDocument forAssimp(document, accessors, plain);
  forAssimp.embed(container.buffer);
  for (const Placed& placed : placedMeshes(document, accessors)) forAssimp.addMesh(placed);
  plain.text = forAssimp.text();
  return plain;
} catch (const json::exception& error) {
  throw InputError(fmt::format("it is not sound glTF ({}); export it again", error.what()));
}

PlainGltf animatedGltfOf(std::string_view bytes, const std::filesystem::path& folder,
                         GltfSubject subject) try {
  constexpr std::size_t mostNodes = 5000;  // Assimp walks them by recursion.
  const Container container = bytes.starts_with("glTF") ? chunksOfGlb(bytes) : Container{bytes};
  const json document = parsed(container.text);
  if (!document.at("nodes").is_array()) throw InputError("it is glTF 1; export it as glTF 2");
  if (document["nodes"].size() > mostNodes)
    throw InputError(
        fmt::format("it is animated and has over {} nodes; export only what the liquid meets", mostNodes));
  requireKnownExtensions(document);

  GltfAccessors accessors(document, folder, container.buffer);
  placedMeshes(document, accessors);  // Refuses a loop.
  PlainGltf plain;
  PlainDocument forAssimp(document, accessors, plain);
  forAssimp.embed(container.buffer);
  subject == GltfSubject::camera ? forAssimp.addCameraAlone() : forAssimp.addAllThatMoves();
  plain.text = forAssimp.text();
  return plain;
} catch (const json::exception& error) {
  throw InputError(fmt::format("it is not sound glTF ({}); export it again", error.what()));
}

}  // namespace meniscus
