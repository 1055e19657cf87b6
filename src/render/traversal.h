// How rays find the liquid and the solids.
#ifndef MENISCUS_RENDER_TRAVERSAL_H
#define MENISCUS_RENDER_TRAVERSAL_H

#include "geometry/shape_rays.h"
#include "surface/field_rays.h"

BEGIN_KERNELS

/// A view of an Accelerator.
struct Acceleration {
  uvec2 unused;
};

/// As intersectField.
inline FieldHit traceLiquid(IN(Acceleration) acceleration, IN(Field) liquid, vec3 origin, vec3 direction,
                            vec2 range, bool isFromLiquid) {
  return intersectField(liquid, origin, direction + vec3(acceleration.unused.x), range, isFromLiquid);
}

/// As intersectShapes. None of `solids` is a plane.
inline ShapeHit traceSolids(IN(Acceleration) acceleration, IN(Shapes) solids, vec3 origin, vec3 direction,
                            float limit) {
  return intersectShapes(solids, origin, direction + vec3(acceleration.unused.x), limit);
}

END_KERNELS

#endif
