#include "whitewater/diffuse_pool.h"

#include "liquid/saved_state.h"
#include "whitewater/birth_kernels.h"
#include "whitewater/motion_kernels.h"
#include "whitewater/pool_kernels.h"

namespace meniscus {
namespace {

Flow flowOf(const Solver& solver) { return {solver.colliders().cut(), solver.fraction(), solver.velocity()}; }

std::uint64_t joined(uvec2 words) { return std::uint64_t{words.y} << 32 | words.x; }
uvec2 split(std::uint64_t total) { return {uint(total), uint(total >> 32)}; }

}  // namespace

DiffusePool::Store::Store(Device& device, uint capacity)
    : position(device.allocate<float>(std::size_t{3} * capacity)),
      velocity(device.allocate<float>(position.size())),
      id(device.allocate<uint>(capacity)),
      kind(device.allocate<uint>(capacity)),
      life(device.allocate<float>(capacity)) {}

DiffusePool::DiffusePool(Device& device, const Scene& scene, const Solver& solver, const Shapes& drains)
    : device_(&device),
      solver_(&solver),
      drains_(drains),
      behaviour_(scene),
      capacity_(scene.whitewater.capacity),
      diffuse_(device, capacity_),
      moved_(device, capacity_),
      places_(device.allocate<uint>(capacity_ + 1)),
      firstBirths_(device.allocate<uint>(solver.grid().fieldSize + 1)),
      living_(device.allocate<uint>(1)),
      admitted_(device.allocate<uint>(1)),
      present_(device.allocate<uint>(1)),
      tallies_(device.allocate<uint>(3)),
      ledger_(device.allocate<Ledger>(1)) {}

std::uint64_t DiffusePool::bytesFor(uint capacity, const Grid& grid) {
  return capacity * (2 * sizeof(DiffuseParticle) + sizeof(uint)) + grid.fieldSize * sizeof(uint);
}

void DiffusePool::advance(float duration) {
  const Stage stage(*device_, "whitewater");
  move(duration);
  spawn(duration);
  pack();
}

void DiffusePool::move(float duration) {
  device_->run(AdvectDiffuseArgs{.flow = flowOf(*solver_),
                                 .source = diffuse(),
                                 .target = moved_.view(),
                                 .gravity = solver_->settings().gravity,
                                 .bubbleRise = behaviour_.bubbleRise,
                                 .ageing = behaviour_.ageing,
                                 .duration = duration},
               count());
  if (solver_->settings().solids.empty()) return;
  solver_->colliders().keepOut(diffuse().particles, moved_.view().particles, count());
}

void DiffusePool::spawn(float duration) {
  const RowSet& active = solver_->activeRows();
  const SpawnCells cells{.flow = flowOf(*solver_),
                         .bins = solver_->particles().bins(),
                         .rows = active.rows(),
                         .rowCount = active.rowCount().counter,
                         .firstBirths = firstBirths_,
                         .breakingSpeed = behaviour_.breakingSpeed,
                         .seed = scramble(steps_++)};
  const uint mostPerCell = std::numeric_limits<int>::max() / firstBirths_.size();
  device_->run(CountBirthsArgs{.cells = cells,
                               .birthsPerCell = behaviour_.birthRate * duration,
                               .mostPerCell = float(mostPerCell)},
               active.cellCount());
  device_->scan(firstBirths_, firstBirths_, active.cellCount());
  device_->run(AdmitBirthsArgs{.firstBirths = firstBirths_,
                               .rowCount = cells.rowCount,
                               .living = living_,
                               .admitted = admitted_,
                               .present = present_,
                               .ledger = ledger_,
                               .capacity = capacity_},
               1);
  device_->run(SpawnDiffuseArgs{.cells = cells,
                                .parents = solver_->particles().moved(),
                                .diffuse = moved_.view(),
                                .living = living_,
                                .admitted = admitted_,
                                .ledger = ledger_},
               {admitted_, 1, capacity_});
}

void DiffusePool::pack() {
  const Count present(present_, 1, capacity_);
  device_->run(
      MarkSurvivorsArgs{
          .container = solver_->container(), .drains = drains_, .diffuse = moved_.view(), .marks = places_},
      present);
  device_->scan(places_, places_, present);
  device_->run(PackSurvivorsArgs{.source = moved_.view(),
                                 .target = diffuse(),
                                 .places = places_,
                                 .present = present_,
                                 .living = living_},
               present);
}

WhitewaterCounts DiffusePool::counts() {
  device_->clear(tallies_);
  device_->run(TallyKindsArgs{.kind = diffuse_.kind, .tallies = tallies_}, count());
  const std::vector<uint> tallies = device_->download(tallies_);
  return {tallies[foamKind], tallies[sprayKind], tallies[bubbleKind],
          joined(device_->download(ledger_)[0].overflow)};
}

void DiffusePool::save(Record& record) const {
  const uint living = device_->download(living_)[0];
  const Ledger ledger = device_->download(ledger_)[0];
  saveParticles(*device_, diffuse().particles, living, "whitewater", record);
  record.put("whitewater.kind", device_->download(diffuse().kind, living));
  record.put("whitewater.life", device_->download(diffuse().life, living));
  record.putValue("whitewater.steps", steps_);
  record.putValue("whitewater.born", joined(ledger.born));
  record.putValue("whitewater.overflow", joined(ledger.overflow));
}

void DiffusePool::restore(const Record& record) {
  const uint living = restoreParticles(*device_, diffuse().particles, capacity_, "whitewater", record);
  device_->upload(living_.from(0), {living});
  device_->upload(diffuse().kind, record.get<uint>("whitewater.kind", living));
  device_->upload(diffuse().life, record.get<float>("whitewater.life", living));
  steps_ = record.value<uint>("whitewater.steps");
  const Ledger ledger{split(record.value<std::uint64_t>("whitewater.born")),
                      split(record.value<std::uint64_t>("whitewater.overflow"))};
  device_->upload(ledger_.from(0), {ledger});
}

}  // namespace meniscus
