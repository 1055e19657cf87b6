#include "liquid/air/trapped_air.h"

#include "liquid/air/labelling_group_kernels.h"
#include "liquid/pressure/fused_kernels.h"
#include "liquid/pressure/pressure_field.h"
#include "liquid/saved_state.h"

namespace meniscus {
namespace {

enum Field : uint { numberField, massField, complianceField, sourceField, fieldCount };

}  // namespace

TrappedAir::TrappedAir(Device& device, const Tiles& tiles, StepLengths step, float atmosphere,
                       float relaxationRate)
    : device_(&device),
      step_(step),
      atmosphere_(atmosphere),
      relaxationRate_(relaxationRate),
      labelling_(device, tiles, Labelling::Of::air, fieldCount),
      survivors_(tiles.allocateList(componentsPerTile)),
      anyPocket_(device.allocate<uint>(1)) {}

Floats TrappedAir::compliance() const { return labelling_.extraField(complianceField); }

PocketFields TrappedAir::pockets() const {
  return {.number = labelling_.extraField(numberField),
          .mass = labelling_.extraField(massField),
          .compliance = compliance(),
          .source = labelling_.extraField(sourceField),
          .survivors = device_->isSplit() ? survivorsOfAll_.from(0) : survivors_.words()};
}

PocketPasses TrappedAir::prepare(const CutFields& cut, const AirFields& fields, const Enclosure& enclosure,
                                 const PoissonSystem& poisson) {
  const LabellingPasses labelling = labelling_.prepare(cut, fields.fraction, enclosure);
  const Uints rows = labelling.plant.rows;
  const Forest& forest = labelling.plant.forest;
  return {.labelling = labelling,
          .join = {.grid = cut.grid, .rows = rows, .forest = forest, .released = fields.released},
          .takeBack = {.rows = rows,
                       .forest = forest,
                       .unreleased = fields.unreleased,
                       .released = fields.released,
                       .fraction = fields.fraction},
          .clear = {.rows = rows, .pockets = pockets(), .mostNumbers = labelling_.numberCount().most},
          .survivors = {.rows = rows, .pockets = pockets(), .numbers = labelling_.components().numbers},
          .tally = {.set = labelling_.components(),
                    .cut = cut,
                    .pockets = pockets(),
                    .fraction = fields.fraction,
                    .density = fields.density,
                    .pressure = poisson.unknown()},
          .settle = {.set = labelling_.components(),
                     .pockets = pockets(),
                     .fraction = fields.fraction,
                     .pressure = poisson.unknown(),
                     .pressureRows = poisson.multigrid().finestRows().marks(),
                     .anyPocket = anyPocket_,
                     .step = step_,
                     .atmosphere = atmosphere_,
                     .relaxationRate = relaxationRate_}};
}

bool TrappedAir::label(const PocketPasses& passes) {
  const LabellingPasses& labelling = passes.labelling;
  const Floats fraction = passes.takeBack.fraction;
  const Count cells = labelling_.rows().cellCount();
  Halo& halo = labelling_.rows().halo();
  halo.share(fraction, 1, 1);
  labelling_.connect(labelling);
  device_->run(passes.join, cells);
  labelling_.connectRanks(labelling);
  device_->run(passes.takeBack, cells);
  if (!labelling_.number(labelling)) return false;
  halo.share(fraction, 1, 2);
  if (mayExist_ && device_->isSplit()) {
    countSurvivorsOfAll(passes.survivors);
  } else if (mayExist_) {
    device_->run(passes.clear, cells);
    device_->run(passes.survivors, cells);
  }
  return true;
}

void TrappedAir::countSurvivorsOfAll(CountSurvivorsArgs count) {
  survivorsOfAll_ = device_->allocate<uint>(lastNames_);
  count.pockets = pockets();
  const Count cells = labelling_.rows().cellCount();
  device_->run(ClearSurvivorsArgs{.rows = count.rows, .pockets = count.pockets, .mostNumbers = lastNames_},
               cells);
  device_->run(count, cells);
  const std::vector<uint> own = device_->download(survivorsOfAll_);
  std::vector<std::uint64_t> all(own.begin(), own.end());
  device_->ranks().sum(all);
  device_->upload(survivorsOfAll_.from(0), std::vector<uint>(all.begin(), all.end()));
}

void TrappedAir::find(const CutFields& cut, const AirFields& fields, const Enclosure& enclosure,
                      PoissonSystem& poisson) {
  PocketPasses passes = prepare(cut, fields, enclosure, poisson);
  if (labelling_.suitsOneGroup()) {
    mayExist_ = mayHaveVoids_ = true;
    return device_->run(passes, 1);
  }

  const RowSet& rows = labelling_.rows();
  const bool hadPockets = mayExist_;
  mayExist_ = mayHaveVoids_ = label(passes);
  if (!mayExist_) {
    if (hadPockets) {
      rows.clear(pockets().number, fieldCount);
      rows.halo().clearGhosts(asWords(compliance()), 1);
    }
    return;
  }

  // Labelling may have moved some of their arrays.
  passes.tally.set = passes.settle.set = labelling_.components();
  passes.tally.pockets = passes.settle.pockets = pockets();
  device_->run(passes.tally, labelling_.chunkCount());
  labelling_.sumTallies(pocketTerms);
  if (device_->readsAtOnce()) device_->clear(anyPocket_);
  device_->run(passes.settle, rows.cellCount());
  if (device_->readsAtOnce()) mayExist_ = device_->ranks().any(device_->download(anyPocket_)[0] != 0);
  if (device_->isSplit()) lastNames_ = labelling_.nameCount();
  rows.halo().share(compliance(), 1, pressureReach);
}

void TrappedAir::buildEquation(const BuildPressureEquationArgs& built, Count cells) const {
  if (!mayExist_) return device_->run(built, cells);
  const CouplePocketsArgs couple{.equation = built.equation,
                                 .fraction = built.fraction,
                                 .openArea = built.openArea,
                                 .velocity = built.velocity,
                                 .inletFlux = built.inletFlux,
                                 .compliance = compliance(),
                                 .source = pockets().source,
                                 .step = step_,
                                 .gravity = built.gravity,
                                 .hasInletFlux = built.hasInletFlux};
  device_->runFused(BuildPressureWithPocketsArgs{.first = built, .second = couple}, cells);
}

PcgSystem& TrappedAir::constrain(PoissonSystem& poisson) {
  // At a short step c P₀ would dwarf the rest of the right side, and the tolerance would not bind the liquid.
  // So a pocket's residual counts as the gradient that its error in pressure makes over some cells.
  constexpr float cells = 30;
  poisson.discountResiduals(compliance(), mayExist_ ? cells : 0);
  if (!mayExist_) return poisson;
  return system_.emplace(*device_, poisson, labelling_, compliance());
}

CorrectDensitySourcesArgs TrappedAir::densityCorrection(const BuildDensityEquationArgs& built,
                                                        Floats fraction) const {
  return {.equation = built.equation,
          .compliance = compliance(),
          .density = built.fraction,
          .fraction = fraction,
          .openShare = built.openShare};
}

void TrappedAir::save(Record& record) const {
  saveField(*device_, labelling_.rows(), pockets().number, 2, "air", record);
}

void TrappedAir::restore(const Record& record) {
  restoreField(*device_, labelling_.rows(), pockets().number, 2, "air", record);
  mayExist_ = true;
  lastNames_ = componentsPerTile * (labelling_.rows().tiles().whole().size() + 1);
}

}  // namespace meniscus
