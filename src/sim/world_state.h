// What a World holds, for the files that implement the public API.
#pragma once

#include "core/stopwatch.h"
#include "meniscus/world.h"
#include "sim/instruments.h"
#include "surface/reconstruction.h"

namespace meniscus {

class FramePipeline;

struct WorldState {
  WorldState(std::unique_ptr<Device> chosen, const Scene& scene)
      : device(std::move(chosen)),
        compiled(*device, scene),
        simulation(*device, compiled),
        instruments(*device, simulation),
        warnings(compiled.estimate().warnings) {}

  void step(double duration);
  void warnIfUnconverged(const char* solve, SolveResult result, float tolerance, const char* mend);
  void warnOfLostWhitewater(std::uint64_t births);
  SurfaceField& currentSurface();

  DeviceOptions options;  ///< As they were asked for.
  std::unique_ptr<Device> device;
  CompiledScene compiled;
  Simulation simulation;
  Instruments instruments;
  std::optional<Reconstruction> surface;
  std::shared_ptr<FramePipeline> pipeline;  ///< Made for the first picture.

  std::vector<std::string> warnings;
  std::string
      deviceWarning;  ///< Why a GPU was passed over. It stays among the warnings when a state is restored.
  bool isPointedTo = false;  ///< By a view or an exporter, so that it cannot be replaced.
  std::uint64_t steps = 0;
  std::uint64_t pressureIterations = 0;
  std::optional<std::uint64_t> surfaceStep;
  std::optional<double> worstResidual;
  Timings timings;
};

/// Adds the wall time of `work` to a total.
template <class Work>
void timed(Device& device, double& total, const Work& work) {
  const Stopwatch stopwatch;
  work();
  device.finish();
  total += stopwatch.seconds();
}

inline double& started(std::optional<double>& total) { return total ? *total : total.emplace(0); }

}  // namespace meniscus
