#pragma once

#include "liquid/solver.h"
#include "liquid/sources/disc_emitter.h"

namespace meniscus {

/// Emitters, drains and open sides, with their accounts in particles: emitted minus drained is the change
/// in the count. Each method costs nothing in a scene that has none.
class Sources {
 public:
  /// The solver's first particles have the ids below `firstId`.
  Sources(Device& device, std::vector<DiscEmitter> discEmitters, const Shapes& drains, uint firstId);

  /// Before the solver projects, and after it has extrapolated.
  void openInlets(const Solver& solver, double time, double duration);
  void driveInlets(const Solver& solver);
  /// Those that are open.
  std::vector<Inlet> inlets() const;
  /// On the moved particles, before the solver gathers them.
  void drain(Solver& solver);
  void emit(Solver& solver, double time, double duration);
  /// After the solver has gathered.
  void settleAccounts(Solver& solver);

  DiscEmitter& discEmitter(std::size_t index) { return discEmitters_.at(index); }
  double topSpeed(double time) const;
  std::uint64_t emitted() const { return offered_ - refused_; }
  std::uint64_t drained() const { return removed_ - refused_; }
  /// True once the emitters have been held back for lack of room. They open again as room is freed.
  bool hasFilledUp() const { return hasFilledUp_; }

  void save(Record& record) const;
  void restore(const Record& record);

 private:
  Device* device_;
  std::vector<DiscEmitter> discEmitters_;
  std::vector<std::pair<Inlet, CellRegion>> openInlets_;
  Shapes drains_;
  Buffer<Birth> births_;
  Buffer<uint> refusedInStep_;
  uint firstId_;
  std::uint64_t offered_ = 0;
  std::uint64_t refused_ = 0;
  std::uint64_t removed_ = 0;
  bool mayHaveRemoved_ = false;
  bool hasFilledUp_ = false;
};

}  // namespace meniscus
