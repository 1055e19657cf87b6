#include "liquid/sources/sources.h"

#include <utility>

#include "liquid/sources/source_kernels.h"

namespace meniscus {

namespace {

/// Merged particles count as all that they may split into.
uint roomIn(const Solver& solver) {
  const std::uint64_t most = solver.settings().mostParticles;
  return most - std::min(solver.wholeParticles(), most);
}

bool hasOutlets(const Solver& solver, const Shapes& drains) {
  return drains.count > 0 || (solver.container().openSides | solver.container().seaSides) != 0;
}

}  // namespace

Sources::Sources(Device& device, std::vector<CompiledEmitter> emitters, const ShapeSet& emitterShapes,
                 const Regions& drains, uint firstId)
    : device_(&device),
      emitters_(std::move(emitters)),
      emitterShapes_(&emitterShapes),
      drains_(&drains),

      firstId_(firstId) {}

void Sources::setEmitters(std::vector<CompiledEmitter> emitters, const Origins& origins) {
  for (std::size_t index = 0; index < emitters.size(); ++index) {
    if (origins[index]) emitters[index].goOnFrom(emitters_[*origins[index]]);
  }
  emitters_ = std::move(emitters);
}

double Sources::topSpeed(double time) const {
  double speed = 0;
  for (const CompiledEmitter& emitter : emitters_) speed = std::max(speed, emitter.speedAround(time));
  return speed;
}

Bounds Sources::emitterBounds(double time, double duration) const {
  Bounds bounds = emptyBounds();
  for (const CompiledEmitter& emitter : emitters_) {
    if (emitter.speedAround(time) == 0) continue;
    bounds = mergeBounds(bounds, mergeBounds(emitter.boundsAt(time), emitter.boundsAt(time + duration)));
  }
  return bounds;
}

void Sources::openInlets(const Solver& solver, double time, double duration) {
  const Colliders& colliders = solver.colliders();
  openInlets_.clear();
  for (const CompiledEmitter& emitter : emitters_) emitter.placeShape(time + duration / 2);
  if (emitters_.empty() || roomIn(solver) == 0) return;
  for (const CompiledEmitter& emitter : emitters_) {
    const std::optional<Inlet> inlet = emitter.inletAt(time + duration / 2);
    if (!inlet) continue;
    const CellRegion region =
        overlapOf(colliders.regionAround(
                      inlet->shape == discEmitter ? boundsOf(*inlet) : emitterShapes_->bounds(inlet->shape),
                      inletDepth + 1),
                  solver.tiles().table().cells());
    device_->run(OpenInletArgs{.cut = colliders.cut(),
                               .flux = colliders.inletFlux(),
                               .emitterShapes = emitterShapes_->view(),
                               .inlet = *inlet,
                               .region = region},
                 volumeOf(region.size));
    openInlets_.emplace_back(*inlet, region);
  }
}

OpenInlets Sources::inlets() const {
  OpenInlets inlets{.shapes = emitterShapes_->view()};
  for (const auto& open : openInlets_) inlets.list.push_back(open.first);
  return inlets;
}

void Sources::driveInlets(const Solver& solver) {
  const Floats change = solver.velocityChange();
  for (const auto& [inlet, region] : openInlets_) {
    device_->run(DriveInletArgs{.cut = solver.colliders().cut(),
                                .activeRows = solver.activeRows().marks(),
                                .flux = solver.colliders().inletFlux(),
                                .velocity = solver.velocity(),
                                .change = change,
                                .emitterShapes = emitterShapes_->view(),
                                .inlet = inlet,
                                .region = region,
                                .hasChange = change.at != nullptr},
                 volumeOf(region.size));
  }
}

bool Sources::mayDrain(const Solver& solver) const { return hasOutlets(solver, drains_->view()); }

void Sources::drain(Solver& solver, const Shapes& drains) {
  if (!hasOutlets(solver, drains)) return;
  const Stage stage(*device_, "sources");
  const RemovedParticleCounts removed = memberOf(solver.stepState(), &StepState::removed);
  const DrainParticlesArgs args{.before = solver.particles().sorted(),
                                .particles = solver.particles().moved(),
                                .drains = drains,
                                .removed = removed,
                                .drainedVolume = {removed.at->drainedVolume},
                                .domain = solver.container().domain};
  if (drains.count > 0) {
    device_->run(args, solver.particles().count());
  } else {
    device_->run(DrainAtSidesArgs{.drain = args, .bins = solver.particles().bins()},
                 solver.particles().wetTileCount(tileSide));
  }
  mayHaveRemoved_ = true;
}

void Sources::emit(Solver& solver, double time, double duration) {
  if (emitters_.empty()) return;
  const uint room = roomIn(solver);
  std::vector<Birth> births;
  for (CompiledEmitter& emitter : emitters_)
    hasFilledUp_ |= !emitter.emit(time, duration, solver.gravity(), solver.container().domain, room, births);
  add(solver, births);
}

void Sources::add(Solver& solver, const std::vector<Birth>& births) {
  if (births.empty()) return;
  ParticleStore& particles = solver.particles();

  const Stage stage(*device_, "sources");
  if (splitWords(nextId(solver) + births.size() - 1).y > 0) particles.declareHighIds();
  // Each rank makes an equal share, which the next sort sends where it belongs.
  const Ranks& ranks = device_->ranks();
  const std::size_t first = births.size() * ranks.rank() / ranks.size();
  const std::size_t count = births.size() * (ranks.rank() + 1) / ranks.size() - first;
  const auto share = std::span(births).subspan(first, count);
  device_->replace(births_, std::vector(share.begin(), share.end()));
  const std::uint64_t firstId = nextId(solver) + first;
  const uint firstPlace = particles.append(count);
  const RemovedParticleCounts removed = memberOf(solver.stepState(), &StepState::removed);
  device_->run(EmitParticlesArgs{.container = solver.container(),
                                 .particles = particles.moved(),
                                 .affine = particles.affine(),
                                 .births = births_,
                                 .emitterShapes = emitterShapes_->view(),
                                 .drains = drains_->view(),
                                 .removed = removed,
                                 .drainedVolume = {removed.at->drainedVolume},
                                 .highIds = particles.highIds(),
                                 .streams = particles.sourceStreams(),
                                 .firstId = splitWords(firstId),
                                 .firstPlace = firstPlace,
                                 .hasAffine = particles.affine().at != nullptr,
                                 .hasHighIds = particles.highIds().at != nullptr},
               count);
  offeredInStep_ += births.size();
  offered_ += births.size();
  mayHaveRemoved_ |=
      colliderCount(solver.container().colliders) + emitterShapes_->view().count + drains_->view().count > 0;
}

void Sources::readAccounts(Solver& solver, double time) {
  areRoomsFull_ = Readback<uint>();
  if (std::ranges::any_of(emitters_, [&](const CompiledEmitter& emitter) { return emitter.isDue(time); })) {
    std::vector<vec3> mouths(emitters_.size());
    std::ranges::transform(emitters_, mouths.begin(),
                           [&](const CompiledEmitter& emitter) { return emitter.mouthAt(time); });
    areRoomsFull_ = solver.rooms()->areFull(mouths);
    timeOfRooms_ = time;
  }
  removedInStep_ = mayHaveRemoved_ ? device_->readBack(memberOf(solver.stepState(), &StepState::removed), 1)
                                   : Readback<RemovedParticles>({RemovedParticles{}});
}

void Sources::settleAccounts(Solver& solver, VolumeLedger& ledger) {
  for (std::size_t i = 0; const uint isFull : areRoomsFull_.get()) {
    CompiledEmitter& emitter = emitters_[i++];
    emitter.setShut(isFull != 0 && emitter.isDue(timeOfRooms_));
  }

  const RemovedParticles removed = removedInStep_.get()[0];
  solver.particles().dropRemoved(removed.refused + removed.drained);

  std::array<std::uint64_t, 3> ofAll{removed.refused, removed.drained,
                                     joinWords({removed.drainedVolume[0], removed.drainedVolume[1]})};
  if (std::exchange(mayHaveRemoved_, false)) device_->ranks().sum(ofAll);
  const auto [refused, drained, drainedVolume] = ofAll;
  removed_ += refused + drained;
  refused_ += refused;
  ledger.emitted += (std::exchange(offeredInStep_, 0) - refused) * unitsPerParticle;
  ledger.drained += drainedVolume;
}

}  // namespace meniscus
