// The entry point of every kernel. The build fills in its header, and defines KERNEL_NAME and KERNEL_ARGS.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_scalar_block_layout : require

// clang-format off
#include "kernel/dispatch_range.h"

#ifdef WIDE_GROUP
layout(local_size_x = workgroupSize, local_size_x_id = 0) in;
#define FIRST_ITEM gl_WorkGroupID.x
#define ITEM_STRIDE gl_NumWorkGroups.x
#else
layout(local_size_x = workgroupSize) in;
#define FIRST_ITEM gl_GlobalInvocationID.x
#define ITEM_STRIDE (gl_NumWorkGroups.x * workgroupSize)
#endif

#include "@header@"

layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer KernelArguments { KERNEL_ARGS args; };
layout(push_constant, scalar) uniform Pushed { KernelArguments arguments; DispatchHeaders header; } pushed;
// clang-format on

// Any number of workgroups covers the range, so that a dispatch can stay within the device's limit.
void main() {
  uint end = endOfItems(pushed.header.at[0]);
  for (uint item = pushed.header.at[0].range.first + FIRST_ITEM; item < end; item += ITEM_STRIDE) {
    KERNEL_NAME(pushed.arguments.args, item);
  }
}
