// A GPU's own ray tracing: hierarchies that its driver builds and walks, and shaders for what rays meet.
//
// Builds take their turn among the device's other work. What is made here may be freed while work on it is
// pending, and must not outlive the device.
#pragma once

#include <memory>
#include <span>

#include "kernel/dialect.h"

namespace meniscus {

/// The shaders for one kind of geometry. Only the last is required.
struct HitGroup {
  Spirv intersection;  ///< For boxes; triangles have none.
  Spirv anyHit;
  Spirv closestHit;
};

/// A bounding-volume hierarchy over boxes or triangles that lie in a buffer.
class Hierarchy {
 public:
  virtual ~Hierarchy() = default;
  /// Anew, from what the buffer holds now.
  virtual void build() = 0;
  virtual std::uint64_t address() const = 0;
};

struct RayInstance {
  const Hierarchy* geometry;
  mat3 stretch;  ///< With `offset`, takes the geometry into the world.
  vec3 offset;
  uint hitGroup;
  uint mask;  ///< Eight bits. A ray meets the instance only if its own mask shares one.
};

/// What kernels trace rays against.
class RayScene {
 public:
  virtual ~RayScene() = default;
  /// Needed again after any of their hierarchies is built.
  virtual void build(std::span<const RayInstance> instances) = 0;
  virtual std::uint64_t address() const = 0;
};

class RayHardware {
 public:
  virtual ~RayHardware() = default;

  /// From now on each RAY_KERNEL runs as a ray-generation shader, with these. A program has one such set.
  virtual void useHitGroups(std::span<const HitGroup> groups) = 0;

  /// A box is its low corner and its high one. Boxes of NaNs are left out, and must come last, or
  /// lavapipe 26 loses others.
  virtual std::unique_ptr<Hierarchy> overBoxes(Vec3s corners, uint boxes) = 0;
  virtual std::unique_ptr<Hierarchy> overTriangles(Vec3s corners, uint triangles) = 0;

  /// `context` is an address on the device, which the scene's hit shaders get from kernel/ray_stage.glsl.
  virtual std::unique_ptr<RayScene> makeScene(uint instances, const void* context) = 0;
};

}  // namespace meniscus
