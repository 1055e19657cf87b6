#pragma once

#include "device/device.h"
#include "whitewater/diffuse_particles.h"
#include "whitewater/render_spheres.h"

namespace meniscus {

/// A uniform grid over the render spheres, for rays.
class SphereIndex {
 public:
  SphereIndex(Device& device, uint capacity, ivec3 cells);

  static std::uint64_t bytesFor(uint capacity, ivec3 cells);

  /// The spheres are yet to be lit. The result holds until the next call.
  SphereBins build(const DiffuseParticles& diffuse, Count count, float secondsAhead);

 private:
  Device* device_;
  ivec3 bricks_;
  Buffer<RenderSphere> spheres_;
  Buffer<uint> keys_;
  Buffer<uint> entries_;
  Buffer<uint> starts_;
};

}  // namespace meniscus
