// Hands the nearest crossing of the liquid's surface to traceLiquid.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/accel/hit_shaders/common.glsl"

hitAttributeEXT vec3 gradient;
layout(location = 0) rayPayloadInEXT ShapeHit hit;

void main() {
  hit.distance = gl_HitTEXT;
  hit.normal = gradient;
}
