#include "liquid/sea/sea_boundary.h"

#include "core/dispersion.h"
#include "core/record.h"
#include "liquid/boundary/cut_cell_kernels.h"
#include "liquid/sea/inflow_kernels.h"
#include "liquid/sea/side_kernels.h"
#include "liquid/sea/zone_kernels.h"

namespace meniscus {
namespace {

constexpr uint floorBit = 1u << uint(Side::minusY);

SideFaces facesAround(const CellRegion& box, uint sides, int margin) {
  SideFaces faces{.box = box, .margin = margin};
  const ivec3 size = box.size + 2 * margin;
  for (int side = 0; side < 6; ++side)
    faces.starts[side + 1] =
        faces.starts[side] + (sides >> side & 1) * size[axisAlongSide(side)] * size[axisUpSide(side)];
  return faces;
}

uint countOf(const SideFaces& faces) { return faces.starts[6]; }

/// The level set of seeded particles is a few hundredths of a cell off, which would set a calm sea flowing.
float measuredLevel(float level) {
  const ivec3 reach(5);
  const int top = int(floor(level));
  float measured = float(top - 2);
  for (int y = top - 2; y <= top + 2; ++y) {
    float fraction = 0;
    for (uint site = 0; site < 8 * volumeOf(reach); ++site) {
      const vec3 offset = siteOf(cellOfBox(reach, site / 8) - 2, int(site % 8)) - 0.5f;
      fraction += fractionWeight(offset) * shareUnderWaves({}, level, cellCentre({0, y, 0}) + offset);
    }
    measured += filledShare(depthAt(fraction / particlesPerCell));
  }
  return measured;
}

/// Waves that are two thirds as long as a zone is wide reflect least from it at five times their frequency.
float rateOfZone(float width, const Basin& basin) {
  return width == 0 ? 0 : float(5 * frequencyOfWave(3 * pi / width, basin.depth, basin.gravity));
}

}  // namespace

SeaBoundary::SeaBoundary(Device& device, const SeaState& sea, const SeaLayout& layout, Solver& solver)
    : device_(&device),
      solver_(&solver),
      layout_(layout),
      basin_(sea.basin()),
      waves_(device, sea, Band::simulated, Band::simulated, int(layout.domain.low.y)),
      // With room for what the scene raises against a side.
      top_(int(ceil(std::min<double>(
          std::ranges::max(layout.levels) + 2 * sea.reach(Band::simulated, Band::simulated) + 16,
          layout.domain.high.y)))),
      ofWaves_(solver.tiles().allocateField(3)),
      velocities_(device.allocate<float>(countOf(faces()))),
      advances_(device.allocate<float>(velocities_.size())),
      starts_(device.allocate<uint>(velocities_.size() + 1)),
      outflows_(device.allocate<float>(countOf(columns()))),
      depths_(device.allocate<float>(outflows_.size())),
      drifts_(device.allocate<float>(6)),
      volume_(device.allocate<uint>(2)) {
  std::ranges::transform(layout.levels, measuredLevels_.begin(), measuredLevel);
}

CellRegion SeaBoundary::box() const {
  CellRegion cells = cellsOf(solver_->container());
  cells.size.y = top_ - cells.low.y;
  return cells;
}

SideFaces SeaBoundary::faces(int margin) const { return facesAround(box(), layout_.sides, margin); }

SideFaces SeaBoundary::columns() const {
  return facesAround({box().low, {box().size.x, 1, box().size.z}}, layout_.sides & ~floorBit, 0);
}

Forcing SeaBoundary::open(double time, double duration, double kickDuration) {
  const Stage stage(*device_, "sea");
  const CutFields& cut = solver_->colliders().cut();
  const Tiles& tiles = solver_->tiles();
  const Waves waves = waves_.at(time, duration / 2);
  const auto gravity = float(basin_.gravity);
  device_->run(SampleWavesOnSidesArgs{.grid = cut.grid,
                                      .waves = waves,
                                      .slots = tiles.order(),
                                      .velocity = ofWaves_,
                                      .box = box(),
                                      .sides = layout_.sides},
               tiles.count(tileSide * tileSide));

  MeasureSidesArgs measure{.cut = cut,
                           .waves = waves,
                           .columns = columns(),
                           .owners = tiles.partition(),
                           .fraction = solver_->fraction(),
                           .outflows = outflows_,
                           .depths = depths_,
                           .top = top_,
                           .gravity = gravity};
  std::ranges::copy(measuredLevels_, measure.levels);
  device_->run(measure, outflows_.size());
  device_->merge(outflows_.from(0), outflows_.size());
  if (layout_.isRiver) device_->merge(depths_.from(0), depths_.size());
  if (layout_.isRiver)
    device_->run(AdjustDriftsArgs{.columns = columns(),
                                  .outflows = outflows_,
                                  .depths = depths_,
                                  .drifts = drifts_,
                                  .step = solver_->stepLength(),
                                  .gravity = gravity},
                 drifts_.size());

  device_->run(OpenSidesArgs{.cut = cut,
                             .waves = waves,
                             .faces = faces(),
                             .columns = columns(),
                             .owners = tiles.partition(),
                             .ofWaves = ofWaves_,
                             .outflows = outflows_,
                             .drifts = drifts_,
                             .flux = solver_->colliders().inletFlux(),
                             .velocities = velocities_},
               velocities_.size());
  device_->merge(velocities_.from(0), velocities_.size());
  tiles.halo().share(solver_->colliders().inletFlux(), 3, 1);
  // The transferred velocity belongs to the middle of the last step.
  return [this, time, lead = duration / 2 - kickDuration](Floats velocity) { relax(velocity, time, lead); };
}

void SeaBoundary::relax(Floats velocity, double time, double lead) const {
  const Stage stage(*device_, "sea");
  RelaxZonesArgs args{.grid = solver_->grid(),
                      .waves = waves_.at(time, lead),
                      .slots = solver_->tiles().order(),
                      .activeRows = solver_->activeRows().marks(),
                      .velocity = velocity,
                      .drifts = drifts_,
                      .step = solver_->stepLength(),
                      .domain = solver_->container().domain};
  std::ranges::copy(layout_.zoneWidths, args.widths);
  std::ranges::transform(layout_.zoneWidths, args.rates,
                         [&](float width) { return rateOfZone(width, basin_); });
  device_->run(args, solver_->tiles().count(tileSide * tileSide));
}

void SeaBoundary::drive() const {
  constexpr int reachOfG2p = 2;
  const Stage stage(*device_, "sea");
  const Floats change = solver_->velocityChange();
  const SideFaces widened = faces(reachOfG2p);
  solver_->shareVelocity(2);
  device_->run(DriveSidesArgs{.grid = solver_->grid(),
                              .faces = faces(),
                              .widened = widened,
                              .velocities = velocities_,
                              .activeRows = solver_->activeRows().marks(),
                              .transferred = solver_->transferredVelocity(),
                              .velocity = solver_->velocity(),
                              .change = change,
                              .flux = solver_->colliders().inletFlux(),
                              .hasChange = change.at != nullptr},
               countOf(widened));
}

SeaBoundary::Admitted SeaBoundary::admit(double time, double duration, vec3 shift, std::uint64_t firstId) {
  const Stage stage(*device_, "sea");
  Inflow inflow{.container = solver_->container(),
                .waves = waves_.at(time, -duration / 2),
                .faces = faces(),
                .velocities = velocities_,
                .advances = advances_,
                .shift = shift,
                .duration = float(duration)};
  std::ranges::copy(layout_.levels, inflow.levels);
  const uint count = velocities_.size();
  device_->clear(volume_);
  device_->run(
      CountInflowArgs{
          .inflow = inflow, .owners = solver_->tiles().partition(), .counts = starts_, .volume = volume_},
      count);
  if (device_->isSplit()) {
    device_->replace(startsOfAll_, device_->download(starts_));
    device_->merge(startsOfAll_.from(0), count);
    device_->scan(startsOfAll_, startsOfAll_, count);
  }
  device_->scan(starts_, starts_, count);
  const Readback<uint> volume = device_->readBack(volume_.from(0), 2);
  const uint added = device_->download(starts_.from(count), 1)[0];
  const auto addedByAll = uint(device_->ranks().sum(added));

  ParticleStore& particles = solver_->particles();
  particles.declareShares();
  if (splitWords(firstId + addedByAll).y > 0) particles.declareHighIds();
  const uint firstPlace = particles.append(added);
  device_->run(AdmitInflowArgs{.inflow = inflow,
                               .starts = starts_,
                               .startsOfAll = device_->isSplit() ? startsOfAll_ : starts_,
                               .particles = particles.moved(),
                               .affine = particles.affine(),
                               .highIds = particles.highIds(),
                               .firstId = splitWords(firstId),
                               .firstPlace = firstPlace,
                               .hasAffine = particles.affine().at != nullptr,
                               .hasHighIds = particles.highIds().at != nullptr},
               count);
  return {addedByAll, device_->ranks().sum(joinWords({volume.get()[0], volume.get()[1]}))};
}

void SeaBoundary::save(Record& record) const {
  record.put("sea.advance", device_->download(advances_));
  record.put("sea.drift", device_->download(drifts_));
}

void SeaBoundary::restore(const Record& record) {
  if (!record.has("sea.advance")) return;
  device_->upload(advances_.from(0), record.get<float>("sea.advance", advances_.size()));
  device_->upload(drifts_.from(0), record.get<float>("sea.drift", drifts_.size()));
}

}  // namespace meniscus
