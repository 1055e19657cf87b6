#include "scene/moved_scene.h"

namespace meniscus {

namespace {

struct Mover {
  void operator()(Vec3& point) const { point = movedBy(point, shift); }
  void operator()(std::optional<Vec3>& point) const {
    if (point) (*this)(*point);
  }

  glm::dvec3 shift;
};

}  // namespace

Camera movedBy(Camera camera, glm::dvec3 shift) {
  const Mover move{shift};
  move(camera.position);
  move(camera.target);
  for (CameraKeyframe& keyframe : camera.keyframes) {
    move(keyframe.position);
    move(keyframe.target);
  }
  return camera;
}

Scene movedBy(Scene scene, glm::dvec3 shift) {
  const Mover move{shift};
  move(scene.domain.origin);
  move(scene.domain.pivot);
  for (Keyframe& keyframe : scene.domain.keyframes) move(keyframe.position);
  if (scene.sea) {
    scene.sea->level += shift.y;
    for (double& level : scene.sea->levels) level += shift.y;
  }
  for (Fill& fill : scene.fills) move(fill.shape.position);
  for (Drain& drain : scene.drains) move(drain.shape.position);
  for (Force& force : scene.forces) move(force.shape.position);
  for (Light& light : scene.lights) move(light.position);
  for (Solid& solid : scene.solids) {
    move(solid.shape.position);
    for (Keyframe& keyframe : solid.keyframes) move(keyframe.position);
  }
  for (Emitter& emitter : scene.emitters) {
    move(emitter.position);
    for (EmitterKeyframe& keyframe : emitter.keyframes) move(keyframe.position);
  }
  for (Joint& joint : scene.joints) {
    if (joint.other.empty()) move(joint.anchor);
  }
  for (Probe& probe : scene.probes) {
    if (probe.parent.empty()) move(probe.shape.position);
  }
  scene.camera = movedBy(scene.camera, shift);
  return scene;
}

}  // namespace meniscus
