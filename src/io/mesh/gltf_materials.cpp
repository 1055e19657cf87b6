#include "io/mesh/gltf_materials.h"

#include <glm/glm.hpp>

#include "io/image/texture_bytes.h"

namespace meniscus {

using nlohmann::json;

std::vector<MeshMaterial> materialsOfGltf(const json& document, GltfAccessors& accessors) {
  std::vector<MeshMaterial> materials;
  std::map<std::pair<std::size_t, bool>, std::shared_ptr<const Texture>> decoded;
  for (const json& source : document.value("materials", json::array())) {
    MeshMaterial& material = materials.emplace_back();
    try {
      const json model = source.value("pbrMetallicRoughness", json::object());
      const auto textureOf = [&](const char* key, bool isColor) -> std::shared_ptr<const Texture> {
        if (!model.contains(key)) return nullptr;
        const std::size_t image =
            document.at("textures").at(model[key].at("index").get<std::size_t>()).at("source");
        std::shared_ptr<const Texture>& texture = decoded[{image, isColor}];
        if (!texture) texture = std::make_shared<Texture>(decodeTexture(accessors.image(image), isColor));
        return texture;
      };
      const auto share = [](double value) { return std::clamp(value, 0.0, 1.0); };
      const auto color = model.value("baseColorFactor", std::array{1.0, 1.0, 1.0});
      material.color = {share(color[0]), share(color[1]), share(color[2])};
      material.roughness = share(model.value("roughnessFactor", 1.0));
      material.metalness = share(model.value("metallicFactor", 1.0));
      material.colors = textureOf("baseColorTexture", true);
      material.finish = textureOf("metallicRoughnessTexture", false);
    } catch (const std::exception& error) {
      material.trouble = error.what();
    }
  }
  if (!materials.empty()) materials.emplace_back();
  return materials;
}

std::vector<glm::dvec4> placesInTextures(const json& document, const json& primitive,
                                         GltfAccessors& accessors) try {
  const json& model =
      document.at("materials").at(primitive.at("material").get<std::size_t>()).at("pbrMetallicRoughness");
  const json& texture =
      model.contains("baseColorTexture") ? model["baseColorTexture"] : model.at("metallicRoughnessTexture");
  std::vector<glm::dvec4> places = accessors.read(
      primitive.at("attributes").at("TEXCOORD_" + std::to_string(texture.value("texCoord", 0))));

  const json transform =
      texture.value(json::json_pointer("/extensions/KHR_texture_transform"), json::object());
  const auto [right, down] = transform.value("offset", std::array{0.0, 0.0});
  const auto [width, height] = transform.value("scale", std::array{1.0, 1.0});
  const double angle = transform.value("rotation", 0.0);
  for (glm::dvec4& place : places) {
    const glm::dvec2 scaled(width * place.x, height * place.y);
    place = {right + std::cos(angle) * scaled.x + std::sin(angle) * scaled.y,
             down - std::sin(angle) * scaled.x + std::cos(angle) * scaled.y, 0, 0};
    if (!(length(place) < 1e9)) return {};
  }
  return places;
} catch (const std::exception&) {
  return {};
}

}  // namespace meniscus
