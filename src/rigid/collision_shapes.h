// Solids and the domain's walls as Bullet's bodies. Lengths are in cells.
#pragma once

#include <btBulletDynamicsCommon.h>

#include <memory>
#include <optional>
#include <span>

#include "geometry/mesh/shape_memo.h"
#include "geometry/mesh/shape_mesh.h"
#include "rigid/mass_properties.h"

namespace meniscus {

/// The user index of a wall.
constexpr int wallMark = 1;

/// All that a solid's Collider is made from.
struct ColliderRecipe {
  bool operator==(const ColliderRecipe&) const = default;

  MeshKey shape;
  std::optional<MassProperties> mass;
  bool touches = false;
  bool moves = false;
  double friction = 0;
  double restitution = 0;
  std::vector<Freedom> locks;
};

struct Collider {
  ColliderRecipe recipe;
  /// A free body's frame is its principal axes at its centre of mass.
  btTransform shapeFromBody = btTransform::getIdentity();
  double mass = 0;
  btVector3 moments{0, 0, 0};
  std::unique_ptr<btTriangleMesh> triangles;
  std::vector<std::unique_ptr<btCollisionShape>>
      shapes;  ///< The last is the body's, and may be made of the others.
  std::unique_ptr<btRigidBody> body;
};

/// Of a mesh that is not free, measured from `anchor`. It must not be in a world.
void setTriangles(Collider& collider, std::span<const Triangle> triangles, glm::dvec3 anchor);

class ColliderFactory {
 public:
  /// Planes and walls become boxes far larger than the domain, because boxes touch at several points at once.
  /// The domain is in cells.
  ColliderFactory(double cell, glm::dvec3 low, glm::dvec3 extent)
      : cell_(cell), low_(low), extent_(extent), far_(8 * length(extent)) {}

  Collider solid(const Shape& shape, const ColliderRecipe& recipe);
  Collider wall(int side) const;

 private:
  void addFixedMesh(Collider& collider, const Shape& shape) const;
  void addConvexParts(Collider& collider, const Shape& shape);
  void addPrimitive(Collider& collider, const Shape& shape) const;

  double cell_;
  glm::dvec3 low_;
  glm::dvec3 extent_;
  double far_;
  ShapeMemo<std::vector<std::vector<vec3>>> convexParts_;
};

}  // namespace meniscus
