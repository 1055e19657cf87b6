#include "view/scene_motion.h"

namespace meniscus {

SceneMotion::SceneMotion(WorldState& world)
    : world_(&world), liquid_(*world.device, world.simulation.solver.particles()) {}

Velocities SceneMotion::measure() {
  liquid_.update();
  world_->device->replace(storedSolids_, world_->compiled.bodies().presentMotions());
  return {liquid_.cellVelocities(), storedSolids_};
}

SceneMotion::Excursion::~Excursion() {
  try {
    bodies_->putShapesBack();
  } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): the lost device's next use says so
  }
}

}  // namespace meniscus
