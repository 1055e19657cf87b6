// Which times pictures show, and how fast they are played.
#include "core/curve.h"
#include "meniscus/scene.h"

namespace meniscus {

std::vector<double> pictureTimes(const Scene& scene) {
  const std::vector<RetimeKey>& keys = scene.render.retime;
  Curve ramp;
  for (const auto& [frame, time] : keys) ramp.add(frame, glm::dvec3(time));
  std::vector<double> times(keys.empty() ? frameCount(scene.time) : keys.back().frame + 1);
  for (int frame = 0; double& time : times) {
    time = keys.empty() ? frame / scene.time.fps : ramp.at(frame).x;
    ++frame;
  }
  return times;
}

double playbackRate(const Scene& scene) {
  return scene.render.playback.value_or(scene.time.fps <= 60 ? scene.time.fps : 30);
}

}  // namespace meniscus
