#pragma once

#include "outlet.h"

namespace meniscus::lab {

/// The System Map in the hand.
class MapTab {
 public:
  MapTab(Graph graph, int threads, Status& status);

  void obey(const Input& input);
  void simulate(double elapsed, const Outlet& outlet);
  /// False if the last picture still holds.
  bool draw(Outlet& outlet);
  static double period() { return 1 / Outlet::videoFramesPerSecond; }

 private:
  SystemMap& map();
  void report();

  Graph graph_;  ///< Until it is laid out, which for a large one takes long.
  int threads_;
  std::optional<SystemMap> map_;
  Status* status_;
  Input input_;
  bool isDrawn_ = false;
};

}  // namespace meniscus::lab
