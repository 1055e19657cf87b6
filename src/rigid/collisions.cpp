#include "rigid/collisions.h"

#include <BulletCollision/Gimpact/btGImpactCollisionAlgorithm.h>
#include <BulletCollision/Gimpact/btGImpactShape.h>
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <utility>

#include "core/vectors.h"
#include "geometry/mesh/shape_mesh.h"

namespace meniscus {
namespace {

constexpr double meshMargin = 0.05;  // Triangles are this much thicker on each side.
constexpr int wallMark = 1;

btVector3 toBullet(glm::dvec3 v) { return {v.x, v.y, v.z}; }
glm::dvec3 fromBullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

/// Bullet multiplies two surfaces' coefficients, which would make like surfaces unlike themselves.
void combineSurfaces(btPersistentManifold& contacts) {
  const btCollisionObject* a = contacts.getBody0();
  const btCollisionObject* b = contacts.getBody1();
  if (a->getUserIndex() == wallMark) a = b;
  if (b->getUserIndex() == wallMark) b = a;
  for (int i = 0; i < contacts.getNumContacts(); ++i) {
    contacts.getContactPoint(i).m_combinedFriction = std::sqrt(a->getFriction() * b->getFriction());
    contacts.getContactPoint(i).m_combinedRestitution = std::max(a->getRestitution(), b->getRestitution());
  }
}

glm::ivec2 pairOf(const btPersistentManifold& manifold) {
  return {manifold.getBody0()->getWorldArrayIndex(), manifold.getBody1()->getWorldArrayIndex()};
}

/// Adds the earlier contacts that still hold and were not found again.
void recall(const std::vector<BodyContact>& contacts, btPersistentManifold& manifold) {
  const btTransform& first = manifold.getBody0()->getWorldTransform();
  const btTransform& second = manifold.getBody1()->getWorldTransform();
  for (const BodyContact& contact : contacts) {
    if (contact.pair != pairOf(manifold)) continue;
    btManifoldPoint point(toBullet(contact.onFirst), toBullet(contact.onSecond), toBullet(contact.normal), 0);
    point.setDistance((first(point.m_localPointA) - second(point.m_localPointB)).dot(point.m_normalWorldOnB));
    if (manifold.validContactDistance(point) && manifold.getCacheEntry(point) < 0)
      manifold.addManifoldPoint(point);
  }
  manifold.refreshContactPoints(first, second);
}

class BulletWorld : public btDiscreteDynamicsWorld {
 public:
  using btDiscreteDynamicsWorld::btDiscreteDynamicsWorld;

  std::vector<BodyContact> contacts;  ///< Of the last step.

 private:
  void saveKinematicState(btScalar /*duration*/) override {}  // Keyframed solids are told their velocities.

  void solveConstraints(btContactSolverInfo& settings) override {
    const std::vector<BodyContact> earlier = std::exchange(contacts, {});
    for (int i = 0; i < getDispatcher()->getNumManifolds(); ++i) {
      btPersistentManifold& manifold = *getDispatcher()->getManifoldByIndexInternal(i);
      recall(earlier, manifold);
      combineSurfaces(manifold);
      remember(manifold);
    }
    btDiscreteDynamicsWorld::solveConstraints(settings);
  }

  void remember(const btPersistentManifold& manifold) {
    // Two meshes have no manifold once they part, so there would be nowhere to recall their contacts to.
    if (manifold.getBody0()->getCollisionShape()->isConcave() &&
        manifold.getBody1()->getCollisionShape()->isConcave())
      return;
    for (int i = 0; i < manifold.getNumContacts(); ++i) {
      const btManifoldPoint& point = manifold.getContactPoint(i);
      contacts.push_back({pairOf(manifold), fromBullet(point.m_localPointA), fromBullet(point.m_localPointB),
                          fromBullet(point.m_normalWorldOnB)});
    }
  }
};

struct Collider {
  void setMesh(const RepairedMesh& mesh, bool free) {
    const btTransform bodyFromShape = shapeFromBody.inverse();
    const auto inBody = [&](glm::dvec3 vertex) { return bodyFromShape(toBullet(mesh.anchor + vertex)); };
    triangles = std::make_unique<btTriangleMesh>();
    for (const Face& face : mesh.faces) {
      const auto [a, b, c] = mesh.triangle(face);
      triangles->addTriangle(inBody(a), inBody(b), inBody(c));
    }
    if (free) {
      auto moving = std::make_unique<btGImpactMeshShape>(triangles.get());
      moving->setMargin(meshMargin);
      moving->updateBound();
      shape = std::move(moving);
    } else {
      shape = std::make_unique<btBvhTriangleMeshShape>(triangles.get(), false);
      shape->setMargin(meshMargin);
    }
  }

  /// A plane becomes a box that stretches `far` each way, because boxes touch at several points at once.
  void setShape(const Shape& source, double cell, double far, bool free) {
    const double radius = source.radius / cell;
    const double height = source.height / cell;
    if (isMeshed(source)) {
      setMesh(meshOf(source, cell), free);
    } else if (source.kind == ShapeKind::box) {
      shape = std::make_unique<btBoxShape>(toBullet(toVector(source.size) / (2 * cell)));
    } else if (source.kind == ShapeKind::sphere) {
      shape = std::make_unique<btSphereShape>(radius);
    } else if (source.kind == ShapeKind::cylinder) {
      shape = std::make_unique<btCylinderShape>(btVector3(radius, height / 2, radius));
    } else if (source.kind == ShapeKind::capsule) {
      shape = std::make_unique<btCapsuleShape>(radius, height);
    } else {
      shape = std::make_unique<btBoxShape>(btVector3(far, far, far));
      shapeFromBody.setOrigin({0, -far, 0});
    }
  }

  /// Returns the moments of inertia about those axes.
  btVector3 usePrincipalAxes(const MassProperties& mass) {
    btMatrix3x3 inertia(toBullet(mass.inertia[0]), toBullet(mass.inertia[1]), toBullet(mass.inertia[2]));
    inertia.diagonalize(shapeFromBody.getBasis(), 1e-12, 50);
    shapeFromBody.setOrigin(toBullet(mass.centre));
    return {inertia[0][0], inertia[1][1], inertia[2][2]};
  }

  btTransform shapeFromBody = btTransform::getIdentity();
  std::unique_ptr<btTriangleMesh> triangles;
  std::unique_ptr<btCollisionShape> shape;
  std::unique_ptr<btRigidBody> body;
};

Collider colliderOf(const Solid& solid, const std::optional<MassProperties>& mass, double cell, double far) {
  Collider collider;
  const btVector3 inertia = mass ? collider.usePrincipalAxes(*mass) : btVector3(0, 0, 0);
  collider.setShape(solid.shape, cell, far, mass.has_value());
  collider.body =
      std::make_unique<btRigidBody>(mass ? mass->mass : 0, nullptr, collider.shape.get(), inertia);

  btRigidBody& body = *collider.body;
  body.setFriction(solid.friction);
  body.setRestitution(solid.restitution);
  body.setFlags(0);  // The gyroscopic term is added apart, so that it is not mistaken for a contact.
  // Slowing a body just before it touches would eat into its rebound.
  if (solid.restitution > 0) body.setContactProcessingThreshold(0);
  if (!solid.keyframes.empty()) body.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
  if (mass || !solid.keyframes.empty()) body.setActivationState(DISABLE_DEACTIVATION);
  return collider;
}

Collider wallOf(int side, glm::dvec3 extent, double far) {
  const int axis = side / 2;
  glm::dvec3 centre = extent / 2.0;
  centre[axis] = side % 2 == 0 ? -far : extent[axis] + far;

  Collider wall;
  wall.shape = std::make_unique<btBoxShape>(btVector3(far, far, far));
  wall.body = std::make_unique<btRigidBody>(0, nullptr, wall.shape.get());
  wall.body->getWorldTransform().setOrigin(toBullet(centre));
  wall.body->setUserIndex(wallMark);
  return wall;
}

/// Bullet's default pools take 7 MB; they overflow into the heap.
btDefaultCollisionConstructionInfo smallPools() {
  btDefaultCollisionConstructionInfo pools;
  pools.m_defaultMaxPersistentManifoldPoolSize = pools.m_defaultMaxCollisionAlgorithmPoolSize = 128;
  return pools;
}

struct Engine {
  explicit Engine(const std::vector<Collider>& colliders) {
    btGImpactCollisionAlgorithm::registerAlgorithm(&dispatcher);
    world.setGravity({0, 0, 0});
    btContactSolverInfo& settings = world.getSolverInfo();
    settings.m_numIterations = 30;
    settings.m_splitImpulsePenetrationThreshold = 0;  // Undoing an overlap must add no speed.
    settings.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
    settings.m_solverMode &= ~SOLVER_USE_WARMSTARTING;  // A step's forces all arrive in its first part.
    for (const Collider& collider : colliders) world.addRigidBody(collider.body.get());
  }

  btDefaultCollisionConfiguration configuration{smallPools()};
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  BulletWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

}  // namespace

struct Collisions::State {
  std::vector<Collider> colliders;  ///< The solids, then the walls. They must outlive the engine.
  std::optional<Engine> engine;
};

Collisions::Collisions(const Scene& scene, std::span<const std::optional<MassProperties>> masses)
    : state_(std::make_unique<State>()) {
  const Domain& domain = scene.domain;
  const glm::dvec3 extent = toVector(domain.size) / domain.cell;
  const double far = 8 * length(extent);
  for (std::size_t solid = 0; solid < masses.size(); ++solid)
    state_->colliders.push_back(colliderOf(scene.solids[solid], masses[solid], domain.cell, far));
  for (int side = 0; side < 6; ++side) {
    if (std::ranges::count(domain.open, Side(side)) == 0)
      state_->colliders.push_back(wallOf(side, extent, far));
  }
}

Collisions::~Collisions() = default;

Pose Collisions::pose(unsigned solid) const {
  const Collider& collider = state_->colliders[solid];
  const btTransform worldFromShape = collider.body->getWorldTransform() * collider.shapeFromBody.inverse();
  const btQuaternion turn = worldFromShape.getRotation();
  return {fromBullet(worldFromShape.getOrigin()), {turn.w(), turn.x(), turn.y(), turn.z()}};
}

void Collisions::setPose(unsigned solid, const Pose& pose) {
  const Collider& collider = state_->colliders[solid];
  const glm::dquat& turn = pose.worldFromShape;
  const btTransform worldFromShape(btQuaternion(turn.x, turn.y, turn.z, turn.w), toBullet(pose.position));
  collider.body->setCenterOfMassTransform(worldFromShape * collider.shapeFromBody);
}

glm::dmat4x3 Collisions::frame(unsigned solid) const {
  const btTransform& transform = state_->colliders[solid].body->getWorldTransform();
  const btMatrix3x3 axes = transform.getBasis().transpose();
  return {fromBullet(axes[0]), fromBullet(axes[1]), fromBullet(axes[2]), fromBullet(transform.getOrigin())};
}

void Collisions::setFrame(unsigned solid, const glm::dmat4x3& frame) {
  const btMatrix3x3 axes(toBullet(frame[0]), toBullet(frame[1]), toBullet(frame[2]));
  state_->colliders[solid].body->setCenterOfMassTransform(btTransform(axes.transpose(), toBullet(frame[3])));
}

Twist Collisions::twist(unsigned solid) const {
  const btRigidBody& body = *state_->colliders[solid].body;
  return {fromBullet(body.getLinearVelocity()), fromBullet(body.getAngularVelocity())};
}

void Collisions::setTwist(unsigned solid, const Twist& twist) {
  const Collider& collider = state_->colliders[solid];
  btRigidBody& body = *collider.body;
  body.setAngularVelocity(toBullet(twist.spin));
  btVector3 velocity = toBullet(twist.velocity);
  if (body.isKinematicObject()) {
    const btVector3 arm = body.getWorldTransform().getOrigin() - toBullet(pose(solid).position);
    velocity += body.getAngularVelocity().cross(arm);
  }
  body.setLinearVelocity(velocity);
}

void Collisions::restart(std::vector<BodyContact> contacts) {
  state_->engine.emplace(state_->colliders).world.contacts = std::move(contacts);
}

const std::vector<BodyContact>& Collisions::contacts() const { return state_->engine->world.contacts; }

void Collisions::step(double duration, double slowestBounce, std::span<Twist> fromContacts) {
  for (unsigned solid = 0; solid < fromContacts.size(); ++solid) {
    btRigidBody& body = *state_->colliders[solid].body;
    if (body.getInvMass() > 0)
      body.setAngularVelocity(body.getAngularVelocity() +
                              body.computeGyroscopicImpulseImplicit_Body(duration));
    fromContacts[solid] = fromContacts[solid] - twist(solid);
  }
  state_->engine->world.getSolverInfo().m_restitutionVelocityThreshold = slowestBounce;
  state_->engine->world.stepSimulation(duration, 0);
  for (unsigned solid = 0; solid < fromContacts.size(); ++solid)
    fromContacts[solid] = fromContacts[solid] + twist(solid);
}

}  // namespace meniscus
