#include "world/studio.h"
#include "world/world_state.h"

namespace meniscus {

Image World::render() {
  WorldState& state = *state_;
  const Field liquid = state.currentSurface().view();
  Image image;
  timed(*state.device, started(state.timings.render), [&] {
    if (!state.studio) state.studio = std::make_shared<Studio>(*state.device, state.setup);
    const std::optional<SpeckPool>& whitewater = state.simulation.whitewater;
    image = state.studio->picture({liquid, true, whitewater ? &*whitewater : nullptr, time()});
  });
  return image;
}

}  // namespace meniscus
