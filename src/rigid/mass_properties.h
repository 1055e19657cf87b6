#pragma once

#include <glm/glm.hpp>

#include "meniscus/scene.h"

namespace meniscus {

/// In the shape's own frame. Lengths are in cells.
struct MassProperties {
  bool operator==(const MassProperties&) const = default;

  double mass = 0;
  glm::dvec3 centre{0};
  glm::dmat3 inertia{0};  ///< About the centre.
};

/// Exact for primitives and for a mesh that is one closed surface. Other meshes are sampled, so that
/// overlapping parts count once.
/// `density` is the mass of a cubic cell. Throws InputError for a shape with no finite volume.
MassProperties massPropertiesOf(const Shape& shape, double cell, double density);

/// Of a free body, with what its keys say. `even` is its shape's at a density of 1; the unit of mass is a
/// cell of liquid.
MassProperties massPropertiesOf(const Solid& solid, const MassProperties& even, double cell,
                                double liquidDensity);

}  // namespace meniscus
