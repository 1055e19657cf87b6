#pragma once

#include "render/renderer.h"
#include "whitewater/dot_index.h"
#include "whitewater/speck_pool.h"
#include "world/setup.h"

namespace meniscus {

/// Pictures of a scene as it stands, from a camera that is placed once. `setup` must outlive it.
class Studio {
 public:
  Studio(Device& device, const Setup& setup, const Field& liquid);

  Image picture(const std::optional<SpeckPool>& whitewater);

 private:
  const Setup* setup_;
  Buffer<Finish> finishes_;
  Shot shot_;
  Renderer renderer_;
  std::optional<DotIndex> dots_;
};

}  // namespace meniscus
