#pragma once

#include "geometry/shape_set.h"
#include "render/materials/scene_materials.h"

namespace meniscus {

/// The materials that meshes bring with them.
class MeshMaterials {
 public:
  explicit MeshMaterials(Device& device) : device_(&device) {}

  /// Adds them to the scene's own list, and points its solids at them.
  std::vector<SurfaceMaterial> addedTo(std::vector<SurfaceMaterial> materials, const Scene& scene,
                                       const ShapeSet& solids, TextureStore& textures);

 private:
  struct Stored {
    Buffer<BvhNode> nodes;
    Buffer<uint> parents;
    Buffer<Triangle> triangles;
    Buffer<TexturePlaces> places;
    vec3 meanColor;
  };
  Stored store(const Mesh& mesh, double scale, glm::dvec3 anchor, uint firstMaterial) const;

  Device* device_;
  std::map<std::pair<const Mesh*, double>, Stored> stored_;
};

}  // namespace meniscus
