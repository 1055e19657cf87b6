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

AmbientFilter::AmbientFilter(Device& device, ivec2 size)
    : device_(&device),
      planes_(planesFor(size)),
      whereabouts_(device.allocate<Whereabouts>(pixelsIn(size))),
      relief_(device.allocate<float>(std::size_t{reliefPlanes} * planes_.planeSize)),
      ambient_(device.allocate<float>(std::size_t{ambientPlanes} * planes_.planeSize)),
      smoothed_(device.allocate<float>(ambient_.size())),
      radiance_(device.allocate<vec3>(pixelsIn(size))) {}

void AmbientFilter::forgetGuides() {
  if (std::exchange(hasGuides_, false)) device_->clear(whereabouts_);
}

void AmbientFilter::addGuides(Guides guides) {
  device_->run(AddWhereaboutsArgs{guides, whereabouts_}, whereabouts_.size());
  hasGuides_ = true;
}

void AmbientFilter::resolve(Exposures exposures, uint samples, float pixelSide, int widestSpacing) {
  // A step of this many pixels parts two surfaces as much as 60° between their normals.
  constexpr float partingPixels = 30;
  const uint pixels = radiance_.size();
  device_->run(SeparateAmbientArgs{exposures, whereabouts_, ambient_, relief_, planes_,
                                   1 / (partingPixels * pixelSide)},
               pixels);
  if (widestSpacing == 0) smooth(1, 1e-6f);
  for (const int spacing : spacings) {
    if (spacing <= widestSpacing) smooth(spacing, 1);
  }
  device_->run(CombineLightArgs{exposures, ambient_, radiance_, planes_, 1 / float(samples)}, pixels);
}

void AmbientFilter::smooth(int spacing, float neighbourShare) {
  device_->run(SmoothAmbientArgs{ambient_, smoothed_, relief_, planes_, spacing, neighbourShare},
               planes_.itemsPerRow * planes_.size.y);
  std::swap(ambient_, smoothed_);
}

}  // namespace meniscus
