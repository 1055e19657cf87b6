#include "render/lights/panorama.h"

#include <algorithm>

#include "render/film/film_pixel.h"

namespace meniscus {
namespace {

struct Texel {
  vec3 radiance;
  vec3 direction;
  float solidAngle;
};

Texel texelOf(const Texture& panorama, std::size_t index) {
  const vec2 size(panorama.width, panorama.height);
  const vec2 place = (vec2(index % panorama.width, index / panorama.width) + 0.5f) / size;
  const float around = 2 * pi * (place.x - 0.5f);
  const float down = pi * place.y;
  const auto [red, green, blue] = panorama.texels[index];
  return {{red, green, blue},
          {sin(down) * sin(around), cos(down), -sin(down) * cos(around)},
          4 * pi / size.x * sin(down) * sin(0.5f * pi / size.y)};
}

/// Takes what is within 10° of the brightest texel above the horizon, and over 20 times the mean.
void takeSun(Texture& sky, SplitPanorama& split) {
  constexpr float nearCosine = 0.985f;
  constexpr double contrast = 20;
  Texel brightest{};
  double mean = 0;
  for (std::size_t index = 0; index < sky.texels.size(); ++index) {
    const Texel texel = texelOf(sky, index);
    mean += brightness(texel.radiance) * texel.solidAngle / (4 * pi);
    if (texel.direction.y > 0 && brightness(texel.radiance) > brightness(brightest.radiance))
      brightest = texel;
  }

  vec3 moment(0);
  for (std::size_t index = 0; index < sky.texels.size(); ++index) {
    const Texel texel = texelOf(sky, index);
    const auto kept = float(contrast * mean / brightness(texel.radiance));
    if (!(kept < 1) || texel.direction.y <= 0 || dot(texel.direction, brightest.direction) < nearCosine)
      continue;
    const vec3 taken = (1 - kept) * texel.solidAngle * texel.radiance;
    split.sunIrradiance += taken;
    moment += brightness(taken) * texel.direction;
    for (float& part : sky.texels[index]) part *= kept;
  }
  if (moment == vec3(0)) return;
  split.towardSun = normalize(moment);
  // The mean cosine over a disc of radius r is 1 - r²/4.
  split.sunDegrees = glm::degrees(4 * sqrt(max(1 - length(moment) / brightness(split.sunIrradiance), 0.0f)));
}

Texture blurred(const Texture& sky) {
  Texture small{std::min(sky.width, 32), std::min(sky.height, 16)};
  std::vector<glm::dvec4> sums(std::size_t(small.width) * small.height);
  for (std::size_t index = 0; index < sky.texels.size(); ++index) {
    const Texel texel = texelOf(sky, index);
    const std::size_t row = index / sky.width * small.height / sky.height;
    sums[row * small.width + index % sky.width * small.width / sky.width] +=
        texel.solidAngle * vec4(texel.radiance, 1);
  }
  small.texels.resize(sums.size());
  std::ranges::transform(sums, small.texels.begin(), [](const glm::dvec4& sum) {
    const vec3 mean(sum / sum.w);
    return std::array{mean.x, mean.y, mean.z};
  });
  return small;
}

}  // namespace

SplitPanorama splitPanorama(const Texture& panorama, vec3 tint) {
  const auto sky = std::make_shared<Texture>(panorama);
  for (auto& texel : sky->texels) texel = {tint.x * texel[0], tint.y * texel[1], tint.z * texel[2]};
  SplitPanorama split{sky};
  takeSun(*sky, split);
  split.blurredSky = std::make_shared<Texture>(blurred(*sky));
  return split;
}

}  // namespace meniscus
