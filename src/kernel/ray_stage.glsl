// What every stage of a ray-tracing pipeline starts with.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_scalar_block_layout : require

#include "kernel/dispatch_range.h"

BUFFER(Addresses, uvec2)
layout(push_constant, scalar) uniform Pushed { uvec2 arguments; DispatchHeaders header; Addresses contexts; } pushed;

/// In a hit shader: the address that was given to RayHardware::makeScene.
#define sceneContext() pushed.contexts.at[gl_InstanceCustomIndexEXT]
