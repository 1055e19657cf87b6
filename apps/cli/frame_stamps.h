#pragma once

#include <fmt/core.h>
#include <algorithm>

#include "meniscus/cache.h"
#include "pictures.h"

namespace meniscus::cli {

/// What a cached frame's pictures and exports are made from, so that finished ones can be skipped.
class FrameStamps {
 public:
  FrameStamps(Cache cache, const SceneRecipe& looks, const Scene& scene)
      : cache_(std::move(cache)),
        mark_(markOf(scene.render)),
        looks_(fingerprintOf(looks)),
        baked_(scene.time),
        times_(pictureTimes(scene)) {}

  /// The pictures that the cache has the frames for, up to the first that it has not.
  int frames() const {
    const int baked = cache_.frames();
    return int(std::ranges::find_if(
                   times_, [&](double time) { return Cache::framesAround(time, baked_)[1] >= baked; }) -
               times_.begin());
  }
  std::string of(int frame) const {
    const auto [earlier, later] = Cache::framesAround(times_.at(frame), baked_);
    return fmt::format("{}{} {} {}{}\n", mark_, MENISCUS_VERSION, looks_, cache_.fingerprint(earlier),
                       later != earlier ? cache_.fingerprint(later) : "");
  }

 private:
  Cache cache_;
  std::string mark_;
  std::string looks_;
  Time baked_;
  std::vector<double> times_;
};

}  // namespace meniscus::cli
