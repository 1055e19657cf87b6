#include "post/temporal.h"

#include <utility>

#include "post/reprojection_kernels.h"
#include "post/taa_kernels.h"

namespace meniscus {

AmbientHistory::AmbientHistory(Device& device, ivec2 size)
    : device_(&device),
      earlier_(device.allocate<Recollection>(pixelsIn(size))),
      latest_(device.allocate<Recollection>(pixelsIn(size))),
      trails_(device.allocate<Trail>(pixelsIn(size))) {}

void AmbientHistory::recall(Exposures exposures, Guides guides, const Lens& lens, const Interval& interval,
                            float frames) {
  std::swap(earlier_, latest_);
  device_->run(RecallAmbientArgs{exposures, guides, earlier_, latest_, trails_, interval, lens.size,
                                 frames / (frames + 1), 1 / (length(lens.down) * float(lens.size.y))},
               trails_.size());
}

Upscaler::Upscaler(Device& device, ivec2 size)
    : device_(&device),
      size_(size),
      earlier_(device.allocate<vec4>(pixelsIn(size))),
      latest_(device.allocate<vec4>(pixelsIn(size))),
      radiance_(device.allocate<vec3>(pixelsIn(size))) {}

void Upscaler::add(const TracedFrame& frame, float frames, bool isSettled) {
  const bool isResized = std::exchange(tracedSize_, frame.size) != frame.size;
  hasEarlier_ = frames > 0;
  std::swap(earlierVicinities_, vicinities_);
  if (vicinities_.size() < pixelsIn(frame.size))
    vicinities_ = device_->allocate<Vicinity>(pixelsIn(frame.size));
  std::swap(earlier_, latest_);
  device_->run(SurveyVicinityArgs{frame.radiance, frame.trails, earlierVicinities_, vicinities_, frame.size,
                                  hasEarlier_ && !isResized},
               pixelsIn(frame.size));
  device_->run(AccumulatePictureArgs{frame.radiance, vicinities_, earlier_, latest_, radiance_, frame.size,
                                     size_, frame.placeInPixel, frames, isSettled},
               radiance_.size());
}

void Upscaler::interpolate(float share) {
  if (!hasEarlier_) return;
  device_->run(InterpolatePictureArgs{vicinities_, earlier_, latest_, radiance_, tracedSize_, size_, share},
               radiance_.size());
}

}  // namespace meniscus
