#pragma once

#include "device/device.h"
#include "grid/tile_finder.h"
#include "sea/seam.h"
#include "whitewater/diffuse_particles.h"
#include "whitewater/whitewater_field.h"

namespace meniscus {

/// Makes a WhitewaterField, for rays.
class Splatting {
 public:
  Splatting(Device& device, uint capacity);

  static std::uint64_t bytesFor(uint capacity);

  /// Its medium is yet to be lit. The result holds until the next call. Waits for the device.
  WhitewaterField build(const DiffuseParticles& diffuse, Count count, float secondsAhead,
                        const std::optional<Seam>& seam = {});

  /// Of the last field.
  uint nodeCount() const { return nodes_; }

 private:
  uint nodes_ = 0;
  Device* device_;
  TileFinder tiles_;
  Buffer<RenderSphere> spheres_;
  Buffer<uint> keys_;
  Buffer<uint> entries_;
  Buffer<uint> starts_;
  Buffer<uint> sums_;
  Buffer<vec4> medium_;
  Buffer<float> foam_;
  Buffer<uint> hasMedium_;
};

}  // namespace meniscus
