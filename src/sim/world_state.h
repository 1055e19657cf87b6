// What a World holds, for the files that implement the public API.
#pragma once

#include <memory>

#include "meniscus/world.h"
#include "sim/diagnostics.h"
#include "sim/instruments.h"
#include "sim/memory.h"
#include "sim/timing.h"
#include "surface/reconstruction.h"

namespace meniscus {

class FramePipeline;

struct WorldState {
  WorldState(std::unique_ptr<Device> chosen, const Scene& scene);

  /// Throws SimulationError if the flow has become unstable.
  void step(double duration);
  /// Built when first asked for after a step.
  SurfaceField& currentSurface();

  DeviceOptions options;  ///< As they were asked for.
  std::unique_ptr<Device> device;
  bool isOnCpu = device->info().kind == DeviceKind::cpu;
  CompiledScene compiled;
  Simulation simulation;
  Instruments instruments;
  Diagnostics diagnostics;
  Timings timings;
  MemoryWatch memory;
  std::optional<Reconstruction> surface;
  std::optional<SeaDisplacement> seaDisplacement;
  bool isSurfaceCurrent = false;
  std::shared_ptr<FramePipeline> pipeline;  ///< For `World::render`.
  bool isPointedTo = false;                 ///< By a view or an exporter, so that it cannot be replaced.
};

WorldState& stateOf(World& world);

}  // namespace meniscus
