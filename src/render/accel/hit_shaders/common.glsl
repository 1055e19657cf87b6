// A hit shader finds a brick's box by gl_PrimitiveID, and a solid by gl_InstanceID. The payload is a
// ShapeHit.
#include "kernel/ray_stage.glsl"
#include "render/accel/traversal.h"

layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer Context { Traced at; };

/// Whole, because glslang gives an address that is read by itself the alignment of what it points to.
Traced tracedScene() { return Context(sceneContext()).at; }
