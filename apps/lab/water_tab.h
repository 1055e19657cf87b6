#pragma once

#include "outlet.h"
#include "set_up.h"
#include "water.h"

namespace meniscus::lab {

/// Keeps a world running for a set-up that may change, at a steady frame rate.
class WaterTab {
 public:
  /// `publish` shows the status before a long wait.
  WaterTab(SetUp setUp, const DeviceOptions& options, Status& status, std::function<void()> publish);

  /// Throws if the first world cannot be made. Later ones that fail leave the last one running.
  void obey(const Input& input);
  /// `elapsed` is the wall's time since the last frame.
  void simulate(double elapsed, const Outlet& outlet);
  /// False if the last picture still holds.
  bool draw(Outlet& outlet);

  /// The least seconds that a frame should take.
  double period() const { return water_->isOnGpu() ? 1.0 / 60 : 1.0 / 30; }

 private:
  enum class Change { render, lights, world };

  void adopt(const std::function<SetUp()>& make, Change change, bool keepsCameras);
  void applyEdits(const Commands& commands);
  void advance(const std::function<void()>& work);
  bool isRunning() const { return !settings_.isPaused && !status_->water.hasFailed; }

  SetUp setUp_;
  FileWatch watch_;
  DeviceOptions options_;
  Status* status_;
  std::function<void()> publish_;
  std::unique_ptr<Water> water_;

  Settings settings_;
  std::uint64_t lastInput_ = 0;
  double lastChange_ = 0;     ///< When the picture last showed something new.
  bool isDrawn_ = false;      ///< Since the world last changed.
  bool hasNewInput_ = false;  ///< Since the last frame.
  bool hadNewInput_ = false;  ///< Before it.
  int refinements_ = 0;
  Governor forLight_;
  Governor forDrafts_{4 * Governor::fewestPixels};
  Governor forAovs_;
  Governor forStills_;
  Resolution resolution_{};
  double simulating_ = 0;  ///< The seconds that the last frame spent so.
  double rendering_ = 0;
  dvec2 progress_{0};  ///< Simulated seconds and the wall's, of late.
};

}  // namespace meniscus::lab
