// Hands the nearest primitive to traceSolids.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/hit_shaders/common.glsl"

hitAttributeEXT vec3 normal;
layout(location = 0) rayPayloadInEXT ShapeHit hit;

void main() {
  ShapeHit found = {gl_HitTEXT, gl_InstanceID, normal, normal};
  turnNormalsToWorld(traced.solids, found);
  hit = found;
}
