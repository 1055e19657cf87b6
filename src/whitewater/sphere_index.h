#pragma once

#include "device/device.h"
#include "grid/tile_finder.h"
#include "sea/seam.h"
#include "whitewater/diffuse_particles.h"
#include "whitewater/render_spheres.h"

namespace meniscus {

/// A sparse grid over the render spheres, for rays.
class SphereIndex {
 public:
  SphereIndex(Device& device, uint capacity);

  static std::uint64_t bytesFor(uint capacity);

  /// The spheres are yet to be lit. The result holds until the next call. Waits for the device.
  SphereBins build(const DiffuseParticles& diffuse, Count count, float secondsAhead,
                   const std::optional<Seam>& seam = {});

 private:
  Device* device_;
  TileFinder tiles_;
  Buffer<RenderSphere> spheres_;
  Buffer<uint> keys_;
  Buffer<uint> entries_;
  Buffer<uint> starts_;
};

}  // namespace meniscus
