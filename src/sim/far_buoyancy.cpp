#include "sim/far_buoyancy.h"

namespace meniscus {
namespace {

using glm::dvec3;

/// Hydrostatic pressure under the plane that touches the sea at the body.
SeaLoad loadOn(uint solid, dvec3 centre, const Bounds& simulated, const CompiledScene& compiled,
               double time) {
  const SeaState& sea = compiled.sea()->state();
  const PlacedShape& shape = compiled.solids().poses()[solid];
  const float size = mostOf(shape.bounds.high - shape.bounds.low);
  const SeaSample surface =
      sea.sample(Band::simulated, Band::simulated, {centre.x, centre.z}, time, size / 2);
  const bool isAfloat = shape.bounds.high.y + size > sea.level() + surface.elevation;
  SeaLoad load{.flow = isAfloat ? surface.velocity : sea.current(), .size = size};
  double wholeArea = 0;
  for (const Surfel& surfel : compiled.solids().surfels(solid)) {
    const vec3 point = pointInWorld(shape, surfel.centre);
    const dvec3 arm = dvec3(point) - centre;
    const double depth = sea.level() + surface.elevation + dot(surface.slope, {arm.x, arm.z}) - point.y;
    wholeArea += length(surfel.area);
    if (depth <= 0 || isWithin(simulated, point)) continue;
    const dvec3 force = -sea.basin().gravity * depth * dvec3(shape.worldFromShape * surfel.area);
    load.wrench = load.wrench + SpatialVector{force, cross(arm, force)};
    load.wetArea += length(surfel.area);
  }
  load.dragRate = load.wetArea > 0 ? load.wetArea / wholeArea * std::sqrt(sea.basin().gravity / size) : 0;
  return load;
}

}  // namespace

void floatBodiesBeyondSides(CompiledScene& compiled, double time) {
  Bodies& bodies = compiled.bodies();
  const Bounds simulated = wallsBut(compiled.container().domain, ~compiled.sea()->layout().sides);
  for (const FreeBody& body : bodies.freeBodies()) {
    const auto [low, high] = compiled.solids().bounds(body.solid);
    const bool isInside = isWithin(simulated, low) && isWithin(simulated, high);
    bodies.setSeaLoad(body.solid, isInside ? std::nullopt
                                           : std::optional(loadOn(body.solid, bodies.centreOf(body.solid),
                                                                  simulated, compiled, time)));
  }
}

}  // namespace meniscus
