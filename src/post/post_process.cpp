#include "post/post_process.h"

#include <glm/gtc/color_space.hpp>

#include <cmath>

#include "post/post_process_kernels.h"

namespace meniscus {
namespace {

constexpr int glareRows = 180;
constexpr int glareLevels = 4;

std::vector<uint> srgbBytes() {
  std::vector<uint> bytes(encodedLevels);
  for (uint level = 0; level < encodedLevels; ++level) {
    const double linear = (level + 0.5) / encodedLevels;
    bytes[level] = std::lround(255 * glm::convertLinearToSRGB(glm::dvec3(linear), 2.4).x);
  }
  return bytes;
}

}  // namespace

PostProcess::PostProcess(Device& device, ivec2 size)
    : device_(&device),
      size_(size),
      blockSide_(max((size.y + glareRows / 2) / glareRows, 1)),
      blocks_((size + blockSide_ - 1) / blockSide_),
      encoding_(device.store(srgbBytes())),
      glare_(device.allocate<vec4>(pixelsIn(blocks_))),
      spreadGlare_(device.allocate<vec4>(glare_.size())),
      halo_(device.allocate<vec4>(glare_.size())),
      pixels_(device.allocate<uint>(pixelsIn(size))) {}

void PostProcess::toneMap(Vec3s radiance, const Render& settings, std::optional<Floats> alpha) {
  const Stage stage(*device_, "develop");
  const auto gain = float(std::exp2(settings.exposure));
  if (settings.glare > 0) spreadHalo(radiance, gain);
  device_->run(ToneMapPixelsArgs{.radiance = radiance,
                                 .halo = halo_,
                                 .alpha = alpha.value_or(Floats{}),
                                 .encoding = encoding_,
                                 .pixels = pixels_,
                                 .size = size_,
                                 .blocks = blocks_,
                                 .blockSide = blockSide_,
                                 .gain = gain,
                                 .glare = float(settings.glare),
                                 .hasAlpha = alpha.has_value()},
               pixels_.size());
}

void PostProcess::spreadHalo(Vec3s radiance, float gain) {
  device_->run(GatherGlareArgs{.radiance = radiance,
                               .glare = glare_,
                               .size = size_,
                               .blocks = blocks_,
                               .blockSide = blockSide_,
                               .gain = gain},
               glare_.size());
  for (int level = 0; level < glareLevels; ++level) {
    device_->run(SpreadGlareArgs{.source = glare_,
                                 .target = spreadGlare_,
                                 .halo = halo_,
                                 .blocks = blocks_,
                                 .spacing = 1 << level,
                                 .haloShare = 1.0f / glareLevels},
                 glare_.size());
    std::swap(glare_, spreadGlare_);
  }
}

void PostProcess::paint(GBuffer gbuffer, ivec2 tracedSize, const Interval& interval, Shading view) {
  const Stage stage(*device_, "develop");
  const uint subject = view == Shading::normals  ? paintsNormals
                       : view == Shading::bricks ? paintsBricks
                                                 : paintsMotion;
  device_->run(PaintAovArgs{.gbuffer = gbuffer,
                            .pixels = pixels_,
                            .interval = interval,
                            .tracedSize = tracedSize,
                            .size = size_,
                            .subject = subject},
               pixels_.size());
}

}  // namespace meniscus
