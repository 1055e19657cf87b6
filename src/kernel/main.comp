// The entry point of every kernel. The build fills in its header, and defines KERNEL_NAME and KERNEL_ARGS.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_scalar_block_layout : require

// clang-format off
#include "kernel/dispatch_range.h"

layout(local_size_x = workgroupSize) in;

#include "@header@"

layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer KernelArguments { KERNEL_ARGS args; };
layout(push_constant, scalar) uniform Pushed { KernelArguments arguments; DispatchRange range; } pushed;
// clang-format on

// Any number of workgroups covers the range, so that a dispatch can stay within the device's limit.
void main() {
  uint end = endOfDispatch(pushed.range);
  uint stride = gl_NumWorkGroups.x * workgroupSize;
  for (uint item = pushed.range.first + gl_GlobalInvocationID.x; item < end; item += stride) {
    KERNEL_NAME(pushed.arguments.args, item);
  }
}
