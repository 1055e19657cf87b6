#include "view/frame_timer.h"

namespace meniscus {

std::vector<StageTime> timeFrame(WorldState& world, const std::function<void()>& work) {
  world.requireIdle();
  Timings& timings = world.timings;
  const std::vector<StageSeconds> before = world.device->stageTimes();
  const double surfaceBefore = timings.surface.value_or(0);
  timed(*world.device, started(timings.render), work);
  *timings.render -= timings.surface.value_or(0) - surfaceBefore;

  std::vector<StageTime> stages;
  for (const auto& [name, total] : world.device->stageTimes()) {
    const auto earlier = std::ranges::find(before, name, &StageSeconds::name);
    const double seconds = total - (earlier != before.end() ? earlier->seconds : 0);
    if (seconds > 0) stages.push_back({name, seconds});
  }
  return stages;
}

}  // namespace meniscus
