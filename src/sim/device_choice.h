// DeviceKind::automatic: a GPU is taken only after it has given a known answer.
#pragma once

#include <memory>

#include "sim/world_state.h"

namespace meniscus {

/// On the device that the options ask for. If `automatic` passes over a GPU, the state's warnings say why.
std::unique_ptr<WorldState> stateOnChosenDevice(const Scene& scene, const DeviceOptions& options);

}  // namespace meniscus
