#pragma once

#include "render/renderer.h"
#include "world/setup.h"

namespace meniscus {

/// Pictures of a scene.
class Studio {
 public:
  Studio(Device& device, const Setup& setup, const Field& liquid);

  Image picture();

 private:
  Buffer<Finish> finishes_;
  Shot shot_;
  Renderer renderer_;
};

}  // namespace meniscus
