#include "view/camera_rig.h"
#include "render/camera/aiming.h"
#include "scene/body_checks.h"
#include "scene/camera_checks.h"
#include "scene/moved_scene.h"
#include "scene/sea_checks.h"

namespace meniscus {
namespace {

/// Where a moving solid is now must not matter, or the camera would depend on which frame came first.
float highestReach(const CompiledScene& compiled, uint index) {
  const Solid& solid = compiled.scene().solids[index];
  if (!isMoving(solid)) return compiled.solids().bounds(index).high.y;
  if (isDeforming(solid.shape)) {
    const float height =
        std::ranges::max(solid.shape.mesh->vertices, {}, [](const auto& vertex) { return vertex[1]; })[1];
    return compiled.boundsOfPath(index).high.y +
           max(float(height * solid.shape.scale / compiled.cell()), 0.0f);
  }
  return compiled.boundsOfPath(index).high.y;
}

/// The floor, and room for a splash above the highest thing in the scene.
Bounds subjectOf(const CompiledScene& compiled) {
  const auto [low, high] = compiled.stage();
  float top = mix(low.y, high.y, 0.3f);
  for (uint fill = 0; fill < compiled.scene().fills.size(); ++fill)
    top = max(top, compiled.fills().bounds(fill).high.y);
  for (uint solid = 0; solid < compiled.scene().solids.size(); ++solid) {
    if (compiled.scene().solids[solid].shape.kind != ShapeKind::plane &&
        !compiled.scene().solids[solid].isAdded)
      top = max(top, highestReach(compiled, solid));
  }
  if (compiled.sea() != nullptr) top = max(top, float(compiled.sea()->state().level()));
  for (std::size_t emitter = 0; emitter < compiled.emitters().size(); ++emitter)
    top = max(top, compiled.pathOfEmitter(emitter).high.y);
  return {low, {high.x, min(mix(low.y, top, 1.8f), high.y), high.z}};
}

/// Low over the water, with the horizon in the picture.
Camera overTheSea(Camera camera, const CompiledScene& compiled) {
  const auto [low, high] = compiled.stage();
  const double side = compiled.cell() * max(high.x - low.x, high.z - low.z);
  const glm::dvec3 middle =
      compiled.cell() *
      glm::dvec3((low.x + high.x) / 2, compiled.sea()->state().level(), (low.z + high.z) / 2);
  camera.target = camera.target.value_or(toPublic(middle + side * glm::dvec3(0, 0.04, 0)));
  camera.position = toPublic(toVector(*camera.target) + side * glm::dvec3(-0.33, 0.19, 1));
  return camera;
}

}  // namespace

CameraRig::CameraRig(const CompiledScene& compiled)
    : compiled_(&compiled),
      camera_(compiled.givenScene().camera),
      zero_(compiled.zero()),
      subject_(subjectOf(compiled)),
      cell_(compiled.cell()) {}

void CameraRig::setCamera(const Camera& camera) {
  checkCamera(camera);
  if (!camera.follow.empty()) solidNamed("camera.follow", camera.follow, compiled_->scene());
  camera_ = camera;
}

Camera CameraRig::movedCameraAt(double time, double secondsAhead, ivec2 size) const {
  const Scene& scene = compiled_->scene();
  Camera moved = movedBy(camera_, -zero_);
  if (hasHorizon(scene) && !moved.position) moved = overTheSea(moved, *compiled_);
  moved = cameraAt(moved, time, size, subject_, cell_);
  const bool isPlaced = camera_.position || camera_.target || !camera_.keyframes.empty();
  const std::string& followed =
      camera_.follow.empty() && !isPlaced && scene.sea ? scene.sea->follow : camera_.follow;
  if (followed.empty()) return moved;
  const uint solid = solidNamed("camera.follow", followed, scene);
  const glm::dvec3 travel = cell_ * compiled_->travelOf(solid) +
                            secondsAhead * toVector(compiled_->bodies().reading(solid).velocity);
  return movedBy(completed(moved, size, subject_, cell_), {travel.x, 0, travel.z});
}

Camera CameraRig::poseAt(double time, ivec2 size) const {
  Camera pose = completed(movedCameraAt(time, 0, size), size, subject_, cell_);
  pose.shutter = camera_.shutter;
  return movedBy(pose, zero_);
}

Lens CameraRig::lensAt(double time, double secondsAhead, ivec2 size) const {
  return aimLens(movedCameraAt(time, secondsAhead, size), size, subject_, cell_);
}

}  // namespace meniscus
