// Hands the nearest triangle to traceSolids.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/accel/hit_shaders/common.glsl"

hitAttributeEXT vec2 weights;
layout(location = 0) rayPayloadInEXT ShapeHit hit;

void main() {
  Shapes solids = tracedScene().solids;
  uint first = solids.meshes.at[solids.placed.at[gl_InstanceID].mesh].firstTriangle;
  TriangleHit triangle = {gl_HitTEXT, first + gl_PrimitiveID, vec3(1.0f - weights.x - weights.y, weights)};
  ShapeHit found;
  found.index = gl_InstanceID;
  takeTriangle(solids, triangle, gl_ObjectRayDirectionEXT, found);
  turnNormalsToWorld(solids, found);
  hit = found;
}
