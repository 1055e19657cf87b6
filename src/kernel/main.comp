// The entry point of every kernel. The build defines KERNEL_HEADER, KERNEL_NAME and KERNEL_ARGS.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require

#include KERNEL_HEADER

layout(local_size_x = 64) in;

// clang-format off
layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer Arguments { KERNEL_ARGS args; };
layout(push_constant, scalar) uniform Dispatch { Arguments arguments; Uints count; };
// clang-format on

void main() {
  uint item = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x + gl_GlobalInvocationID.x;
  if (item < count.at[0]) KERNEL_NAME(arguments.args, item);
}
