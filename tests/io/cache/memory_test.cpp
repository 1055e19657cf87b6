#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <numbers>

#include "support/scenes.h"

namespace meniscus::test {
namespace {

double residentMebibytes() {
  double size = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * double(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

TEST(Memory, StaysFlatWhileAnInletLeavesByEachFaceAndReturns) {
  Scene scene = tank({1, 1, 1}, quickOrFull(0.05, 0.02));
  scene.time.duration = 6;
  scene.drains = {{boxBetween({-50, -50, -50}, {50, 0.1, 50})}};
  Emitter& inlet = scene.emitters.emplace_back(Emitter{.position = {0.5, 0.5, 0.5}, .radius = 0.1});
  // Each second it spends a quarter in the middle, leaps 50 m away, and leaps back.
  double time = 0;
  for (const Vec3& away : {Vec3{-50, 0.5, 0.5},
                           {50, 0.5, 0.5},
                           {0.5, -50, 0.5},
                           {0.5, 50, 0.5},
                           {0.5, 0.5, -50},
                           {0.5, 0.5, 50}}) {
    inlet.keyframes.insert(
        inlet.keyframes.end(),
        {{time, inlet.position}, {time + 0.25, inlet.position}, {time + 0.251, away}, {time + 0.999, away}});
    time += 1;
  }
  World world(scene, onCpu);
  world.advanceTo(1);
  const double early = residentMebibytes();
  world.advanceTo(6);
  EXPECT_LT(residentMebibytes(), 1.1 * early);
  const Measurements last = world.measure(WithSurface::no);
  EXPECT_NEAR(last.emitted / (std::numbers::pi * 0.01 * 1.5), 1, 0.02);
  EXPECT_NEAR(last.drained / last.emitted, 1, 0.02);
}

}  // namespace
}  // namespace meniscus::test
