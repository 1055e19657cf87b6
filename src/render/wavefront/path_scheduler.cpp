#include "render/wavefront/path_scheduler.h"

#include "render/caustics/photon_kernels.h"
#include "render/integrators/camera_path_kernels.h"
#include "render/integrators/indirect_kernels.h"
#include "render/wavefront/camera_stage_kernels.h"
#include "render/wavefront/photon_stage_kernels.h"
#include "render/wavefront/trace_kernels.h"
#include "render/wavefront/walk_stage_kernels.h"

namespace meniscus {
namespace {

/// A slot takes about 750 bytes.
constexpr uint mostSlots = 1 << 19;

}  // namespace

PathScheduler::PathScheduler(Device& device)
    : device_(&device),
      isOnCpu_(device.info().kind == DeviceKind::cpu),
      ofCamera_{mostCameraSegments, 0},
      ofWalks_{mostWalkSteps, 0.002f},
      ofPhotons_{mostPhotonSegments * (wavelengthCount + 1), 0.0005f} {}

/// The longest path differs much from frame to frame. A number that followed it would often cut paths short,
/// and would need new commands each time.
void PathScheduler::Rounds::expect(uint wanted) {
  constexpr uint framesToShrink = 16;
  mostWanted = max(mostWanted, wanted);
  expected = max(expected, wanted);
  if (++frames < framesToShrink) return;
  if (3 * mostWanted < 2 * expected) expected = mostWanted;
  frames = mostWanted = 0;
}

void PathScheduler::beginFrame(bool isRealtime) {
  isRealtime_ = isRealtime;
  for (Rounds* rounds : {&ofCamera_, &ofWalks_, &ofPhotons_}) {
    uint needed = 0;
    for (const Readback<uint>& readback : rounds->counts) {
      // Round r's queue has the count 2r, from 1.
      const std::vector<uint>& counts = readback.get();
      const auto dropped = uint(rounds->droppedShare * float(counts[2]));
      uint round = 1;
      while (std::size_t{2} * round < counts.size() && counts[std::size_t{2} * round] > dropped) ++round;
      needed = max(needed, std::size_t{2} * round < counts.size() ? round : 2 * round);
    }
    if (needed > 0) rounds->expect(needed + needed / 4);
    rounds->counts.clear();
  }
}

Wavefront PathScheduler::waveAt(uint round, uint firstItem) const {
  return {tasks_,
          hits_,
          shadows_,
          queues_.at(round % 2),
          queues_.at(1 - round % 2),
          counts_.from(std::size_t{2} * round),
          firstItem};
}

template <class Start, class... Stages, class Paths>
void PathScheduler::runWaves(const Paths& paths, uint items, Rounds& rounds) {
  using State = std::remove_pointer_t<decltype(Start::states.at)>;
  constexpr bool hasShadows = requires { paths.sinks; };
  const uint slots = min(items, mostSlots);
  if (tasks_.size() < slots) {
    const uint room = min(std::bit_ceil(slots), mostSlots);
    states_ =
        device_->allocate<uint>(room * std::max(sizeof(CameraState), sizeof(PhotonState)) / sizeof(uint));
    tasks_ = device_->allocate<RayTask>(room);
    hits_ = device_->allocate<Hit>(room);
    shadows_ = device_->allocate<ShadowTask>(room);
    for (Buffer<uint>& queue : queues_) queue = device_->allocate<uint>(room);
    counts_ = device_->allocate<uint>(2 * mostWalkSteps + 3);
  }
  const Span<State> states{reinterpret_cast<State*>(states_.from(0).at)};

  for (uint first = 0; first < items; first += slots) {
    device_->clear(counts_);
    uint waiting = min(slots, items - first);
    device_->run(Start{.paths = paths, .wave = waveAt(0, first), .states = states}, waiting);
    const bool waits = !isRealtime_ || rounds.expected == 0;
    uint round = 1;
    while (waiting > 0 && round <= rounds.most) {
      for (const uint end = min(round + (waits ? 3 + round / 2 : rounds.expected), rounds.most + 1);
           round < end; ++round) {
        const Wavefront wave = waveAt(round, first);
        const Count queued(wave.counts, 1, waiting);
        device_->run(TraceQueueArgs{.sceneView = paths.sceneView, .wave = wave}, queued);
        (device_->run(Stages{.paths = paths, .wave = wave, .states = states}, queued), ...);
        if constexpr (hasShadows)
          device_->run(TraceShadowQueueArgs{.sceneView = paths.sceneView,
                                            .lamps = paths.lighting.lamps,
                                            .sinks = paths.sinks,
                                            .wave = wave},
                       {counts_.from(std::size_t{2} * round + 1), 1, waiting});
      }
      waiting = waits ? device_->download(counts_.from(std::size_t{2} * round), 1)[0] : 0;
    }
    if (isRealtime_) rounds.counts.push_back(device_->readBack(counts_.from(0), std::size_t{2} * round + 1));
  }
}

void PathScheduler::trace(const TraceCameraPathsArgs& paths, uint pixels) {
  if (isOnCpu_) return device_->run(paths, pixels);
  runWaves<StartCameraWaveArgs, TravelCameraWaveArgs, ShadeCameraWaveArgs>(paths, pixels, ofCamera_);
}

void PathScheduler::trace(const GatherIndirectArgs& paths, uint pixels) {
  if (isOnCpu_) return device_->run(paths, pixels);
  runWaves<StartWalkWaveArgs, TurnWalkWaveArgs>(paths, pixels, ofWalks_);
}

void PathScheduler::trace(const TracePhotonsArgs& paths, uint photons) {
  if (isOnCpu_) return device_->run(paths, photons);
  runWaves<StartPhotonWaveArgs, DepositPhotonWaveArgs, TurnPhotonWaveArgs>(paths, photons, ofPhotons_);
}

}  // namespace meniscus
