#include "liquid/pressure/body_coupling.h"

#include "liquid/pressure/body_group_kernels.h"
#include "liquid/pressure/surfel_load_kernels.h"
#include "liquid/thin_walls/slip_kernels.h"

namespace meniscus {
namespace {

constexpr uint surfelsPerBatch = 32;

SpatialVector wrenchOf(const SurfelLoad& load) { return {load.force, load.torque}; }

}  // namespace

BodyCoupling::BodyCoupling(Device& device, Colliders& colliders)
    : device_(&device),
      colliders_(&colliders),
      isOnCpu_(device.info().kind == DeviceKind::cpu),
      gridWrenches_(device, 0),
      sharedSurfels_(device, colliders.tiles()) {}

void BodyCoupling::followColliders() {
  Device& device = *device_;
  const Colliders& colliders = *colliders_;
  gridWrenches_ = WrenchSums(device, colliders.count());
  responses_ = device.allocate<SolidMotion>(colliders.count());
  surfelLoads_ = device.allocate<SurfelLoad>(colliders.count());
  pushedBodies_.clear();

  std::vector<Surfel> surfels;
  std::vector<SurfelBatch> batches;
  std::vector<uint> starts{0};
  for (uint id = 0; id < colliders.count(); ++id) {
    uint first = surfels.size();
    std::ranges::copy(colliders.shapes().surfels(id), std::back_inserter(surfels));
    for (; first < surfels.size(); first += surfelsPerBatch)
      batches.push_back(
          {id, first, std::min<uint>(first + surfelsPerBatch, surfels.size()), colliders.moves(id)});
    starts.push_back(batches.size());
  }
  surfelCount_ = surfels.size();
  device.replace(surfels_, surfels);
  batches_ = device.store(batches);
  batchStarts_ = device.store(starts);
  surfelTallies_ = device.allocate<SurfelLoad>(batches.size());
}

void BodyCoupling::sumGridWrenches(Floats pressure) const {
  const CutFields& cut = colliders_->cut();
  const TallyPressureArgs tally{.cut = cut,
                                .parts = gridWrenches_.parts(),
                                .pressure = pressure,
                                .tallies = gridWrenches_.buffers().tallies};
  const RespondToWrenchesArgs respond{.sum = gridWrenches_.buffers(),
                                      .motions = cut.container.colliders.motions,
                                      .mobilities = colliders_->mobilities(),
                                      .responses = responses_};
  if (isOnCpu_) {
    device_->run(tally, gridWrenches_.tallyCount());
    gridWrenches_.mergeTallies();
    device_->run(respond, colliders_->count());
  } else {
    device_->run(TallyPressureByCellsArgs{.tally = tally}, gridWrenches_.tallyCount(workgroupSize));
    gridWrenches_.mergeTallies();
    device_->run(RespondInGroupsArgs{.respond = respond}, colliders_->count());
  }
}

SolidMotions BodyCoupling::unforcedMotions(std::span<const FreeBody> bodies) const {
  std::vector<SolidMotion> motions = colliders_->motions();
  for (const FreeBody& body : bodies) setTwist(motions[body.solid], body.twist);
  device_->upload(responses_.from(0), motions);
  return responses_;
}

void BodyCoupling::sumSurfelLoads(const PressureField& field, Floats velocity,
                                  std::span<const FreeBody> bodies) const {
  if (batches_.size() == 0) return;
  const ShapeSet& shapes = colliders_->shapes();
  for (std::size_t id = 0, first = 0; id < colliders_->count(); first += shapes.surfels(id++).size()) {
    if (shapes.deforming(id) != nullptr) device_->upload(surfels_.from(first), shapes.surfels(id));
  }
  TallySurfelsArgs tally{.field = field,
                         .velocity = velocity,
                         .motions = unforcedMotions(bodies),
                         .surfels = surfels_,
                         .batches = batches_,
                         .tallies = surfelTallies_};
  if (device_->isSplit()) sharedSurfels_.read(tally, batches_.size(), surfelCount_);
  device_->run(tally, batches_.size());
  device_->run(SumSurfelLoadsArgs{.tallies = surfelTallies_, .starts = batchStarts_, .sums = surfelLoads_},
               surfelLoads_.size());
}

void BodyCoupling::addSlipFlux(const Equation& equation, Count cells, Floats velocity, Floats fraction,
                               std::span<const FreeBody> bodies, float kickDuration) {
  if (!colliders_->anyIsThin()) return;
  device_->run(AddSlipFluxArgs{.cut = colliders_->cut(),
                               .equation = equation,
                               .motions = unforcedMotions(bodies),
                               .velocity = velocity,
                               .fraction = fraction,
                               .scale = -1 / kickDuration},
               cells);
}

ExtraTerm BodyCoupling::couple(const Equation& equation, Count cells, std::span<const FreeBody> bodies,
                               float kickDuration) {
  if (!colliders_->anyMoves()) return {};
  std::vector<SolidMotion> motions = colliders_->motions();
  for (const FreeBody& body : bodies) setTwist(motions[body.solid], body.twistAfter(kickDuration));
  colliders_->setMotions(std::move(motions));
  if (!bodies.empty()) {
    colliders_->setMobilities(bodies);
    gridWrenches_.chooseBodies(*colliders_, bodies, faceReach);
  }
  const CutFields& cut = colliders_->cut();
  device_->run(AddColliderOutflowArgs{.cut = cut,
                                      .matrix = equation.matrix,
                                      .motions = cut.container.colliders.motions,
                                      .sums = equation.rightSide,
                                      .scale = -1 / kickDuration},
               cells);
  if (std::ranges::any_of(colliders_->shapes().poses(), &PlacedShape::deformations))
    device_->run(
        AddDeformationOutflowArgs{
            .cut = cut, .matrix = equation.matrix, .sums = equation.rightSide, .scale = -1 / kickDuration},
        cells);
  if (bodies.empty()) return {};
  return [this, matrix = equation.matrix, cells](Floats values, Floats sums) {
    sumGridWrenches(values);
    device_->run(
        AddColliderOutflowArgs{
            .cut = colliders_->cut(), .matrix = matrix, .motions = responses_, .sums = sums, .scale = 1},
        cells);
  };
}

bool BodyCoupling::renew(const PressureField& field, Floats velocity, std::span<FreeBody> bodies,
                         float kickDuration) {
  // Where colliders move, the cells will have been cut again by the time that anyone asks for the wrenches.
  if (colliders_->anyMoves()) sumSurfelLoads(field, velocity, bodies);
  if (bodies.empty()) return false;
  sumGridWrenches(field.pressure);
  const Readback<SurfelLoad> readLoads = device_->readBack(surfelLoads_.from(0), surfelLoads_.size());
  const std::vector<SpatialVector> ofGrid = gridWrenches_.download();
  const std::vector<SurfelLoad> loads = device_->ranks().fromFirst(readLoads.get());
  bool hasChanged = false;
  for (FreeBody& body : bodies) {
    const SurfelLoad& load = loads[body.solid];
    const SpatialVector pressure = ofGrid[body.solid];
    const SpatialVector before = body.twistAfter(kickDuration, pressure);
    body.correct(pressure, wrenchOf(load), {load.linear, load.coupling, load.angular}, length(field.gravity));
    const SpatialVector change = body.twistAfter(kickDuration, pressure) - before;
    hasChanged |= power(change, change) > 0;
  }
  return hasChanged;
}

void BodyCoupling::applyPressure(Floats pressure, std::span<const FreeBody> bodies, float kickDuration) {
  if (bodies.empty()) return;
  sumGridWrenches(pressure);
  colliders_->kick(gridWrenches_.buffers().sums, kickDuration);
  pushedBodies_.assign(bodies.begin(), bodies.end());
  pushDuration_ = kickDuration;
}

std::vector<SpatialVector> BodyCoupling::wrenches(const PressureField& field, Floats velocity) const {
  if (!colliders_->anyMoves()) sumSurfelLoads(field, velocity, {});
  std::vector<SpatialVector> wrenches(surfelLoads_.size());
  std::ranges::transform(device_->ranks().fromFirst(device_->download(surfelLoads_)), wrenches.begin(),
                         wrenchOf);
  if (pushedBodies_.empty()) return wrenches;
  const std::vector<SpatialVector> ofGrid = gridWrenches_.download();
  for (const FreeBody& body : pushedBodies_) {
    const SpatialVector kick = body.twistAfter(pushDuration_, ofGrid[body.solid]) - body.twist;
    wrenches[body.solid] =
        ofGrid[body.solid] + body.subgrid.correction - 1 / pushDuration_ * (body.subgrid.layerInertia * kick);
  }
  return wrenches;
}

}  // namespace meniscus
