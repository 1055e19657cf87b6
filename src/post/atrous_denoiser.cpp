#include "post/atrous_denoiser.h"

#include <array>
#include <utility>

#include "post/atrous_kernels.h"
#include "post/demodulation_kernels.h"

namespace meniscus {
namespace {

/// Powers of two would put every level's taps on one grid, which shows as streaks. The last two smooth
/// away the echoes that the widest leave beside an edge.
constexpr std::array spacings{1, 2, 3, 8, 21, 34, 13, 5};
static_assert(std::ranges::max(spacings) <= planeMargin);

PlaneLayout planesFor(ivec2 size) {
  const uint itemsPerRow = (size.x + 7) / 8 * 8;
  return {size, itemsPerRow, planeMargin + size.y * (itemsPerRow + planeMargin)};
}

}  // namespace

AtrousDenoiser::AtrousDenoiser(Device& device, ivec2 size)
    : device_(&device),
      planes_(planesFor(size)),
      positionSums_(device.allocate<PositionSums>(pixelsIn(size))),
      features_(device.allocate<float>(std::size_t{featurePlanes} * planes_.planeSize)),
      indirect_(device.allocate<float>(std::size_t{indirectPlanes} * planes_.planeSize)),
      smoothed_(device.allocate<float>(indirect_.size())),
      radiance_(device.allocate<vec3>(pixelsIn(size))) {}

void AtrousDenoiser::forgetGBuffer() {
  if (std::exchange(hasGBuffer_, false)) device_->clear(positionSums_);
}

void AtrousDenoiser::addGBuffer(GBuffer gbuffer) {
  device_->run(AddPositionSumsArgs{.gbuffer = gbuffer, .sums = positionSums_}, positionSums_.size());
  hasGBuffer_ = true;
}

void AtrousDenoiser::resolve(Film film, uint samples, float pixelSide, int widestSpacing) {
  // A step of this many pixels parts two surfaces as much as 60° between their normals.
  constexpr float partingPixels = 30;
  const uint pixels = radiance_.size();
  device_->run(DemodulateAlbedoArgs{.film = film,
                                    .positionSums = positionSums_,
                                    .indirect = indirect_,
                                    .features = features_,
                                    .planes = planes_,
                                    .perPartingLength = 1 / (partingPixels * pixelSide)},
               pixels);
  if (widestSpacing == 0) smooth(1, 1e-6f);
  for (const int spacing : spacings) {
    if (spacing <= widestSpacing) smooth(spacing, 1);
  }
  device_->run(RemodulateAlbedoArgs{.film = film,
                                    .indirect = indirect_,
                                    .radiance = radiance_,
                                    .planes = planes_,
                                    .perSample = 1 / float(samples)},
               pixels);
}

void AtrousDenoiser::smooth(int spacing, float neighbourShare) {
  device_->run(AtrousLevelArgs{.source = indirect_,
                               .target = smoothed_,
                               .features = features_,
                               .planes = planes_,
                               .spacing = spacing,
                               .neighbourShare = neighbourShare},
               planes_.itemsPerRow * planes_.size.y);
  std::swap(indirect_, smoothed_);
}

}  // namespace meniscus
