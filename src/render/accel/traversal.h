// How rays find the liquid and the solids: by the shared traversal, or in a ray-tracing pipeline by the
// driver's, which calls hit_shaders/.
#ifndef MENISCUS_RENDER_ACCEL_TRAVERSAL_H
#define MENISCUS_RENDER_ACCEL_TRAVERSAL_H

#include "render/accel/top_level.h"
#include "surface/field_rays.h"

BEGIN_KERNELS

/// A view of an Accelerator.
struct Acceleration {
  uvec2 scene;      ///< The address of its RayScene, if it has one.
  TopLevel solids;  ///< If it has none.
};

/// What the hit shaders read.
struct Traced {
  Field liquid;
  Shapes solids;
  Uints boxedBricks;
};

const uint liquidRayMask = 1u;
const uint solidRayMask = 2u;

END_KERNELS
BEGIN_RAY_CODE

#ifndef MENISCUS_RAY_GENERATION

/// As intersectField, for a range that starts at 0 or later. `liquid` is what the accelerator was last given.
inline FieldHit traceLiquid(IN(Acceleration) UNUSED(acceleration), IN(Field) liquid, vec3 origin,
                            vec3 direction, vec2 range, bool isFromLiquid) {
  return intersectField(liquid, origin, direction, range, isFromLiquid);
}

/// As intersectShapes. `solids` are the accelerator's bounded ones.
inline ShapeHit traceSolids(IN(Acceleration) acceleration, IN(Shapes) solids, vec3 origin, vec3 direction,
                            float limit) {
  return intersectTopLevel(acceleration.solids, solids, origin, direction, limit);
}

#else

layout(location = 0) rayPayloadEXT ShapeHit nearestOfRay;

void traceScene(Acceleration acceleration, uint mask, uint flags, vec3 origin, vec3 direction, vec2 range) {
  nearestOfRay = ShapeHit(farAway, 0u, vec3(0, 1, 0), vec3(0, 1, 0));
  // A driver may do anything with a range that is upside down, or with a ray that is not finite.
  if (range.x <= range.y && all(lessThan(abs(origin) + abs(direction), vec3(farAway)))) {
    traceRayEXT(accelerationStructureEXT(acceleration.scene), flags, mask, 0u, 0u, 0u, origin, range.x,
                direction, range.y, 0);
  }
}

FieldHit traceLiquid(Acceleration acceleration, Field liquid, vec3 origin, vec3 direction, vec2 range,
                     bool isFromLiquid) {
  // Only triangles are culled, but the bricks' shader can read the flag.
  uint facing = isFromLiquid ? gl_RayFlagsCullFrontFacingTrianglesEXT : gl_RayFlagsCullBackFacingTrianglesEXT;
  traceScene(acceleration, liquidRayMask, gl_RayFlagsOpaqueEXT | facing, origin, direction,
             vec2(max(range.x, 0.0f), min(range.y, farAway)));
  bool isHit = nearestOfRay.distance < farAway;
  FieldHit hit = {nearestOfRay.distance, isHit ? nearestOfRay.normal : vec3(0.0f)};
  // This ray is a segment's last, and paths part most by their medium and by whether they refract.
  regroupItems(2u * uint(isHit) + uint(isFromLiquid), 2u);
  return hit;
}

ShapeHit traceSolids(Acceleration acceleration, Shapes solids, vec3 origin, vec3 direction, float limit) {
  traceScene(acceleration, solidRayMask, gl_RayFlagsNoneEXT, origin, direction,
             vec2(0.0f, min(limit, farAway)));
  ShapeHit hit = nearestOfRay;
  if (hit.distance >= limit) hit.distance = farAway;
  return hit;
}

#endif

END_RAY_CODE

#endif
