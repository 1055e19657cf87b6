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
  const std::vector<StageSeconds> after = world.device->stageTimes();
  for (std::size_t stage = 0; stage < after.size(); ++stage) {
    const double seconds = after[stage].seconds - (stage < before.size() ? before[stage].seconds : 0);
    if (seconds > 0) stages.push_back({after[stage].name, seconds});
  }
  return stages;
}

}  // namespace meniscus
