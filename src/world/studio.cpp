#include "world/studio.h"

#include "film/aiming.h"

namespace meniscus {
namespace {

uint boundedSolids(const Scene& scene) {
  return std::ranges::count_if(scene.solids,
                               [](const Solid& solid) { return solid.shape.kind != ShapeKind::plane; });
}

/// Where a moving solid is now must not matter, or the camera would depend on which frame came first.
float highestReach(const Setup& setup, uint index) {
  const Solid& solid = setup.scene().solids[index];
  if (solid.keyframes.empty() && !solid.density) return setup.solids().bounds(index).high.y;
  float top = setup.inCells(solid.shape.position).y;
  for (const Keyframe& keyframe : solid.keyframes)
    top = max(top, setup.inCells(keyframe.position.value_or(Vec3{})).y);
  return top;
}

/// The floor, and room for a splash above the highest thing in the scene.
Bounds subjectOf(const Setup& setup) {
  const vec3 extent = setup.container().extent;
  float top = 0.3f * extent.y;
  for (uint fill = 0; fill < setup.scene().fills.size(); ++fill)
    top = max(top, setup.fills().bounds(fill).high.y);
  for (uint solid = 0; solid < boundedSolids(setup.scene()); ++solid)
    top = max(top, highestReach(setup, solid));
  for (const Emitter& emitter : setup.scene().emitters) top = max(top, setup.inCells(emitter.position).y);
  return {vec3(0), {extent.x, min(1.8f * top, extent.y), extent.z}};
}

}  // namespace

Studio::Studio(Device& device, const Setup& setup)
    : setup_(&setup),
      lens_(aimLens(setup.scene().camera, {setup.scene().render.size[0], setup.scene().render.size[1]},
                    subjectOf(setup), setup.cell())),
      tracer_(device, setup.scene(), setup.solids()),
      renderer_(device, lens_.size) {}

Image Studio::picture(const Moment& moment) {
  tracer_.update(moment);
  renderer_.expose(tracer_, lens_, setup_->scene().render.samples);
  return renderer_.develop();
}

}  // namespace meniscus
