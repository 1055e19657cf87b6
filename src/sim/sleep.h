// Liquid at rest is not stepped. It falls asleep once nothing has moved for as long as a wave takes to cross
// it, since every part of a seiche is at rest for a moment in each period. Whatever could stir it wakes it.
#pragma once

#include <optional>

#include "core/record.h"

namespace meniscus {

struct Simulation;

class Sleep {
 public:
  bool isAsleep() const { return isAsleep_; }
  /// After a step that began at `start`.
  void noteStep(Simulation& simulation, double start, bool hasDrained);
  /// In place of a step. False, and with nothing done, unless the liquid can sleep through it.
  bool doze(Simulation& simulation, double duration);
  /// The next step is made, and the wait for sleep starts again.
  void disturb() { stillSince_.reset(); }

  void save(Record& record) const;
  void restore(const Record& record);

 private:
  bool isAsleep_ = false;
  std::optional<double> stillSince_;
};

}  // namespace meniscus
