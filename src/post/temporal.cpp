#include "post/temporal.h"

#include <utility>

#include "post/reprojection_kernels.h"
#include "post/taa_kernels.h"

namespace meniscus {

TemporalAccumulator::TemporalAccumulator(Device& device, ivec2 size)
    : device_(&device),
      earlier_(device.allocate<HistoryTexel>(pixelsIn(size))),
      latest_(device.allocate<HistoryTexel>(pixelsIn(size))),
      motions_(device.allocate<PixelMotion>(pixelsIn(size))) {}

void TemporalAccumulator::reproject(Film film, GBuffer gbuffer, const Lens& lens, const Interval& interval,
                                    float frames) {
  std::swap(earlier_, latest_);
  device_->run(ReprojectIndirectArgs{.film = film,
                                     .gbuffer = gbuffer,
                                     .earlier = earlier_,
                                     .latest = latest_,
                                     .motions = motions_,
                                     .interval = interval,
                                     .size = lens.size,
                                     .keptShare = frames / (frames + 1),
                                     .heightsPerRadian = 1 / (length(lens.down) * float(lens.size.y))},
               motions_.size());
}

TemporalUpscaler::TemporalUpscaler(Device& device, ivec2 size)
    : device_(&device),
      size_(size),
      earlier_(device.allocate<vec4>(pixelsIn(size))),
      latest_(device.allocate<vec4>(pixelsIn(size))),
      radiance_(device.allocate<vec3>(pixelsIn(size))) {}

void TemporalUpscaler::add(const TracedFrame& frame, float frames, bool isSettled) {
  const bool isResized = std::exchange(tracedSize_, frame.size) != frame.size;
  hasEarlier_ = frames > 0;
  std::swap(earlierNeighbourhoods_, neighbourhoods_);
  if (neighbourhoods_.size() < pixelsIn(frame.size))
    neighbourhoods_ = device_->allocate<PixelNeighbourhood>(pixelsIn(frame.size));
  std::swap(earlier_, latest_);
  device_->run(BoundNeighbourhoodArgs{.traced = frame.radiance,
                                      .motions = frame.motions,
                                      .earlier = earlierNeighbourhoods_,
                                      .neighbourhoods = neighbourhoods_,
                                      .size = frame.size,
                                      .hasEarlier = hasEarlier_ && !isResized},
               pixelsIn(frame.size));
  device_->run(AccumulatePictureArgs{.traced = frame.radiance,
                                     .neighbourhoods = neighbourhoods_,
                                     .earlier = earlier_,
                                     .latest = latest_,
                                     .radiance = radiance_,
                                     .tracedSize = frame.size,
                                     .size = size_,
                                     .placeInPixel = frame.placeInPixel,
                                     .longestHistory = frames,
                                     .trustsHistory = isSettled},
               radiance_.size());
}

void TemporalUpscaler::interpolate(float share) {
  if (!hasEarlier_) return;
  device_->run(InterpolatePictureArgs{.neighbourhoods = neighbourhoods_,
                                      .earlier = earlier_,
                                      .latest = latest_,
                                      .radiance = radiance_,
                                      .tracedSize = tracedSize_,
                                      .size = size_,
                                      .share = share},
               radiance_.size());
}

}  // namespace meniscus
