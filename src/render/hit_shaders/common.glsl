// A hit shader finds a brick's box by gl_PrimitiveID, and a solid by gl_InstanceID. The payload is a
// ShapeHit.
#include "kernel/ray_stage.glsl"
#include "render/traversal.h"

layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer Context { Traced at; };
#define traced Context(sceneContext()).at
