// glTF's metallic-roughness materials.
#pragma once

#include "io/mesh/gltf_accessors.h"
#include "meniscus/scene.h"

namespace meniscus {

/// The file's, and then one for the parts that have none; or none at all. A faulty one is plain, with its
/// `trouble`, since the shape may be all that is wanted.
std::vector<MeshMaterial> materialsOfGltf(const nlohmann::json& document, GltfAccessors& accessors);

/// Of a primitive's vertices in its textures, as x and y. Empty if it has none that can be read.
std::vector<glm::dvec4> placesInTextures(const nlohmann::json& document, const nlohmann::json& primitive,
                                         GltfAccessors& accessors);

}  // namespace meniscus
