#include "world/scene_motion.h"

#include <glm/gtc/quaternion.hpp>

namespace meniscus {
namespace {

bool isAtRest(const SolidMotion& motion) { return motion.velocity == vec3(0) && motion.spin == vec3(0); }

mat3 turnBy(vec3 radians) {
  const float angle = length(radians);
  return angle > 0 ? mat3_cast(glm::angleAxis(angle, radians / angle)) : mat3(1);
}

}  // namespace

SceneMotion::SceneMotion(WorldState& world)
    : world_(&world),
      liquid_(*world.device, world.simulation.solver.particles(), world.setup.container().extent),
      storedSolids_(world.device->allocate<SolidMotion>(world.setup.scene().solids.size())) {}

Velocities SceneMotion::measure() {
  constexpr double instant = 1e-6;
  liquid_.update();
  solids_ = world_->setup.bodies().predict(world_->simulation.time, instant, 0);
  world_->device->upload(storedSolids_.from(0), solids_);
  return {liquid_.parcels(), storedSolids_};
}

// A Setup lends its solids only to be read, since a lasting change would part them from their bodies.
SceneMotion::Excursion::Excursion(SceneMotion& motion)
    : motions_(&motion.solids_),
      solids_(&const_cast<ShapeSet&>(motion.world_->setup.solids())),
      poses_(solids_->poses()) {}

void SceneMotion::Excursion::moveSolids(float seconds) {
  for (uint solid = 0; solid < poses_.size(); ++solid) {
    const SolidMotion& motion = (*motions_)[solid];
    if (isAtRest(motion)) continue;
    const mat3 turn = turnBy(seconds * motion.spin);
    solids_->setPose(
        solid, motion.centre + seconds * motion.velocity + turn * (poses_[solid].position - motion.centre),
        turn * poses_[solid].worldFromShape);
  }
}

SceneMotion::Excursion::~Excursion() {
  try {
    for (uint solid = 0; solid < poses_.size(); ++solid) {
      if (!isAtRest((*motions_)[solid]))
        solids_->setPose(solid, poses_[solid].position, poses_[solid].worldFromShape);
    }
  } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): the lost device's next use says so
  }
}

}  // namespace meniscus
