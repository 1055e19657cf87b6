// What a game pays beside the step: for the mesh, for edits and for a sleeping pool. Usage: game_bench
// [THREADS]
#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "meniscus/export.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

/// Times several kinds of work by turns, and prints the median of each.
class Laps {
 public:
  template <class Work>
  void time(const std::string& name, const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    auto lap = std::ranges::find(laps_, name, &Lap::first);
    if (lap == laps_.end()) lap = laps_.insert(lap, {name, {}});
    lap->second.push_back(taken.count());
  }
  void print() {
    for (auto& [name, times] : laps_) {
      std::ranges::sort(times);
      fmt::print("{:9.4f} ms  {}\n", times[times.size() / 2], name);
    }
  }

 private:
  using Lap = std::pair<std::string, std::vector<double>>;
  std::vector<Lap> laps_;
};

void timeMeshes(const DeviceOptions& options, Laps& laps) {
  World world(damScene(0.04), options);
  Exporter exporter(world);
  for (int frame = 1; frame <= 60; ++frame) {
    world.advanceTo(frame / 30.0 - 1.0 / 120);
    laps.time("dam of 100k: a step", [&] { world.advanceTo(frame / 30.0); });
    laps.time("  its surface field", [&] { world.sampleSurface({}); });
    laps.time("  then the mesh of geometry()", [&] { world.geometry(); });
    laps.time("  or the exporter's, with its attributes", [&] { exporter.surface(); });
  }
}

void timePool(const DeviceOptions& options, Laps& laps) {
  constexpr double frame = 1.0 / 120;
  Scene scene = tank({2, 1, 1}, 0.04, 0.4);
  World awake(scene, options);
  scene.time.sleeps = true;
  World asleep(scene, options);
  asleep.advanceTo(3);
  for (int round = 0; round < 30; ++round) {
    laps.time("pool of 100k: a step", [&] { awake.tick(frame); });
    laps.time("  a tick asleep", [&] { asleep.tick(frame); });
  }
  for (int round = 0; round < 10; ++round) {
    Id<Solid> box;
    Snapshot saved;
    laps.time("  adding a box in it", [&] {
      box = awake.add(Solid{.shape = boxBetween({0.4, 0.2, 0.4}, {0.7, 0.5, 0.7})});
    });
    laps.time("  teleporting that", [&] { awake.teleport(box, {1.5, 0.35, 0.5}, {}); });
    laps.time("  removing it", [&] { awake.remove(box); });
    laps.time("  adding and removing a drain", [&] { awake.remove(awake.add(Drain{sphereAt({}, 0.1)})); });
    laps.time("  saving", [&] { saved = awake.save(); });
    laps.time("  restoring", [&] { awake.restore(saved); });
    awake.tick(0.1);
  }
}

}  // namespace
}  // namespace meniscus::test

int main(int argc, char** argv) {
  using namespace meniscus;
  const DeviceOptions options{DeviceKind::cpu, argc > 1 ? std::stoi(argv[1]) : 0};
  test::Laps laps;
  test::timeMeshes(options, laps);
  test::timePool(options, laps);
  laps.print();
}
