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
  device_->run(ReprojectIndirectArgs{film, gbuffer, earlier_, latest_, motions_, interval, lens.size,
                                     frames / (frames + 1), 1 / (length(lens.down) * float(lens.size.y))},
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
  device_->run(BoundNeighbourhoodArgs{frame.radiance, frame.motions, earlierNeighbourhoods_, neighbourhoods_,
                                      frame.size, hasEarlier_ && !isResized},
               pixelsIn(frame.size));
  device_->run(AccumulatePictureArgs{frame.radiance, neighbourhoods_, earlier_, latest_, radiance_,
                                     frame.size, size_, frame.placeInPixel, frames, isSettled},
               radiance_.size());
}

void TemporalUpscaler::interpolate(float share) {
  if (!hasEarlier_) return;
  device_->run(
      InterpolatePictureArgs{neighbourhoods_, earlier_, latest_, radiance_, tracedSize_, size_, share},
      radiance_.size());
}

}  // namespace meniscus
