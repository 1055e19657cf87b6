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

}  // namespace

Sources::Sources(Device& device, std::vector<DiscEmitter> discEmitters, const Shapes& drains, uint firstId)
    : device_(&device),
      discEmitters_(std::move(discEmitters)),
      drains_(drains),

      firstId_(firstId) {}

double Sources::topSpeed(double time) const {
  double speed = 0;
  for (const DiscEmitter& discEmitter : discEmitters_) speed = std::max(speed, discEmitter.speedAround(time));
  return speed;
}

Bounds Sources::emitterBounds(double time, double duration) const {
  Bounds bounds = emptyBounds();
  for (const DiscEmitter& discEmitter : discEmitters_) {
    if (discEmitter.speedAround(time) == 0) continue;
    bounds =
        mergeBounds(bounds, mergeBounds(discEmitter.boundsAt(time), discEmitter.boundsAt(time + duration)));
  }
  return bounds;
}

void Sources::openInlets(const Solver& solver, double time, double duration) {
  const Colliders& colliders = solver.colliders();
  openInlets_.clear();
  if (roomIn(solver) == 0) return;
  for (const DiscEmitter& discEmitter : discEmitters_) {
    const std::optional<Inlet> inlet = discEmitter.inletAt(time + duration / 2);
    if (!inlet) continue;
    const CellRegion region = colliders.regionAround(boundsOf(*inlet), inletDepth + 1);
    device_->run(
        OpenInletArgs{
            .cut = colliders.cut(), .flux = colliders.inletFlux(), .inlet = *inlet, .region = region},
        volumeOf(region.size));
    openInlets_.emplace_back(*inlet, region);
  }
}

std::vector<Inlet> Sources::inlets() const {
  std::vector<Inlet> inlets(openInlets_.size());
  std::ranges::transform(openInlets_, inlets.begin(), [](const auto& open) { return open.first; });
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
                                .inlet = inlet,
                                .region = region,
                                .hasChange = change.at != nullptr},
                 volumeOf(region.size));
  }
}

void Sources::drain(Solver& solver) {
  if (drains_.count == 0 && (solver.container().openSides | solver.container().seaSides) == 0) return;
  const Stage stage(*device_, "sources");
  const RemovedParticleCounts removed = memberOf(solver.stepState(), &StepState::removed);
  const DrainParticlesArgs args{.before = solver.particles().sorted(),
                                .particles = solver.particles().moved(),
                                .drains = drains_,
                                .removed = removed,
                                .drainedVolume = {removed.at->drainedVolume},
                                .domain = solver.container().domain};
  if (drains_.count > 0) {
    device_->run(args, solver.particles().count());
  } else {
    device_->run(DrainAtSidesArgs{.drain = args, .bins = solver.particles().bins()},
                 solver.particles().wetTileCount(tileSide));
  }
  mayHaveRemoved_ = true;
}

void Sources::emit(Solver& solver, double time, double duration) {
  ParticleStore& particles = solver.particles();
  std::vector<Birth> births;
  for (DiscEmitter& discEmitter : discEmitters_) {
    hasFilledUp_ |= !discEmitter.emit(time, duration, solver.gravity(), solver.container().domain,
                                      roomIn(solver), births);
  }
  if (births.empty()) return;

  const Stage stage(*device_, "sources");
  device_->replace(births_, births);
  const std::uint64_t firstId = nextId(solver);
  if (splitWords(firstId + births.size() - 1).y > 0) particles.declareHighIds();
  const uint firstPlace = particles.append(births.size());
  const RemovedParticleCounts removed = memberOf(solver.stepState(), &StepState::removed);
  device_->run(EmitParticlesArgs{.container = solver.container(),
                                 .particles = particles.moved(),
                                 .affine = particles.affine(),
                                 .births = births_,
                                 .drains = drains_,
                                 .removed = removed,
                                 .drainedVolume = {removed.at->drainedVolume},
                                 .highIds = particles.highIds(),
                                 .viscosities = particles.viscosities(),
                                 .firstId = splitWords(firstId),
                                 .firstPlace = firstPlace,
                                 .hasAffine = particles.affine().at != nullptr,
                                 .hasHighIds = particles.highIds().at != nullptr,
                                 .hasViscosities = particles.viscosities().at != nullptr},
               births.size());
  offeredInStep_ = births.size();
  offered_ += births.size();
  mayHaveRemoved_ |= colliderCount(solver.container().colliders) > 0;
}

void Sources::readAccounts(Solver& solver, double time) {
  areRoomsFull_ = Readback<uint>();
  if (std::ranges::any_of(discEmitters_, [&](const DiscEmitter& emitter) { return emitter.isDue(time); })) {
    std::vector<vec3> mouths(discEmitters_.size());
    std::ranges::transform(discEmitters_, mouths.begin(),
                           [&](const DiscEmitter& emitter) { return emitter.mouthAt(time); });
    areRoomsFull_ = solver.rooms()->areFull(mouths);
    timeOfRooms_ = time;
  }
  removedInStep_ = std::exchange(mayHaveRemoved_, false)
                       ? device_->readBack(memberOf(solver.stepState(), &StepState::removed), 1)
                       : Readback<RemovedParticles>({RemovedParticles{}});
}

void Sources::settleAccounts(Solver& solver, VolumeLedger& ledger) {
  for (std::size_t i = 0; const uint isFull : areRoomsFull_.get()) {
    DiscEmitter& emitter = discEmitters_[i++];
    emitter.setShut(isFull != 0 && emitter.isDue(timeOfRooms_));
  }

  const RemovedParticles removed = removedInStep_.get()[0];

  solver.particles().dropRemoved(removed.refused + removed.drained);
  removed_ += removed.refused + removed.drained;
  refused_ += removed.refused;
  ledger.emitted += std::uint64_t{std::exchange(offeredInStep_, 0) - removed.refused} * unitsPerParticle;
  ledger.drained += joinWords({removed.drainedVolume[0], removed.drainedVolume[1]});
}

}  // namespace meniscus
