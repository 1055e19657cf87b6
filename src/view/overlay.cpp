#include "view/overlay.h"

#include <cmath>

#include "view/overlay_kernels.h"

namespace meniscus {
namespace {

constexpr int legendColors = 7;

/// To 1, 2 or 5 times a power of ten, so that the scale seldom changes.
double roundedUp(double value) {
  const double decade = std::pow(10, std::floor(std::log10(value)));
  return decade * (value <= decade ? 1 : value <= 2 * decade ? 2 : value <= 5 * decade ? 5 : 10);
}

/// The value of the last colour, and how many SI units make one of the solver's.
struct Scale {
  double most = 1;
  double unit = 1;
};

Scale scaleFor(WorldState& world, Overlay overlay) {
  const Solver& solver = world.simulation.solver;
  const double cell = world.compiled.cell();
  if (overlay == Overlay::cells) return {};
  if (overlay == Overlay::pressure) {
    const Buffer<float> highest = world.device->allocate<float>(1);
    world.device->run(
        FindHighestArgs{.values = solver.projection().pressure(), .highest = asWords(highest.from(0))},
        solver.grid().fieldSize);
    const double pascals = world.compiled.scene().liquid.density * cell * cell;
    return {roundedUp(std::max(pascals * world.device->download(highest)[0], 1.0)), pascals};
  }
  // Rounding errors of liquid at rest must not fill the scale.
  const double stillness = 0.1 * std::sqrt(length(solver.settings().gravity)) + 1e-3;
  const double topSpeed = std::max(world.simulation.probes.topSpeed(), stillness);
  if (overlay == Overlay::divergence) return {roundedUp(0.02 * topSpeed), 1};
  return {roundedUp(topSpeed * cell), cell};
}

OverlayLegend legendOf(Overlay overlay, const Scale& scale) {
  OverlayLegend legend;
  if (overlay == Overlay::cells) return legend;
  const bool isSigned = overlay == Overlay::divergence;
  legend.least = isSigned ? -scale.most : 0;
  legend.most = scale.most;
  legend.middle = isSigned ? 0 : overlay == Overlay::pressure ? scale.most / 2 : scale.most / 4;
  legend.colors.resize(legendColors);
  for (int stop = 0; stop < legendColors; ++stop) {
    const float share = float(stop) / (legendColors - 1);
    const vec3 color = round(255.0f * (isSigned ? signedColor(2 * share - 1) : risingColor(share)));
    legend.colors[stop] = {std::uint8_t(color.x), std::uint8_t(color.y), std::uint8_t(color.z)};
  }
  return legend;
}

/// Drops the cells on the camera's side of an upright plane through `target`.
void cutOpen(DrawOverlayArgs& args, vec3 target) {
  const vec3 ahead = target - args.lens.position;
  const int axis = abs(ahead.x) > abs(ahead.z) ? 0 : 2;
  const int plane = int(max(min(floor(target[axis]), float(args.high[axis] - 1)), float(args.low[axis])));
  if (ahead[axis] > 0) {
    args.low[axis] = plane;
  } else {
    args.high[axis] = plane + 1;
  }
}

}  // namespace

OverlayLegend paintOverlay(WorldState& world, Overlay overlay, const Lens& lens, vec3 target, Uints pixels) {
  if (overlay == Overlay::none) return {};
  const Stage stage(*world.device, "overlay");
  const Solver& solver = world.simulation.solver;
  const Scale scale = scaleFor(world, overlay);
  const CellRegion stored = overlapOf(solver.tiles().table().cells(), cellsOf(solver.container()));
  DrawOverlayArgs args{.cut = solver.colliders().cut(),
                       .particles = solver.particles().sorted(),
                       .bins = solver.particles().bins(),
                       .fraction = solver.fraction(),
                       .velocity = solver.transferredVelocity(),
                       .pressure = solver.projection().pressure(),

                       .pixels = pixels,
                       .lens = lens,
                       .low = stored.low,
                       .high = stored.low + stored.size,
                       .fullScale = float(scale.most / scale.unit),
                       .subject = static_cast<uint>(overlay)};
  if (overlay != Overlay::particles) cutOpen(args, target);
  world.device->run(args, pixelsIn(lens.size));
  return legendOf(overlay, scale);
}

}  // namespace meniscus
