#include "view/camera_rig.h"
#include "render/camera/aiming.h"
#include "scene/camera_checks.h"
#include "scene/moved_scene.h"

namespace meniscus {
namespace {

/// Where a moving solid is now must not matter, or the camera would depend on which frame came first.
float highestReach(const CompiledScene& compiled, uint index) {
  const Solid& solid = compiled.scene().solids[index];
  if (solid.keyframes.empty() && !isFree(solid)) return compiled.solids().bounds(index).high.y;
  return compiled.boundsOfPath(index).high.y;
}

/// The floor, and room for a splash above the highest thing in the scene.
Bounds subjectOf(const CompiledScene& compiled) {
  const auto [low, high] = compiled.stage();
  float top = mix(low.y, high.y, 0.3f);
  for (uint fill = 0; fill < compiled.scene().fills.size(); ++fill)
    top = max(top, compiled.fills().bounds(fill).high.y);
  for (uint solid = 0; solid < compiled.scene().solids.size(); ++solid) {
    if (compiled.scene().solids[solid].shape.kind != ShapeKind::plane)
      top = max(top, highestReach(compiled, solid));
  }
  for (const Emitter& emitter : compiled.scene().emitters)
    top = max(top, compiled.boundsOfPath(emitter.position, emitter.keyframes).high.y);
  return {low, {high.x, min(mix(low.y, top, 1.8f), high.y), high.z}};
}

}  // namespace

CameraRig::CameraRig(const CompiledScene& compiled)
    : camera_(compiled.givenScene().camera),
      zero_(compiled.zero()),
      subject_(subjectOf(compiled)),
      cell_(compiled.cell()) {}

void CameraRig::setCamera(const Camera& camera) {
  checkCamera(camera);
  camera_ = camera;
}

Camera CameraRig::poseAt(double time, ivec2 size) const {
  Camera pose =
      completed(cameraAt(movedBy(camera_, -zero_), time, size, subject_, cell_), size, subject_, cell_);
  pose.shutter = camera_.shutter;
  return movedBy(pose, zero_);
}

Lens CameraRig::lensAt(double time, ivec2 size) const {
  return aimLens(cameraAt(movedBy(camera_, -zero_), time, size, subject_, cell_), size, subject_, cell_);
}

}  // namespace meniscus
