#include "render/scene/sea_view.h"

#include "render/materials/optics.h"
#include "render/scene/far_sea_kernels.h"

namespace meniscus {

SeaView::SeaView(Device& device, const SeaState& sea, const Scene& scene, const Lights& lights)
    : device_(&device), sea_(&sea), waves_(device, sea, Band::simulated, Band::displaced) {
  constexpr double slopeDeviations = 2.5;
  double squaredSlope = 0;
  for (const WaveComponent& wave : sea.components(Band::simulated, Band::displaced))
    squaredSlope += std::pow(wave.amplitude * wave.wavenumber, 2) / 2;
  for (const SolitaryWave& wave : sea.solitaryWaves())
    squaredSlope += std::pow(wave.height * wave.decay, 2) / 2;
  farSea_.steepest = float(slopeDeviations * std::sqrt(squaredSlope));
  farSea_.level = float(sea.level());
  farSea_.reach = float(sea.reach(Band::simulated, Band::displaced));

  setLights(lights, scene);
}

void SeaView::setLights(const Lights& lights, const Scene& scene) {
  farSea_.sunIrradiance = vec3(0);
  const auto sun = std::ranges::find(lights.sources(), sunLamp,
                                     [](const LightSource& source) { return source.lamp.kind; });
  farSea_.towardSun = vec3(0, 1, 0);
  if (sun == lights.sources().end() || sun->lamp.axes[2].y >= 0) return;
  const auto index = float(scene.liquid.index.value_or(1.334));
  const vec3 direction = sun->lamp.axes[2];
  const Split split = splitAtBoundary(direction, vec3(0, 1, 0), 1 / index);
  if (split.reflectance == 1) return;
  farSea_.towardSun = -split.refracted;
  farSea_.sunIrradiance = (1 - split.reflectance) * direction.y / split.refracted.y * sun->lamp.color;
  farSea_.focusing = 1 - direction.y / (index * split.refracted.y);
}

void SeaView::addGroups(Band first, Band last, double time, std::vector<RippleGroup>& groups) const {
  for (int place = 0; const WaveComponent& wave : sea_->components(first, last)) {
    RippleGroup& group = place % 4 == 0 ? groups.emplace_back() : groups.back();
    const int lane = place++ % 4;
    group.alongX[lane] = float(wave.heading.x * wave.wavenumber / (2 * pi));
    group.alongZ[lane] = float(wave.heading.y * wave.wavenumber / (2 * pi));
    group.phase[lane] = float(sea_->turnsAt(wave, time) + 0.25);  // They are sines.
    group.height[lane] = float(wave.amplitude);
  }
}

void SeaView::update(double time, const std::vector<RippleGroup>& ripples, const std::optional<Seam>& seam) {
  std::vector<RippleGroup> groups;
  addGroups(Band::simulated, Band::displaced, time, groups);
  const std::size_t inField = groups.size();
  addGroups(Band::tilted, Band::tilted, time, groups);
  groups.insert(groups.end(), ripples.begin(), ripples.end());
  device_->replace(groups_, groups);
  ripples_ = {groups_.from(inField), uint(groups.size() - inField)};
  if (!seam) return;

  float squaredCurvature = 0;
  for (const RippleGroup& group : groups) {
    const vec4 curvatures =
        4 * pi * pi * group.height * (group.alongX * group.alongX + group.alongZ * group.alongZ);
    squaredCurvature += dot(curvatures, curvatures) / 2;
  }
  farSea_.curvature = sqrt(squaredCurvature);
  farSea_.waves = {groups_, uint(groups.size())};
  bake(time, *seam);
}

void SeaView::bake(double time, const Seam& seam) {
  constexpr float mostGrids = 14;
  const Stage stage(*device_, "sea");
  const Waves waves = waves_.at(time);
  const vec2 size = seam.high - seam.low;
  farSea_.seam = seam;
  farSea_.centre = (seam.low + seam.high) / 2.0f;
  farSea_.spacing = max(1.3f * max(size.x, size.y) / clipmapSide, 0.5f);
  farSea_.solitons = waves.solitons;
  farSea_.solitonCount = waves.solitonCount;
  farSea_.exists = 1;

  // By the edge of the last grid, the longest wave has faded out.
  const double longest = farSea_.reach > 0 ? std::ranges::max(sea_->wavelengths()) : 0;
  farSea_.grids =
      longest > 0 ? uint(clamp(ceil(float(std::log2(0.5 * longest / farSea_.spacing))), 1.0f, mostGrids)) : 0;
  const uint nodes = farSea_.grids * clipmapSide * clipmapSide;
  device_->reserve(heights_, nodes);
  farSea_.heights = heights_;
  device_->run(BakeClipmapArgs{.waves = waves,
                               .heights = heights_,
                               .centre = farSea_.centre,
                               .spacing = farSea_.spacing,
                               .side = clipmapSide},
               nodes);
}

}  // namespace meniscus
