#pragma once

#include <glm/glm.hpp>

#include "meniscus/scene.h"

namespace meniscus {

/// In the shape's own frame. Lengths are in cells.
struct MassProperties {
  double mass = 0;
  glm::dvec3 centre{0};
  glm::dmat3 inertia{0};  ///< About the centre.
};

/// Exact for primitives and for a mesh that is one closed surface. Other meshes are sampled, so that
/// overlapping parts count once. A sheet weighs as much as the shell that the liquid sees.
/// `density` is the mass of a cubic cell. Throws InputError for a shape with no finite volume.
MassProperties massPropertiesOf(const Shape& shape, double cell, double density);

}  // namespace meniscus
