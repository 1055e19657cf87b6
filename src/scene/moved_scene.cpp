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
  const auto moveWithKeyframes = [&](Vec3& position, auto& keyframes) {
    move(position);
    for (auto& keyframe : keyframes) move(keyframe.position);
  };
  for (Drain& drain : scene.drains) moveWithKeyframes(drain.shape.position, drain.keyframes);
  for (Force& force : scene.forces) moveWithKeyframes(force.shape.position, force.keyframes);
  for (Light& light : scene.lights) moveWithKeyframes(light.position, light.keyframes);
  for (Solid& solid : scene.solids) {
    if (solid.parent.empty()) moveWithKeyframes(solid.shape.position, solid.keyframes);
  }
  for (Emitter& emitter : scene.emitters) {
    if (emitter.parent.empty()) moveWithKeyframes(emitter.position, emitter.keyframes);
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
