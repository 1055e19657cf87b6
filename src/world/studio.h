#pragma once

#include "render/renderer.h"
#include "world/setup.h"

namespace meniscus {

/// Pictures of a scene as it stands, from a camera that is placed once. `setup` must outlive it.
class Studio {
 public:
  Studio(Device& device, const Setup& setup);

  Image picture(const Moment& moment);

 private:
  const Setup* setup_;
  Lens lens_;
  Tracer tracer_;
  Renderer renderer_;
};

}  // namespace meniscus
