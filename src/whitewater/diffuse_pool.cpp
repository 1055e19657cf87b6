#include "whitewater/diffuse_pool.h"

#include "core/record.h"
#include "liquid/sources/forces.h"
#include "whitewater/birth_kernels.h"
#include "whitewater/motion_kernels.h"
#include "whitewater/pool_kernels.h"

namespace meniscus {
namespace {

Flow flowOf(const Solver& solver, Floats velocity) {
  return {solver.colliders().cut(), solver.fraction(), velocity};
}

}  // namespace

DiffusePool::DiffusePool(Device& device, const Scene& scene, const Solver& solver, const Regions& drains,
                         const Forces& forces)
    : device_(&device),
      solver_(&solver),
      forces_(&forces),
      drains_(&drains),
      behaviour_(scene),
      capacity_(scene.whitewater.capacity),
      attributes_(device, capacity_, {}),
      order_(device.allocate<uint>(capacity_)),
      places_(device.allocate<uint>(capacity_ + 1)),
      firstBirths_(solver.tiles().allocateList(tileCells)),
      living_(device.allocate<uint>(1)),
      admitted_(device.allocate<uint>(3)),
      present_(device.allocate<uint>(1)),
      tallies_(device.allocate<uint>(3)),
      totals_(device.allocate<BirthTotals>(1)),
      migration_(device) {
  attributes_.declare({.name = "kind", .initial = 0u, .isAdvected = true, .isRequired = true}, 0);
  attributes_.declare({.name = "life", .isAdvected = true, .isRequired = true, .isExported = false}, 0);
  attributes_.declare({.name = "age", .isAdvected = true}, 0);
  attributes_.declare({.name = "size", .initial = usualSize, .isAdvected = true, .lengthDimension = 1}, 0);
  attributes_.declare(
      {.name = "cross_section", .initial = usualCrossSection, .isAdvected = true, .lengthDimension = 2}, 0);
}

DiffuseParticles DiffusePool::view(AttributeTable::Set set) const {
  return {attributes_.view(set),
          attributes_.streams<uint>("kind", set),
          attributes_.streams<float>("life", set),
          attributes_.streams<float>("age", set),
          attributes_.streams<float>("size", set),
          attributes_.streams<float>("cross_section", set)};
}

std::uint64_t DiffusePool::bytesFor(uint capacity) {
  return capacity * 2 * (sizeof(DiffuseParticle) + sizeof(uint));
}

void DiffusePool::advance(double time) {
  const Stage stage(*device_, "whitewater");
  if (device_->isSplit()) migrate();
  const Flow flow = flowOf(*solver_, solver_->velocity());
  advect(flow, time);
  spawn(flow, solver_->particles().moved());
  compact();
}

void DiffusePool::advanceOverBake(double time) {
  const Stage stage(*device_, "whitewater");
  const Flow flow = flowOf(*solver_, solver_->transferredVelocity());
  advect(flow, time);
  spawn(flow, solver_->particles().sorted());
  compact();
}

void DiffusePool::advect(const Flow& flow, double time) {
  device_->run(AdvectDiffuseArgs{.flow = flow,
                                 .source = diffuse(),
                                 .target = moved(),
                                 .forces = forces_->fields(*solver_),
                                 .step = solver_->stepLength(),
                                 .gravity = solver_->gravity(),
                                 .time = float(time),
                                 .sprayDrag = behaviour_.sprayDrag,
                                 .boilSpeed = behaviour_.boilSpeed,
                                 .bubbleRise = behaviour_.bubbleRise,
                                 .ageing = behaviour_.ageing},
               count());
  solver_->collide(diffuse().particles, moved().particles, count());
}

void DiffusePool::spawn(const Flow& flow, const Particles& parents) {
  const RowSet& active = solver_->activeRows();
  const SpawnCells cells{.flow = flow,
                         .bins = solver_->particles().bins(),
                         .rows = active.rows(),
                         .rowCount = active.rowCount().counter,
                         .firstBirths = firstBirths_,
                         .birthRates = behaviour_.birthRates,
                         .inceptionSpeed = behaviour_.inceptionSpeed,
                         .metre = behaviour_.metre,
                         .seed = scramble(steps_++)};
  const uint mostPerCell =
      std::numeric_limits<int>::max() / tileCells / (solver_->tiles().whole().size() + 1);
  device_->run(CountBirthsArgs{.cells = cells,
                               .step = solver_->stepLength(),

                               .mostPerCell = float(mostPerCell)},
               active.cellCount());
  device_->scan(firstBirths_, firstBirths_, active.cellCount());
  if (device_->isSplit()) {
    admitAmongRanks();
  } else {
    device_->run(AdmitBirthsArgs{.firstBirths = firstBirths_,
                                 .rowCount = cells.rowCount,
                                 .living = living_,
                                 .admitted = admitted_,
                                 .present = present_,
                                 .totals = totals_,
                                 .capacity = capacity_},
                 1);
  }
  device_->run(SpawnDiffuseArgs{.cells = cells,
                                .parents = parents,
                                .diffuse = moved(),
                                .living = living_,
                                .admitted = admitted_,
                                .totals = totals_,
                                .ownBirths = ownBirths_,
                                .sizes = behaviour_.sizes,
                                .isSplit = device_->isSplit()},
               {admitted_, 1, capacity_});
}

void DiffusePool::compact() {
  const Count present(present_, 1, capacity_);
  device_->run(MarkSurvivorsArgs{.container = solver_->container(),
                                 .drains = drains_->view(),
                                 .before = diffuse().particles,
                                 .living = living_,
                                 .diffuse = moved(),
                                 .marks = places_},
               present);
  device_->scan(places_, places_, present);
  device_->run(ListSurvivorsArgs{.places = places_, .present = present_, .order = order_, .living = living_},
               present);
  attributes_.permute(order_, count());
}

void DiffusePool::clear() {
  device_->clear(living_);
  device_->clear(totals_);
  steps_ = 0;
}

WhitewaterCounts DiffusePool::counts() {
  device_->clear(tallies_);
  device_->run(TallyKindsArgs{.kind = diffuse().kind, .tallies = tallies_}, count());
  const std::vector<uint> own = device_->download(tallies_);
  std::vector<std::uint64_t> tallies(own.begin(), own.end());
  device_->ranks().sum(tallies);
  return {tallies[foamKind], tallies[sprayKind], tallies[bubbleKind],
          joinWords(device_->download(totals_)[0].overflow)};
}

void DiffusePool::save(Record& record) const {
  const uint living = device_->download(living_)[0];
  const BirthTotals totals = device_->download(totals_)[0];
  attributes_.save(record, "whitewater", living);
  record.putValue("whitewater.steps", steps_);
  record.putValue("whitewater.born", joinWords(totals.born));
  record.putValue("whitewater.overflow", joinWords(totals.overflow));
}

void DiffusePool::restore(const Record& record) {
  const uint living = attributes_.restore(record, "whitewater", AttributeTable::Set::current);
  device_->upload(living_.from(0), {living});

  steps_ = record.value<uint>("whitewater.steps");
  const BirthTotals totals{splitWords(record.value<std::uint64_t>("whitewater.born")),
                           splitWords(record.value<std::uint64_t>("whitewater.overflow"))};
  device_->upload(totals_.from(0), {totals});
}

}  // namespace meniscus
