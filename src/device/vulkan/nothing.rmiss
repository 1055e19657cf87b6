// A ray that misses leaves its payload as the kernel set it.
#version 460
#extension GL_EXT_ray_tracing : require

void main() {}
