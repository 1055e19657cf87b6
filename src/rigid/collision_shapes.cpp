#include "rigid/collision_shapes.h"

#include "rigid/bullet_vectors.h"
#include "rigid/convex_parts.h"

namespace meniscus {
namespace {

constexpr double meshMargin = 0.05;  // Meshes are this much thicker on each side.

void usePrincipalAxes(Collider& collider, const MassProperties& mass) {
  btMatrix3x3 inertia(toBullet(mass.inertia[0]), toBullet(mass.inertia[1]), toBullet(mass.inertia[2]));
  inertia.diagonalize(collider.shapeFromBody.getBasis(), 1e-12, 50);
  collider.shapeFromBody.setOrigin(toBullet(mass.centre));
  collider.mass = mass.mass;
  collider.moments = {inertia[0][0], inertia[1][1], inertia[2][2]};
}

/// Gathers the shapes so far, which are measured from `origin` in the solid's frame.
void combineShapes(Collider& collider, glm::dvec3 origin) {
  auto whole = std::make_unique<btCompoundShape>();
  for (const auto& part : collider.shapes)
    whole->addChildShape(collider.shapeFromBody.inverse() * toBullet(Pose{origin}), part.get());
  collider.shapes.push_back(std::move(whole));
}

}  // namespace

void ColliderFactory::addFixedMesh(Collider& collider, const Shape& shape) const {
  const RepairedMesh mesh = meshOf(shape, cell_);
  setTriangles(collider, mesh.trianglesWhere([](const Face&) { return true; }), mesh.anchor);
}

void setTriangles(Collider& collider, std::span<const Triangle> triangles, glm::dvec3 anchor) {
  const auto inShape = [&](glm::dvec3 vertex) { return toBullet(anchor + vertex); };
  collider.shapes.clear();
  collider.triangles = std::make_unique<btTriangleMesh>();
  for (const auto& [a, b, c] : triangles) collider.triangles->addTriangle(inShape(a), inShape(b), inShape(c));
  collider.shapes.push_back(std::make_unique<btBvhTriangleMeshShape>(collider.triangles.get(), false));
  collider.shapes.back()->setMargin(meshMargin);
  if (collider.body) collider.body->setCollisionShape(collider.shapes.back().get());
}

void ColliderFactory::addConvexParts(Collider& collider, const Shape& shape) {
  const auto decompose = [&] {
    return convexPartsOf(
        meshOf(shape, cell_, ShapeRole::freeBody).trianglesWhere([](const Face&) { return true; }));
  };
  for (const std::vector<vec3>& corners : convexParts_.get(shape, decompose)) {
    auto hull = std::make_unique<btConvexHullShape>();
    for (const vec3 corner : corners) hull->addPoint(toBullet(corner), false);
    hull->setMargin(meshMargin);
    hull->recalcLocalAabb();
    collider.shapes.push_back(std::move(hull));
  }
  combineShapes(collider, anchorOf(shape, cell_) / cell_);
}

void ColliderFactory::addPrimitive(Collider& collider, const Shape& shape) const {
  const double radius = shape.radius / cell_;
  const double height = shape.height / cell_;
  std::unique_ptr<btCollisionShape>& made = collider.shapes.emplace_back();
  if (shape.kind == ShapeKind::box) {
    made = std::make_unique<btBoxShape>(toBullet(toVector(shape.size) / (2 * cell_)));
  } else if (shape.kind == ShapeKind::sphere) {
    made = std::make_unique<btSphereShape>(radius);
  } else if (shape.kind == ShapeKind::cylinder) {
    made = std::make_unique<btCylinderShape>(btVector3(radius, height / 2, radius));
  } else if (shape.kind == ShapeKind::capsule) {
    made = std::make_unique<btCapsuleShape>(radius, height);
  } else {
    made = std::make_unique<btBoxShape>(btVector3(far_, far_, far_));
    collider.shapeFromBody.setOrigin({0, -far_, 0});
    return;
  }
  if (!collider.shapeFromBody.getOrigin().isZero()) combineShapes(collider, glm::dvec3(0));
}

Collider ColliderFactory::solid(const Shape& shape, const ColliderRecipe& recipe) {
  const std::optional<MassProperties>& mass = recipe.mass;
  Collider collider{recipe};
  if (mass) usePrincipalAxes(collider, *mass);
  if (!recipe.touches) {
    collider.shapes.push_back(std::make_unique<btEmptyShape>());
  } else if (!isMeshed(shape)) {
    addPrimitive(collider, shape);
  } else if (mass) {
    addConvexParts(collider, shape);
  } else {
    addFixedMesh(collider, shape);
  }
  collider.body =
      std::make_unique<btRigidBody>(collider.mass, nullptr, collider.shapes.back().get(), collider.moments);

  btRigidBody& body = *collider.body;
  body.setFriction(recipe.friction);
  body.setRestitution(recipe.restitution);
  body.setFlags(0);  // The gyroscopic term is added apart, so that it is not mistaken for a contact.
  // Slowing a body just before it touches would eat into its rebound.
  if (recipe.restitution > 0) body.setContactProcessingThreshold(0);
  if (!mass && recipe.moves) body.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
  if (recipe.moves) body.setActivationState(DISABLE_DEACTIVATION);
  std::array factors{btVector3(1, 1, 1), btVector3(1, 1, 1)};
  for (const Freedom lock : recipe.locks) factors[int(lock) / 3][int(lock) % 3] = 0;
  body.setLinearFactor(factors[0]);
  body.setAngularFactor(factors[1]);
  return collider;
}

Collider ColliderFactory::wall(int side) const {
  const int axis = side / 2;
  glm::dvec3 centre = extent_ / 2.0;
  centre[axis] = side % 2 == 0 ? -far_ : extent_[axis] + far_;

  Collider wall;
  wall.shapes.push_back(std::make_unique<btBoxShape>(btVector3(far_, far_, far_)));
  wall.body = std::make_unique<btRigidBody>(0, nullptr, wall.shapes.back().get());
  wall.body->getWorldTransform().setOrigin(toBullet(low_ + centre));
  wall.body->setUserIndex(wallMark);
  return wall;
}

}  // namespace meniscus
