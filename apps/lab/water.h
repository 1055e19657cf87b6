#pragma once

#include "meniscus/cache.h"
#include "orbit.h"
#include "pace.h"
#include "play.h"
#include "status.h"

namespace meniscus::lab {

/// A world in play, and its cameras.
class Water {
 public:
  /// Throws as a World does. With a cache, it plays that over and over.
  Water(const Scene& scene, const DeviceOptions& options, const std::optional<Cache>& cache = {});

  /// From a copy of the scene that differs only in its lights and its [render].
  void setLooks(const Scene& scene, bool haveLightsChanged);
  void takeCamerasOf(const Water& other);

  /// Only what needs no new world.
  void obey(const Input& input);
  void letPass(double seconds);
  /// As far as `budget` seconds of work allow, but by at least one of the solver's steps if any is due.
  void catchUp(double budget);
  void makeSubstep();
  /// In a cache.
  void seek(double time);

  void render(const Resolution& resolution, int photons);
  void renderDraft(const Resolution& resolution);

  View& view() { return view_; }
  const Scene& scene() const { return *scene_; }
  bool isOnGpu() const { return isOnGpu_; }
  double time() const { return world_.time(); }
  /// Of the last `render`, and the simulation since the last call.
  void report(WaterStatus& status);

 private:
  /// One of the solver's steps, of which a substep has several while the flow is fast.
  void step();
  void observe();
  void render(Render settings, std::optional<double> scale);
  Orbit& orbit() { return settings_.inspects ? inspector_ : follower_; }
  Sightline sightlineAt(dvec2 place) const;

  std::shared_ptr<const Scene> scene_;
  World world_;
  View view_;
  std::optional<Playback> playback_;
  double cacheEnd_ = 0;
  double playhead_ = 0;
  bool isOnGpu_;
  SubstepClock clock_;
  Play play_;
  Orbit follower_;
  Orbit inspector_;
  Settings settings_;
  Measurements measured_;
  bool isMidSubstep_ = false;
  double simulating_ = 0;  ///< Seconds of work since the last report.
};

}  // namespace meniscus::lab
