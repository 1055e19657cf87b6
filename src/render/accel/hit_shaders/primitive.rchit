// Finishes the hit that primitive.rahit kept.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/accel/hit_shaders/common.glsl"

layout(location = 0) rayPayloadInEXT ShapeHit hit;

void main() { turnNormalsToWorld(tracedScene().solids, hit); }
