#include "rigid/collisions.h"

#include <algorithm>
#include <utility>

#include "rigid/bullet_vectors.h"
#include "rigid/collision_shapes.h"
#include "rigid/joint_constraints.h"
#include "scene/sea_checks.h"

namespace meniscus {
namespace {

bool stopsBodies(const Scene& scene, Side side) {
  if (std::ranges::count(scene.domain.open, side) > 0) return false;
  if (!scene.sea) return true;
  if (side == Side::minusY)
    return depthOfSea(scene) < scene.sea->level - scene.domain.origin.y + scene.domain.cell;
  return !isSeaOnSide(scene, side);
}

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
void recall(std::span<const BodyContact> contacts, btPersistentManifold& manifold) {
  const btTransform& first = manifold.getBody0()->getWorldTransform();
  const btTransform& second = manifold.getBody1()->getWorldTransform();
  for (const BodyContact& contact : contacts) {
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
    std::map<std::pair<int, int>, std::vector<BodyContact>> earlier;
    for (const BodyContact& contact : std::exchange(contacts, {}))
      earlier[{contact.pair.x, contact.pair.y}].push_back(contact);
    for (int i = 0; i < getDispatcher()->getNumManifolds(); ++i) {
      btPersistentManifold& manifold = *getDispatcher()->getManifoldByIndexInternal(i);
      // Bodies of several parts have several manifolds, of which one takes their earlier contacts.
      const auto ofPair = earlier.extract({pairOf(manifold).x, pairOf(manifold).y});
      if (ofPair) recall(ofPair.mapped(), manifold);
      combineSurfaces(manifold);
      remember(manifold);
    }
    btDiscreteDynamicsWorld::solveConstraints(settings);
  }

  void remember(const btPersistentManifold& manifold) {
    for (int i = 0; i < manifold.getNumContacts(); ++i) {
      const btManifoldPoint& point = manifold.getContactPoint(i);
      contacts.push_back({pairOf(manifold), fromBullet(point.m_localPointA), fromBullet(point.m_localPointB),
                          fromBullet(point.m_normalWorldOnB)});
    }
  }
};

/// Bullet's default pools take 7 MB; they overflow into the heap.
btDefaultCollisionConstructionInfo smallPools() {
  btDefaultCollisionConstructionInfo pools;
  pools.m_defaultMaxPersistentManifoldPoolSize = pools.m_defaultMaxCollisionAlgorithmPoolSize = 128;
  return pools;
}

struct Engine {
  Engine(const std::vector<Collider>& colliders, std::span<const CompiledJoint> joints) {
    world.setGravity({0, 0, 0});
    btContactSolverInfo& settings = world.getSolverInfo();
    settings.m_numIterations = 30;
    settings.m_splitImpulsePenetrationThreshold = 0;  // Undoing an overlap must add no speed.
    settings.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
    settings.m_solverMode &= ~SOLVER_USE_WARMSTARTING;  // A step's forces all arrive in its first part.
    for (const Collider& collider : colliders) world.addRigidBody(collider.body.get());
    for (const CompiledJoint& joint : joints) {
      const Collider& solid = colliders[joint.solid];
      const btTransform otherFrame =
          joint.other ? colliders[*joint.other].shapeFromBody : btTransform::getIdentity();
      auto constraint = constraintOf(joint, *solid.body, joint.other ? *colliders[*joint.other].body : ground,
                                     solid.shapeFromBody.inverse() * toBullet(joint.onSolid),
                                     otherFrame.inverse() * toBullet(joint.onOther));
      if (!constraint) continue;
      // A flap's edge may well lie in what it is hinged to.
      world.addConstraint(constraint.get(), joint.hasAxis());
      constraints.push_back(std::move(constraint));
    }
  }
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() {
    for (const auto& constraint : constraints) world.removeConstraint(constraint.get());
  }

  btRigidBody ground{0, nullptr, nullptr};
  std::vector<std::unique_ptr<btTypedConstraint>> constraints;

  btDefaultCollisionConfiguration configuration{smallPools()};
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  BulletWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

}  // namespace

struct Collisions::State {
  ColliderFactory factory;
  std::vector<Collider> colliders;  ///< The solids, then the walls. They must outlive the engine.
  std::vector<CompiledJoint> joints;
  std::optional<Engine> engine;
};

Collisions::Collisions(const Scene& scene)
    : state_(new State{{scene.domain.cell, toVector(scene.domain.origin) / scene.domain.cell,
                        toVector(scene.domain.size) / scene.domain.cell}}) {}

Collisions::~Collisions() = default;

void Collisions::assign(const Scene& scene, std::span<const std::optional<MassProperties>> masses,
                        std::vector<CompiledJoint> joints, const Origins& origins) {
  state_->engine.reset();
  state_->joints = std::move(joints);
  std::vector<Collider> earlier = std::exchange(state_->colliders, {});
  const bool anyCollides =
      std::ranges::any_of(scene.solids, [](const Solid& solid) { return isFree(solid) && !solid.hosted; });
  for (std::size_t index = 0; index < masses.size(); ++index) {
    const Solid& solid = scene.solids[index];
    const std::optional<unsigned> origin = earlier.empty() ? std::nullopt : originOf(origins, index);
    // A fixed mesh is dear to build, so it stays for the next free body.
    const bool isBuilt = origin && earlier[*origin].recipe.touches;
    const ColliderRecipe recipe{meshKeyOf(solid.shape),
                                masses[index],
                                (anyCollides || isBuilt) && !isProp(solid) && !solid.hosted,
                                isMoving(solid),
                                solid.friction,
                                solid.restitution,
                                solid.locks};
    state_->colliders.push_back(origin && earlier[*origin].recipe == recipe
                                    ? std::move(earlier[*origin])
                                    : state_->factory.solid(solid.shape, recipe));
  }
  for (int side = 0; side < 6; ++side) {
    if (stopsBodies(scene, Side(side))) state_->colliders.push_back(state_->factory.wall(side));
  }
}

Pose Collisions::pose(unsigned solid) const {
  const Collider& collider = state_->colliders[solid];
  const btTransform worldFromShape = collider.body->getWorldTransform() * collider.shapeFromBody.inverse();
  const btQuaternion turn = worldFromShape.getRotation();
  return {fromBullet(worldFromShape.getOrigin()), {turn.w(), turn.x(), turn.y(), turn.z()}};
}

void Collisions::setPose(unsigned solid, const Pose& pose) {
  const Collider& collider = state_->colliders[solid];
  collider.body->setCenterOfMassTransform(toBullet(pose) * collider.shapeFromBody);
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
  body.setAngularVelocity(toBullet(twist.spin) * body.getAngularFactor());
  btVector3 velocity = toBullet(twist.velocity) * body.getLinearFactor();
  if (body.isKinematicObject()) {
    const btVector3 arm = body.getWorldTransform().getOrigin() - toBullet(pose(solid).position);
    velocity += body.getAngularVelocity().cross(arm);
  }
  body.setLinearVelocity(velocity);
}

void Collisions::setTriangles(unsigned solid, std::span<const Triangle> triangles, glm::dvec3 anchor) {
  if (!state_->colliders[solid].recipe.touches) return;
  state_->engine.reset();
  meniscus::setTriangles(state_->colliders[solid], triangles, anchor);
}

void Collisions::scaleInertia(unsigned solid, double ofMass, double ofMoments) {
  const Collider& collider = state_->colliders[solid];
  collider.body->setMassProps(ofMass * collider.mass, ofMoments * collider.moments);
  collider.body->updateInertiaTensor();
}

void Collisions::restart(std::vector<BodyContact> contacts) {
  state_->engine.emplace(state_->colliders, state_->joints).world.contacts = std::move(contacts);
}

const std::vector<BodyContact>& Collisions::contacts() const { return state_->engine->world.contacts; }

void Collisions::step(double duration, double slowestBounce, std::span<Twist> fromContacts) {
  for (unsigned solid = 0; solid < fromContacts.size(); ++solid) {
    btRigidBody& body = *state_->colliders[solid].body;
    if (body.getInvMass() > 0)
      body.setAngularVelocity(body.getAngularVelocity() +
                              body.computeGyroscopicImpulseImplicit_Body(duration) * body.getAngularFactor());
    fromContacts[solid] = fromContacts[solid] - twist(solid);
  }
  state_->engine->world.getSolverInfo().m_restitutionVelocityThreshold = slowestBounce;
  state_->engine->world.stepSimulation(duration, 0);
  for (unsigned solid = 0; solid < fromContacts.size(); ++solid)
    fromContacts[solid] = fromContacts[solid] + twist(solid);
}

}  // namespace meniscus
