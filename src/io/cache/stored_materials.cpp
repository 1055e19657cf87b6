#include "io/cache/stored_materials.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace meniscus {
namespace {

std::string nameOf(const std::string& prefix, const char* list, std::size_t number, const char* part) {
  return fmt::format("{}.{}.{}.{}", prefix, list, number, part);
}

}  // namespace

void storeMaterials(const Mesh& mesh, const std::string& prefix, Record& record) {
  if (mesh.paints.empty()) return;
  std::vector<std::uint32_t> numbers;
  std::vector<float> places;
  for (const TrianglePaint& paint : mesh.paints) {
    numbers.push_back(paint.material);
    places.insert(places.end(), paint.places.begin(), paint.places.end());
  }
  record.put(prefix + ".paint.material", std::move(numbers));
  record.put(prefix + ".paint.place", std::move(places));

  std::map<const Texture*, std::int32_t> stored{{nullptr, -1}};
  const auto store = [&](const std::shared_ptr<const Texture>& texture) {
    const auto [entry, isNew] = stored.try_emplace(texture.get(), stored.size() - 1);
    if (!isNew) return entry->second;
    std::vector<float> parts;
    for (const auto& texel : texture->texels) parts.insert(parts.end(), texel.begin(), texel.end());
    record.put(nameOf(prefix, "texture", entry->second, "size"),
               std::vector{texture->width, texture->height});
    record.put(nameOf(prefix, "texture", entry->second, "texel"), std::move(parts));
    return entry->second;
  };
  for (std::size_t number = 0; const MeshMaterial& material : mesh.materials) {
    const auto [red, green, blue] = material.color;
    record.put(nameOf(prefix, "material", number, "factors"),
               std::vector{red, green, blue, material.roughness, material.metalness});
    record.put(nameOf(prefix, "material", number++, "textures"),
               std::vector{store(material.colors), store(material.finish)});
  }
}

void readStoredMaterials(const Record& record, const std::string& prefix, Mesh& mesh) {
  if (!record.has(prefix + ".paint.material")) return;
  const auto& places = record.get<float>(prefix + ".paint.place", 6 * mesh.triangles.size());
  for (const std::uint32_t number :
       record.get<std::uint32_t>(prefix + ".paint.material", mesh.triangles.size())) {
    const float* first = &places[6 * mesh.paints.size()];
    std::copy_n(first, 6, mesh.paints.emplace_back(number).places.begin());
  }

  std::map<std::int32_t, std::shared_ptr<const Texture>> read;
  const auto textureOf = [&](std::int32_t number) {
    if (number < 0 || read.contains(number)) return read[number];
    const auto& size = record.get<std::int32_t>(nameOf(prefix, "texture", number, "size"), 2);
    const auto& parts = record.get<float>(nameOf(prefix, "texture", number, "texel"));
    Texture texture{size[0], size[1]};
    for (std::size_t part = 0; part + 2 < parts.size(); part += 3)
      texture.texels.push_back({parts[part], parts[part + 1], parts[part + 2]});
    return read[number] = std::make_shared<Texture>(std::move(texture));
  };
  for (std::size_t number = 0; record.has(nameOf(prefix, "material", number, "factors")); ++number) {
    const auto& factors = record.get<double>(nameOf(prefix, "material", number, "factors"), 5);
    const auto& textures = record.get<std::int32_t>(nameOf(prefix, "material", number, "textures"), 2);
    mesh.materials.push_back({{factors[0], factors[1], factors[2]},
                              factors[3],
                              factors[4],
                              textureOf(textures[0]),
                              textureOf(textures[1])});
  }
}

}  // namespace meniscus
