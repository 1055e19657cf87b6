// What a scene needs, worked out before it is allocated.
#pragma once

#include "liquid/solver.h"
#include "meniscus/world.h"

namespace meniscus {

struct SceneSize {
  std::uint64_t particles;  ///< At the start.
  std::uint64_t tiles;
  UnitBytes bytes;  ///< The solver's.
};

/// Ids of the first particles have 32 bits.
std::uint64_t particleLimit(uint ranks);

/// Of one rank. Throws SceneError past the particle limit or the memory that this process may have. The error
/// names the setting that costs most.
std::uint64_t bytesIfAffordable(Ranks& ranks, const Scene& scene, const SceneSize& size,
                                const char* hedge = "");

/// Stops a world on the CPU while it is still whole, once it has outgrown the memory that the process may
/// have.
class MemoryWatch {
 public:
  /// From now on it also leaves enough to write a cache's frame and a checkpoint.
  void keepRoomToSave() { keepsRoom_ = true; }

  /// Before a step. Throws MemoryError.
  void check(const Solver& solver, double time);

 private:
  bool keepsRoom_ = false;
  uint particles_ = 0;  ///< These two are as of the last step.
  uint tiles_ = 0;
  double checkedBytes_ = 0;
};

}  // namespace meniscus
