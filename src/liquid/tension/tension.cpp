#include "liquid/tension/tension.h"

#include "liquid/particles/particle_store.h"
#include "liquid/tension/sheet_kernels.h"
#include "liquid/tension/tension_kernels.h"

namespace meniscus {
namespace {

// The sheets' fields, after the stress.
constexpr uint firstForce = 7;
constexpr uint firstKick = 10;

Blur gaussian(float deviation) {
  Blur blur{};
  float sum = -1;
  for (int distance = 0; distance <= blurReach; ++distance) {
    blur.weights[distance] = std::exp(-0.5f * distance * distance / (deviation * deviation));
    sum += 2 * blur.weights[distance];
  }
  for (float& weight : blur.weights) weight /= sum;
  return blur;
}

/// Means over all planes through a blur's centre, of integrals over the plane.
struct Slice {
  double weight = 0;  ///< The slope of a blurred flat edge.
  double moment = 0;  ///< Of the squared distance. A curved edge loses a quarter of this per unit curvature.
};

/// Cutting the Gaussian off changes both by enough to matter, so they are summed from the weights. Sampling
/// the wetness and interpolating the result each spread a weight by a variance of 1/12.
Slice sliceOf(const Blur& blur) {
  const double spread = std::sqrt(2.0 / 6);
  const ivec3 box(2 * blurReach + 1);
  Slice slice;
  for (uint tap = 0; tap < volumeOf(box); ++tap) {
    const ivec3 offset = abs(cellOfBox(box, tap) - blurReach);
    const double weight = blur.weights[offset.x] * blur.weights[offset.y] * blur.weights[offset.z];
    const double radius = std::max<double>(length(vec3(offset)), 1e-4);
    const double meanInverse = std::erf(radius / spread) / radius;
    const double meanRadius = spread / std::sqrt(pi) * std::exp(-std::pow(radius / spread, 2)) +
                              (radius * radius + spread * spread / 2) * meanInverse;
    slice.weight += weight * meanInverse / 2;
    slice.moment += weight * meanRadius / 2;
  }
  return slice;
}

/// As wide as the reach allows. Narrower ones let the particles' noise drive currents.
BlurPair makeBlurs() {
  BlurPair blurs{gaussian(1.2f), gaussian(1.4f)};
  const Slice narrow = sliceOf(blurs.narrow);
  const Slice wide = sliceOf(blurs.wide);
  const double curvaturePerCell = 4 / (wide.moment / wide.weight - narrow.moment / narrow.weight);
  blurs.narrow.gain = curvaturePerCell / narrow.weight;
  blurs.wide.gain = curvaturePerCell / wide.weight;
  return blurs;
}

}  // namespace

Tension::Tension(Device& device, const Tiles& tiles, StepLengths step, float tension, float contactAngle)
    : device_(&device),
      step_(step),
      tension_(tension),
      contactSlope_(std::cos(contactAngle) / std::max(std::sin(contactAngle), 0.01f)),
      surface_(device, tiles, 1),
      blurred_(device, tiles, 4),
      sheets_(device, tiles, firstKick + 4) {}

void Tension::stressSheets(const CutFields& cut, const RowSet& active, Floats fraction, Floats velocity) {
  device_->run(
      MarkSheetRowsArgs{
          .grid = cut.grid, .fraction = fraction, .activeRows = active.rows(), .marks = sheets_.marks()},
      active.rowCount());
  sheets_.collectAndCommit();
  device_->run(
      StressSheetsArgs{.cut = cut, .fraction = fraction, .rows = sheets_.rows(), .stress = sheets_.field(0)},
      sheets_.cellCount());
  active.halo().share(sheets_.field(0), 6, 1);
  device_->run(FindSheetForcesArgs{.grid = cut.grid,
                                   .fraction = fraction,
                                   .rows = sheets_.rows(),
                                   .stress = sheets_.field(0),
                                   .forces = sheets_.field(firstForce)},
               sheets_.cellCount());
  active.halo().share(sheets_.field(firstForce), 3, 1);
  device_->run(FindSheetKicksArgs{.grid = cut.grid,
                                  .fraction = fraction,
                                  .rows = sheets_.rows(),
                                  .stress = sheets_.field(0),
                                  .forces = sheets_.field(firstForce),
                                  .velocity = velocity,
                                  .kicks = sheets_.field(firstKick),
                                  .step = step_,
                                  .tension = tension_},
               sheets_.cellCount());
  active.halo().share(sheets_.field(firstKick), 4, 1);
}

void Tension::kickSheets(const ParticleStore& particles, const Bounds& walls) const {
  device_->run(KickSheetsArgs{.grid = sheets_.grid(),
                              .rows = sheets_.rows(),
                              .bins = particles.bins(),
                              .source = particles.sorted(),
                              .target = particles.moved(),
                              .kicks = sheets_.field(firstKick),
                              .step = step_,
                              .walls = walls},
               sheets_.cellCount());
}

void Tension::pull(const CutFields& cut, const RowSet& active, Floats fraction, Floats velocity) {
  const Stage stage(*device_, "tension");
  stressSheets(cut, active, fraction, velocity);
  device_->run(MarkSurfaceRowsArgs{.cut = cut,
                                   .fraction = fraction,
                                   .activeRows = active.rows(),
                                   .surfaceMarks = surface_.marks(),
                                   .blurredMarks = blurred_.marks()},
               active.rowCount());
  surface_.commit();
  blurred_.collectAndCommit();

  static const BlurPair blurs = makeBlurs();
  const Floats curvature = surface_.field(0);
  const Floats wetness = blurred_.field(0);
  device_->run(PaintWetnessArgs{.cut = cut,
                                .fraction = fraction,
                                .rows = blurred_.rows(),
                                .wetness = wetness,
                                .contactSlope = contactSlope_},
               blurred_.cellCount());
  const auto passOver = [&](const RowSet& rows, uint narrow, uint wide) {
    return BlurPass{cut.grid, rows.rows(), blurred_.field(narrow), blurred_.field(wide), blurs};
  };
  active.halo().share(wetness, 1, blurReach);
  device_->run(
      BlurAlongXArgs{
          .pass = passOver(blurred_, 0, 0), .narrow = blurred_.field(2), .wide = blurred_.field(3)},
      blurred_.cellCount());
  device_->run(
      BlurAlongYArgs{
          .pass = passOver(blurred_, 2, 3), .narrow = blurred_.field(0), .wide = blurred_.field(1)},
      blurred_.cellCount());
  active.halo().share(blurred_.field(0), 2, blurReach);
  device_->run(MeasureCurvatureArgs{.alongZ = passOver(surface_, 0, 1), .curvature = curvature},
               surface_.cellCount());
  active.halo().share(curvature, 1, 1);
  device_->run(PullSurfaceArgs{.cut = cut,
                               .fraction = fraction,
                               .rows = surface_.rows(),
                               .curvature = curvature,
                               .velocity = velocity,
                               .step = step_,
                               .tension = tension_},
               surface_.cellCount());
}

}  // namespace meniscus
