// What a World holds, for the files that implement the public API.
#pragma once

#include <exception>
#include <memory>

#include "device/cpu/task.h"
#include "meniscus/world.h"
#include "sim/diagnostics.h"
#include "sim/instruments.h"
#include "sim/memory.h"
#include "sim/scene_ids.h"
#include "sim/timing.h"
#include "surface/reconstruction.h"

namespace meniscus {

class FramePipeline;
struct LentGeometry;

struct WorldState {
  WorldState(std::unique_ptr<Device> chosen, const Scene& scene);

  /// Throws SimulationError if the flow has become unstable.
  void step(double duration);
  /// As World's, on whichever thread.
  bool stepToward(double time);
  Tick tick(double duration, double budget);
  /// Throws BusyError during a tick.
  void requireIdle() const;
  /// Throws InputError if it is split over ranks. `deed` is what needs the whole.
  void requireAlone(const char* deed) const;
  /// For the destructors of what shares its device.
  void awaitTick() {
    if (isTicking) tickTask->finish();
  }
  /// Of a solid. Throws InputError.
  uint placeOf(const std::string& name) const;
  /// Whenever the liquid or the solids are no longer as they were.
  void noteChange();
  /// Throws InputError if the scene is no longer the one that it was made from. `deed` is what needs that.
  void requireUnedited(const char* deed) const;
  /// Built when first asked for after a step.
  SurfaceField& currentSurface();
  /// The same, but it is not timed, and so does not wait for a GPU.
  SurfaceField& beginSurface();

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

  SceneIds ids{compiled.givenScene()};
  std::uint32_t identity = nextGeneration();
  std::uint32_t edition = 0;   ///< Of the scene: 0 as it was given. A snapshot brings its own back.
  std::uint64_t changes = 0;   ///< Counts `noteChange`.
  std::uint64_t rebuilds = 0;  ///< Counts the edits after which views of the solids are no longer valid.
  std::shared_ptr<LentGeometry> geometry;

  bool isTicking = false;
  Tick lastTick;
  std::exception_ptr tickFailure;
  std::optional<Task> tickTask;  ///< Last, so that it ends before anything that it uses.
};

/// Throws BusyError during a tick.
WorldState& stateOf(World& world);

}  // namespace meniscus
