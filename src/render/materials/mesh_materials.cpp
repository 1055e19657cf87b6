#include "render/materials/mesh_materials.h"

#include "core/vectors.h"
#include "geometry/mesh/bvh.h"

namespace meniscus {
namespace {

vec3 colorOf(const MeshMaterial& material, vec2 place) {
  const vec3 color = toVector(material.color);
  if (!material.colors) return color;
  const ivec2 size(material.colors->width, material.colors->height);
  const ivec2 texel = min(ivec2(fract(place) * vec2(size)), size - 1);
  const auto [red, green, blue] = material.colors->texels[texel.y * size.x + texel.x];
  return color * vec3(red, green, blue);
}

}  // namespace

MeshMaterials::Stored MeshMaterials::store(const Mesh& mesh, double scale, glm::dvec3 anchor,
                                           uint firstMaterial) const {
  const auto cornerAt = [&](uint vertex) {
    const auto [x, y, z] = mesh.vertices[vertex];
    return vec3((toVector(mesh.origin) + glm::dvec3(x, y, z)) * scale - anchor);
  };
  std::vector<Triangle> triangles;
  triangles.reserve(mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) triangles.push_back({cornerAt(a), cornerAt(b), cornerAt(c)});
  const Bvh tree(triangles);

  std::vector<uint> parents(tree.nodes.size());
  for (uint node = 0; node < parents.size(); ++node) {
    if (tree.nodes[node].count == 0) std::fill_n(&parents[tree.nodes[node].first], 2, node);
  }
  std::vector<TexturePlaces> places;
  vec4 sum(0, 0, 0, 1e-20f);
  for (const uint source : tree.sourceIndices) {
    const auto& [material, at] = mesh.paints[source];
    places.push_back({{{at[0], at[1]}, {at[2], at[3]}, {at[4], at[5]}}, firstMaterial + material});
    const vec2 middle = vec2(at[0] + at[2] + at[4], at[1] + at[3] + at[5]) / 3.0f;
    sum += length(areaVector(triangles[source])) * vec4(colorOf(mesh.materials[material], middle), 1);
  }
  return {device_->store(tree.nodes), device_->store(parents), device_->store(tree.triangles),
          device_->store(places), vec3(sum) / sum.w};
}

std::vector<SurfaceMaterial> MeshMaterials::addedTo(std::vector<SurfaceMaterial> materials,
                                                    const Scene& scene, const ShapeSet& solids,
                                                    TextureStore& textures) {
  for (uint index = 0; index < scene.solids.size(); ++index) {
    const Shape& shape = scene.solids[index].shape;
    if (!scene.solids[index].paint.fromMesh || shape.kind != ShapeKind::mesh || shape.mesh->paints.empty() ||
        materials[index].kind != diffuseMaterial)
      continue;
    const auto [entry, isNew] = stored_.try_emplace({shape.mesh.get(), shape.scale});
    Stored& stored = entry->second;
    if (isNew) {
      stored = store(*shape.mesh, shape.scale / scene.domain.cell, solids.anchor(index), materials.size());
      for (const MeshMaterial& own : shape.mesh->materials)
        materials.push_back({.finish = textures.add(own.finish),
                             .texture = textures.add(own.colors),
                             .color = toVector(own.color),
                             .roughness = float(own.roughness),
                             .metalness = float(own.metalness)});
    }
    materials[index].mesh = {stored.nodes, stored.parents, stored.triangles, stored.places};
    materials[index].color = stored.meanColor;
    materials[index].hasMesh = 1;
  }
  return materials;
}

}  // namespace meniscus
