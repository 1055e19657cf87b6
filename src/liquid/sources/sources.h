#pragma once

#include "liquid/solver.h"
#include "liquid/sources/compiled_emitter.h"
#include "liquid/sources/open_inlets.h"
#include "liquid/sources/regions.h"
#include "liquid/volume_ledger.h"

namespace meniscus {

/// Emitters, drains and open sides. Each method costs nothing in a scene that has none.
class Sources {
 public:
  /// The solver's first particles have the ids below `firstId`. The shapes and the drains must outlive this.
  Sources(Device& device, std::vector<CompiledEmitter> emitters, const ShapeSet& emitterShapes,
          const Regions& drains, uint firstId);

  void setEmitters(std::vector<CompiledEmitter> emitters, const Origins& origins);

  /// Before the solver projects, and after it has extrapolated.
  void openInlets(const Solver& solver, double time, double duration);
  void driveInlets(const Solver& solver);

  /// Those that are open.
  OpenInlets inlets() const;
  bool mayDrain(const Solver& solver) const;
  /// On the moved particles, before the solver sorts them.
  void drain(Solver& solver) { drain(solver, drains_->view()); }
  void drain(Solver& solver, const Shapes& drains);
  void emit(Solver& solver, double time, double duration);
  /// Those that are in a solid are left out.
  void add(Solver& solver, const std::vector<Birth>& births);
  /// Before the solver's sort, whose wait brings the answers.
  void readAccounts(Solver& solver, double time);
  /// After that sort. It also shuts the emitters whose rooms were full.
  void settleAccounts(Solver& solver, VolumeLedger& ledger);

  CompiledEmitter& emitter(std::size_t index) { return emitters_.at(index); }
  const std::vector<CompiledEmitter>& emitters() const { return emitters_; }
  double topSpeed(double time) const;
  /// Of the emitters that may flow in the `duration` after `time`.
  Bounds emitterBounds(double time, double duration) const;
  std::uint64_t nextId(const Solver& solver) const {
    return firstId_ + offered_ + fromSea_ + solver.resampler().idsTaken();
  }
  /// The sea has added these particles, with the next ids.
  void noteInflow(uint particles) { fromSea_ += particles; }

  /// Since time 0.
  std::uint64_t emittedParticles() const { return offered_ - refused_; }
  std::uint64_t drainedParticles() const { return removed_ - refused_; }
  /// True once the emitters have been held back for lack of room. They open again as room is freed.
  bool hasFilledUp() const { return hasFilledUp_; }

  void save(Record& record) const;
  void restore(const Record& record);

 private:
  Device* device_;
  std::vector<CompiledEmitter> emitters_;
  std::vector<std::pair<Inlet, CellRegion>> openInlets_;
  const ShapeSet* emitterShapes_;
  const Regions* drains_;
  Buffer<Birth> births_;

  uint firstId_;
  std::uint64_t offered_ = 0;
  std::uint64_t fromSea_ = 0;
  std::uint64_t refused_ = 0;
  std::uint64_t removed_ = 0;
  uint offeredInStep_ = 0;
  bool mayHaveRemoved_ = false;
  Readback<RemovedParticles> removedInStep_;
  Readback<uint> areRoomsFull_;
  double timeOfRooms_ = 0;
  bool hasFilledUp_ = false;
};

}  // namespace meniscus
