#pragma once

#include <fmt/core.h>

#include <utility>

#include "meniscus/cache.h"

namespace meniscus::cli {

/// What a cached frame's pictures and exports are made from, so that finished ones can be skipped.
class FrameStamps {
 public:
  FrameStamps(Cache cache, const SceneRecipe& looks)
      : cache_(std::move(cache)), looks_(fingerprintOf(looks)) {}

  int frames() const { return cache_.frames(); }
  std::string of(int frame) const {
    return fmt::format("{} {} {}\n", MENISCUS_VERSION, looks_, cache_.fingerprint(frame));
  }

 private:
  Cache cache_;
  std::string looks_;
};

}  // namespace meniscus::cli
