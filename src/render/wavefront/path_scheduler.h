#pragma once

#include "device/device.h"
#include "render/wavefront/wavefront.h"

namespace meniscus {

struct GatherIndirectArgs;
struct TraceCameraPathsArgs;
struct TracePhotonsArgs;

/// Runs the stages of paths as suits the device: on a CPU each path by itself, and on a GPU in waves.
class PathScheduler {
 public:
  explicit PathScheduler(Device& device);

  /// Call it just after a wait. In real time, waves then take as many rounds as those of recent frames
  /// needed, and a quarter more, with no wait of their own. A path that needs more ends early.
  void beginFrame(bool isRealtime);

  void trace(const TraceCameraPathsArgs& paths, uint pixels);
  void trace(const GatherIndirectArgs& paths, uint pixels);
  void trace(const TracePhotonsArgs& paths, uint photons);

 private:
  /// What is known of one kind of path.
  struct Rounds {
    void expect(uint wanted);

    uint most;
    float droppedShare;  ///< Of the paths, in real time.
    uint expected = 0;
    uint frames = 0;      ///< Since `expected` could last shrink.
    uint mostWanted = 0;  ///< In those.
    std::vector<Readback<uint>> counts;
  };

  template <class Start, class... Stages, class Paths>
  void runWaves(const Paths& paths, uint items, Rounds& rounds);
  Wavefront waveAt(uint round, uint firstItem) const;

  Device* device_;
  bool isOnCpu_;
  bool isRealtime_ = false;
  Rounds ofCamera_;
  Rounds ofWalks_;
  Rounds ofPhotons_;
  Buffer<uint> states_;
  Buffer<RayTask> tasks_;
  Buffer<Hit> hits_;
  Buffer<ShadowTask> shadows_;
  std::array<Buffer<uint>, 2> queues_;
  Buffer<uint> counts_;
};

}  // namespace meniscus
