#include "view/framing.h"

namespace meniscus {
namespace {

/// Where a moving solid is now must not matter, or the camera would depend on which frame came first.
float highestReach(const Setup& setup, uint index) {
  const Solid& solid = setup.scene().solids[index];
  if (solid.keyframes.empty() && !solid.density) return setup.solids().bounds(index).high.y;
  return setup.boundsOfPath(index).high.y;
}

}  // namespace

Bounds subjectOf(const Setup& setup) {
  const vec3 extent = setup.container().extent;
  float top = 0.3f * extent.y;
  for (uint fill = 0; fill < setup.scene().fills.size(); ++fill)
    top = max(top, setup.fills().bounds(fill).high.y);
  for (uint solid = 0; solid < setup.scene().solids.size(); ++solid) {
    if (setup.scene().solids[solid].shape.kind != ShapeKind::plane)
      top = max(top, highestReach(setup, solid));
  }
  for (const Emitter& emitter : setup.scene().emitters)
    top = max(top, setup.boundsOfPath(emitter.position, emitter.keyframes).high.y);
  return {vec3(0), {extent.x, min(1.8f * top, extent.y), extent.z}};
}

}  // namespace meniscus
