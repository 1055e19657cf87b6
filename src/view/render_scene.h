#pragma once

#include <memory>

#include "render/integrators/integrator.h"
#include "sim/world_state.h"
#include "whitewater/splatting.h"

namespace meniscus {

/// A world as the integrator sees it: its surface, solids and whitewater, under looks that may change.
class RenderScene {
 public:
  /// `world` must outlive this.
  explicit RenderScene(WorldState& world);

  /// Starts a new integrator. Throws SceneError, and then changes nothing.
  void setLooks(const Scene& scene);
  /// Starts a new integrator, and returns true, if the world's solids or liquid have been edited.
  bool followEdits();
  /// Follows the world. For motion blur, whitewater and ripples are shown `secondsAhead` of its time.
  void update(const Field& liquid, bool hasLiquidChanged, float secondsAhead = 0);

  Integrator& integrator() { return *integrator_; }
  /// In cells a second, roughly, of what shows through the ripples.
  double rippleSpeed() const { return rippleSpeed_; }
  /// Under all the looks so far.
  std::uint64_t pathsCutShort() { return cutUnderEarlierLooks_ + integrator_->pathsCutShort(); }

 private:
  void start(const Scene& looks);

  WorldState* world_;
  std::optional<Scene> looks_;  ///< As `setLooks` gave them, moved.
  std::vector<Id<Solid>> solidsOfLooks_;
  std::uint64_t rebuilds_ = 0;
  std::unique_ptr<Integrator> integrator_;
  std::optional<Splatting> splatting_;
  double rippleSpeed_ = 0;
  std::uint64_t cutUnderEarlierLooks_ = 0;
};

}  // namespace meniscus
