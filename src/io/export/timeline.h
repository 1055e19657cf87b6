// How an export's frames lie in time.
#pragma once

#include <algorithm>

#include "meniscus/scene.h"

namespace meniscus {

/// Frames to a simulated second; or with a speed ramp, which has no one such rate, to a second of the video.
inline double exportRate(const Scene& scene) {
  const std::vector<RetimeKey>& keys = scene.render.retime;
  if (keys.empty()) return scene.time.fps;
  const bool isSteady = keys.size() == 2 && keys[0].frame == 0 && keys[1].time > keys[0].time;
  return isSteady ? keys[1].frame / (keys[1].time - keys[0].time) : playbackRate(scene);
}

/// The simulated seconds that a second at that rate stands for.
inline double speedAt(const Scene& scene, int frame) {
  if (scene.render.retime.empty()) return 1;
  const std::vector<double> times = pictureTimes(scene);
  const int last = int(times.size()) - 1;
  const int before = std::clamp(frame - 1, 0, last);
  const int after = std::clamp(frame + 1, 0, last);
  return after > before ? exportRate(scene) * (times[after] - times[before]) / (after - before) : 1;
}

}  // namespace meniscus
