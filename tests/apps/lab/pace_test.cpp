#include "pace.h"

#include <gtest/gtest.h>

namespace meniscus::lab {
namespace {

int substepsIn(SubstepClock& clock, double seconds) {
  clock.pass(seconds);
  int count = 0;
  for (; clock.isDue(); ++count) clock.countSubstep();
  return count;
}

TEST(SubstepClock, KeepsTimeAtAnyFrameRateAndDropsALongStall) {
  for (const int framesPerSecond : {12, 50, 144}) {
    SubstepClock clock(1.0 / 60);
    for (int frame = 0; frame < 10 * framesPerSecond; ++frame) substepsIn(clock, 1.0 / framesPerSecond);
    EXPECT_EQ(clock.count(), 600) << framesPerSecond;
    EXPECT_EQ(substepsIn(clock, 5), 6);
  }
}

/// Runs frames that cost 20 ms and so much a pixel, in a budget of 60 ms. Returns how often the picture's
/// size changed in the second half.
int settle(Governor& governor, double secondsPerPixel, Resolution& chosen) {
  int changes = 0;
  for (int frame = 0; frame < 200; ++frame) {
    const ivec2 before = chosen.picture;
    chosen = governor.choose({960, 540}, 1, false);
    changes += frame >= 100 && chosen.picture != before ? 1 : 0;
    const double jitter = 1 + 0.15 * std::sin(frame);
    governor.learn(jitter * (0.02 + secondsPerPixel * chosen.traced().x * chosen.traced().y), 0.06);
  }
  return changes;
}

TEST(Governor, FillsItsBudgetBetweenItsLimitsAndThenLeavesThePictureAlone) {
  Governor governor;
  Resolution chosen{};
  const auto pixels = [&] { return double(chosen.traced().x) * chosen.traced().y; };
  EXPECT_EQ(settle(governor, 1e-6, chosen), 0);
  EXPECT_NEAR(pixels(), 40'000, 8'000);
  EXPECT_EQ(settle(governor, 1e-9, chosen), 0);
  EXPECT_EQ(chosen.traced(), ivec2(960, 540));
  EXPECT_EQ(settle(governor, 1e-3, chosen), 0);
  EXPECT_EQ(chosen.traced(), ivec2(128, 72));
  EXPECT_EQ(chosen.picture, ivec2(480, 270));
}

}  // namespace
}  // namespace meniscus::lab
