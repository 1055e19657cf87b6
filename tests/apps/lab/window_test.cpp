// Real keys and a real mouse at the real window. What is awaited is asserted too: a wait that never ends
// throws.
#include <gmock/gmock.h>

#include "meniscus/scene_file.h"
#include "meniscus/world.h"
#include "user.h"

namespace meniscus::test {
namespace {

using testing::HasSubstr;

class Lab : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "vulkan" && listDevices().size() < 2) GTEST_SKIP() << "no Vulkan device";
  }
};
INSTANTIATE_TEST_SUITE_P(, Lab, testing::Values("cpu", "vulkan"),
                         [](const auto& device) { return device.param; });

bool isRed(Rgb color) { return color[0] > 70 && color[0] > 2 * color[1] && color[0] > 2 * color[2]; }

std::function<bool(Rgb)> isNear(Rgb wanted, int slack) {
  return [=](Rgb color) {
    return std::ranges::equal(color, wanted, [&](int a, int b) { return std::abs(a - b) <= slack; });
  };
}

double shareAround(const Snapshot& snapshot, Pixel place, const std::function<bool(Rgb)>& holds) {
  return snapshot.shareThat(holds, {place[0] - 20, place[1] - 20}, {place[0] + 20, place[1] + 20});
}

/// Between the panels at the top and those at the bottom.
void seeInTheMiddle(User& user, const std::string& what, const std::function<bool(Rgb)>& holds,
                    double share) {
  user.see(what, [&](const Snapshot& snapshot) {
    return snapshot.shareThat(holds, {80, 60}, {480, 300}) > share;
  });
}

const json& ballIn(const json& state) { return state["water"]["bodies"]["ball"]; }

void seeTheBall(User& user, const json& state) {
  user.see("the ball", [&](const Snapshot& snapshot) {
    return shareAround(snapshot, ballIn(state)["pixel"], isRed) > 0.8;
  });
}

json pause(User& user) {
  user.press("p");
  return user.await("/paused", true);
}

/// In the view of motion, which is grey at rest and costs lavapipe little.
void shutsItsInletPausesStepsAndResets(User& user) {
  const auto isMoving = std::not_fn(isNear({128, 128, 128}, 2));
  const json running = user.await("water to run under an unbroken history", [](const json& state) {
    return state["water"]["history"] > 3 && state["water"]["emitted"] > 0;
  });
  EXPECT_GT(running["water"]["speed"], 0);
  seeInTheMiddle(user, "motion", isMoving, 0.01);

  user.press("t");
  const json shut = user.await("/inlet", false)["water"];
  EXPECT_EQ(user.awaitAbove("/water/time", shut["time"].get<double>() + 0.1)["water"]["emitted"],
            shut["emitted"]);
  user.press("t");
  user.awaitAbove("/water/emitted", shut["emitted"]);

  const json paused = pause(user);
  const json refined = user.await("/water/refining", true);
  EXPECT_EQ(refined["water"]["time"], paused["water"]["time"]);
  EXPECT_EQ(refined["water"]["picture"], json(User::size));
  EXPECT_EQ(refined["water"]["speed"], 0);
  seeInTheMiddle(user, "rest", std::not_fn(isMoving), 0.999);

  const int substeps = paused["water"]["substeps"].get<int>() + 1;
  user.press("period");
  const json stepped = user.await("/water/substeps", substeps);
  EXPECT_DOUBLE_EQ(stepped["water"]["time"], substeps * 0.025);

  user.press("b");
  const json reset = user.await("/water/loads", 2)["water"];
  EXPECT_EQ(reset["time"], 0);
  EXPECT_EQ(reset["emitted"], 0);
  EXPECT_GT(reset["cuts"], stepped["water"]["cuts"]);
}

void followsTheRollingBallOrInspects(User& user) {
  user.desktop.setKey("d", true);
  user.press("p");
  user.awaitAbove("/water/bodies/ball/position/0", 0.5);
  user.awaitAbove("/water/camera/target/0", 0.44);
  user.desktop.setKey("d", false);
  const json followed = pause(user);
  EXPECT_NEAR(ballIn(followed)["position"][2], 0.4, 0.1);

  user.press("n");
  const json shaded = user.await("/shading", "shaded");
  user.press("i");
  const json inspected = user.await("/inspecting", true);
  EXPECT_GT(inspected["water"]["cuts"], shaded["water"]["cuts"]);
  EXPECT_EQ(inspected["water"]["camera"]["position"][0], 0.4);
  EXPECT_GT(ballIn(inspected)["pixel"][0], 310);
  seeTheBall(user, inspected);

  // Down to the floor, and then in through the wall.
  user.drag({60, 380}, {60, 100});
  for (int click = 0; click < 14; ++click) user.drag({60, 100}, {60, 100}, 4);
  const json under = user.await("the camera to come near", [](const json& state) {
    return state["water"]["camera"]["position"][2] < 0.8;
  });
  EXPECT_LT(under["water"]["camera"]["position"][1], 0.19);
}

void isResizedSwitchedAndClosed(User& user) {
  user.desktop.resize({700, 300});
  const json resized = user.await("/window", {700, 300});
  EXPECT_NEAR(ballIn(resized)["pixel"][0], 350, 10);
  seeTheBall(user, resized);

  user.click("System Map");
  EXPECT_FALSE(user.await("/tab", "map")["map"]["levels"].empty());
  user.see("no ball", [&](const Snapshot& snapshot) {
    return shareAround(snapshot, ballIn(resized)["pixel"], isRed) == 0;
  });
  user.press("m");
  EXPECT_EQ(user.await("/tab", "water")["water"]["time"], resized["water"]["time"]);
  const Outcome outcome = user.close();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("warning")));
}

void showsEveryView(User& user) {
  user.awaitAbove("/water/substeps", 0);
  json state = pause(user);
  const auto next = [&](const char* key, const char* where, const char* name) {
    user.press(key);
    state = user.await(where, name);
  };

  // Level water and the floor point up, which is half red, all green and half blue.
  const json cuts = state["water"]["cuts"];
  next("n", "/shading", "normals");
  EXPECT_GT(state["water"]["cuts"], cuts);
  seeInTheMiddle(user, "normals", isNear({128, 255, 128}, 25), 0.5);
  next("n", "/shading", "bricks");
  user.see("a grey ball among coloured bricks", [&](const Snapshot& snapshot) {
    const auto isGrey = [](Rgb color) { return color[0] == color[1] && color[1] == color[2]; };
    return isGrey(snapshot.at({280, 200})) && snapshot.shareThat(isGrey, {140, 200}, {190, 260}) < 0.1;
  });
  next("n", "/shading", "motion");
  seeInTheMiddle(user, "the grey of rest", isNear({128, 128, 128}, 2), 0.99);

  const auto isSlow = [](Rgb color) { return color[2] > color[0] + 70 && color[2] > 110; };
  const auto isNeedle = [](Rgb color) { return color[0] > 190 && color[2] > 210; };
  next("v", "/overlay", "particles");
  seeInTheMiddle(user, "particles", isSlow, 0.2);
  next("g", "/overlay", "velocity");
  seeInTheMiddle(user, "needles", isNeedle, 0.002);
  next("g", "/overlay", "pressure");
  seeInTheMiddle(
      user, "high pressure", [](Rgb color) { return color[1] > 160 && color[1] > color[2] + 40; }, 0.02);
  next("g", "/overlay", "divergence");
  seeInTheMiddle(user, "no divergence", isNear({215, 215, 215}, 20), 0.05);
  next("g", "/overlay", "cells");
  seeInTheMiddle(user, "cells at the surface", isNear({115, 217, 255}, 2), 0.05);
  next("v", "/overlay", "none");
  next("n", "/shading", "shaded");
  seeTheBall(user, state);

  const auto isText = isNear({235, 242, 247}, 30);
  user.press("u");
  user.see("details", [&](const Snapshot& snapshot) {
    return snapshot.shareThat(isText, {370, 80}, {540, 300}) > 0.01;
  });
  user.press("Escape");
  user.press("h");
  user.await("/help", true);
  user.see("help over the ball", [&](const Snapshot& snapshot) {
    return shareAround(snapshot, {280, 200}, isRed) == 0;
  });
  user.press("h");
}

// Each start costs lavapipe seconds, so these share two.
TEST_P(Lab, ObeysTheKeysOfTimeAndPlay) {
  User user(GetParam(), "tiny.toml", tinyScene + std::string("[render]\nview = 'motion'"));
  EXPECT_EQ(user.state()["direct"], GetParam() == "vulkan");
  shutsItsInletPausesStepsAndResets(user);
  followsTheRollingBallOrInspects(user);
}

TEST_P(Lab, ShowsWhatItIsAskedFor) {
  User user(GetParam(), "tiny.toml");
  showsEveryView(user);
  isResizedSwitchedAndClosed(user);
}

TEST_P(Lab, TheMapPoursTheWayItIsTipped) {
  User user(GetParam(), "pair.dot", R"(digraph { left [pos="0,0"]; right [pos="3,0"]; left -> right })");
  const json level = user.await("/tab", "map")["map"];
  user.desktop.moveMouse(level["pixels"][1]);
  user.await("/map/hovered", "right");

  user.drag({60, 200}, {60, 300});
  const json tipped = user.await("/map/tilt", 45)["map"];
  EXPECT_GT(tipped["pixels"][1][1], tipped["pixels"][0][1]);
  user.await("the right tank to fill", [](const json& state) {
    return state["map"]["levels"][1].get<double>() > state["map"]["levels"][0].get<double>() + 0.3;
  });
  user.see("more liquid in the right tank", [&](const Snapshot& snapshot) {
    const auto isLiquid = [](Rgb color) { return color[2] > color[0] + 90; };
    return shareAround(snapshot, tipped["pixels"][1], isLiquid) >
           shareAround(snapshot, tipped["pixels"][0], isLiquid) + 0.3;
  });

  pause(user);
  user.drag({60, 200}, {130, 200});
  user.await("/map/yaw", 22.5);
  user.press("o");
  user.click("Recharge");
  EXPECT_NEAR(user.await("/map/charges", 1)["map"]["levels"][1], 0.5, 0.01);
  user.click("Layout");
  user.click("layered");
  EXPECT_NE(user.await("/map/layout", "layered")["map"]["pixels"], tipped["pixels"]);
  user.click("Show");
  user.click("dye");
  user.await("/map/liquid", false);
}

TEST(LabProps, TheBallJumpsIsDraggedAndFloats) {
  User user("cpu", "tiny.toml");
  user.awaitAbove("/water/substeps", 2);
  const int substeps = pause(user)["water"]["substeps"];
  user.press("space");
  for (int step = 0; step < 8; ++step) user.press("period");
  EXPECT_GT(ballIn(user.await("/water/substeps", substeps + 8))["position"][1], 0.25);

  user.press("b");
  user.press("i");
  user.desktop.moveMouse(ballIn(user.await("/water/loads", 2))["pixel"]);
  user.await("/inspecting", true);
  user.desktop.moveMouse(ballIn(user.state())["pixel"]);
  user.desktop.setButton(1, true);
  user.await("/water/held", "ball");
  user.desktop.moveMouse({200, 110});
  user.press("p");
  user.await("the ball to come under the pointer", [](const json& state) {
    const Pixel pixel = ballIn(state)["pixel"];
    return std::hypot(pixel[0] - 200, pixel[1] - 110) < 25;
  });
  user.desktop.setButton(1, false);
  user.await("/water/held", "");

  user.press("o");
  user.click("Ball");
  user.click("floater");
  user.await("/water/loads", 3);
  // With 40 % of it under water, its middle is just above the surface.
  EXPECT_GT(ballIn(user.awaitAbove("/water/time", 0.5))["position"][1], 0.17);
}

constexpr const char* pond = R"(
domain = { size = [2.4, 0.6, 2.4], cell = 0.1 }
time = { duration = 1 }
fill = [{ size = [2.4, 0.2, 2.4], position = [1.2, 0.1, 1.2] }]
)";

TEST(LabProps, TheBoatIsSteeredAndTheStirrerStirs) {
  User user("cpu", "pond.toml", pond);
  user.press("o");
  user.click("Boat");
  const double start = user.await("/water/loads", 2)["water"]["bodies"]["boat"]["position"][0];
  user.desktop.setKey("Up", true);
  user.awaitAbove("/water/bodies/boat/position/0", start + 0.3);
  user.desktop.setKey("Left", true);
  const json boat = user.awaitAbove("/water/bodies/boat/rotation/1", 20)["water"]["bodies"]["boat"];
  EXPECT_GT(boat["position"][1], 0.15);

  user.click("Boat");
  EXPECT_LT(user.await("/water/loads", 3)["water"]["max_speed"], 0.01);
  user.click("Stirrer");
  user.await("/water/loads", 4);
  user.press("o");
  const json stirrer = user.awaitAbove("/water/max_speed", 0.5)["water"]["bodies"]["stirrer"];
  user.desktop.moveMouse(stirrer["pixel"]);
  user.desktop.setButton(1, true);
  user.await("/water/held", "stirrer");
  user.desktop.moveMouse({stirrer["pixel"][0].get<int>() - 30, stirrer["pixel"][1].get<int>() + 40});
  user.awaitAbove("/water/bodies/stirrer/position/2", stirrer["position"][2].get<double>() + 0.3);
}

TEST(LabProps, TheBoatPutsOutToASeaWhoseWavesAreOnSliders) {
  User user("cpu", "bay.toml", R"(domain = {size = [2.4, 1, 2.4], cell = 0.1}
time = {duration = 1}
sea = {level = 0.5, wave = [{height = 0, period = 3}]}
)");
  user.desktop.resize({560, 580});
  user.press("o");
  user.click("Wave height", 70);
  user.await("/water/loads", 2);
  user.awaitAbove("/water/max_speed", 0.1);
  user.click("Boat");
  user.await("/water/loads", 3);
  user.desktop.setKey("Up", true);
  const json water = user.awaitAbove("/water/bodies/boat/position/0", 3.5)["water"];
  EXPECT_NEAR(water["bodies"]["boat"]["position"][1].get<double>(), 0.5, 0.25);
}

TEST(LabProps, AClickRightAfterAPanelClosesReachesWhatWasUnderIt) {
  User user("cpu", "pond.toml", pond);
  pause(user);
  user.press("o");
  user.click("Stirrer");
  const Pixel stirrer = user.await("/water/loads", 2)["water"]["bodies"]["stirrer"]["pixel"];
  user.whileStalled([&] {
    user.press("o");
    user.desktop.moveMouse(stirrer);
    user.desktop.setButton(1, true);
  });
  user.await("/water/held", "stirrer");
}

TEST(LabSettings, AreSavedAsASceneThatOpens) {
  User user("cpu", "tiny.toml");
  user.desktop.resize({560, 580});
  pause(user);
  user.press("o");
  int loads = 1;
  const auto change = [&](std::initializer_list<const char*> controls) {
    for (const char* control : controls) user.click(control);
    user.await("/water/loads", ++loads);
  };
  change({"Preset", "oil"});
  change({"Transfer", "flip"});
  user.click("Tension", 40);  // Clear of the slider's grip, which a click does not move.
  user.await("/water/loads", ++loads);
  change({"Boat"});
  for (const char* control : {"Quality", "balanced", "ReSTIR", "Sky", "Save scene"}) user.click(control);
  EXPECT_EQ(user.await("/notice", "Saved tiny-1.toml")["water"]["loads"], loads);

  const Scene saved = loadScene("tiny-1.toml");
  EXPECT_EQ(saved.liquid.density, 915);
  EXPECT_EQ(saved.liquid.transfer, Transfer::flip);
  EXPECT_NE(saved.liquid.surfaceTension, presetLiquid(LiquidPreset::oil).surfaceTension);
  EXPECT_EQ(saved.render.quality, Quality::balanced);
  EXPECT_TRUE(saved.render.restir);
  EXPECT_LT(saved.lights.at(1).intensity, 0.5);
  EXPECT_EQ(saved.solids.at(1).name, "boat");
  EXPECT_EQ(saved.time.duration, 1);
  EXPECT_EQ(readFile("tiny.toml"), tinyScene);
}

TEST(LabSettings, FramesAreInterpolatedRecordedAndPhotographed) {
  User user("cpu", "tiny.toml", tinyScene + std::string("[render]\ninterpolate = true"));
  const json state = user.awaitAbove("/interpolated", 2);
  EXPECT_GE(state["rendered"], state["interpolated"]);

  user.press("F12");
  user.await("/notice", "Saved tiny-1.png");
  const std::shared_ptr<const Texture> shot = loadTexture("tiny-1.png");
  EXPECT_EQ((Pixel{shot->width, shot->height}), User::size);
  const auto [red, green, blue] = shot->texels.at(280 + 210 * shot->width);
  EXPECT_GT(red, 4 * blue);

  user.press("F9");
  user.awaitAbove("/recorded", 3);
  EXPECT_EQ(user.close().status, 0);
  EXPECT_GT(std::stoi(probeVideo("tiny-1.mp4", "nb_read_frames")), 3);
}

TEST(LabFile, IsReloadedAndAnErrorInItStopsNothing) {
  User user("cpu", "tiny.toml");
  user.folder.write("tiny.toml", tinyScene + std::string("raduis = 1\n"));
  const json broken = user.await("the error", [](const json& state) {
    return state["problem"].get<std::string>().find("tiny.toml:14") != std::string::npos;
  });
  EXPECT_EQ(user.awaitAbove("/water/time", broken["water"]["time"])["water"]["loads"], 1);
  user.see("the message", [](const Snapshot& snapshot) {
    return snapshot.shareThat(isNear({255, 120, 102}, 30), {80, 55}, {480, 85}) > 0.01;
  });

  user.folder.write("tiny.toml", pond);
  const json mended = user.await("/water/particles", 24 * 2 * 24 * 8);
  EXPECT_EQ(mended["problem"], "");
}

TEST(LabCommand, PointsToRunWhereThereIsNoDisplay) {
  const ScratchFolder folder;
  const auto call = [&](const std::string& file) {
    return runProgram({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "SDL_VIDEODRIVER",
                       "XDG_RUNTIME_DIR=" + folder.path().string(), MENISCUS_PROGRAM, "lab", file});
  };
  const Outcome blind = call("pool");
  EXPECT_EQ(blind.status, 1);
  EXPECT_THAT(blind.err, HasSubstr("meniscus run"));
  for (const std::string& file :
       {folder.write("bad.toml", "[domain"), folder.write("bad.DOT", "digraph {\n->")}) {
    const Outcome refused = call(file);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(file + ":"));
  }
}

TEST(LabCommand, ClosesByItselfWithAScreenshotOrABenchmark) {
  const ScratchFolder folder;
  const Desktop desktop;
  const auto call = [&](const char* option, const char* value) {
    return runProgram({"env", "DISPLAY=" + desktop.name(), MENISCUS_PROGRAM, "lab",
                       folder.write("tiny.toml", tinyScene), "--device", "cpu", "--threads", "1", "--size",
                       "320,200", "--screenshot", "last.png", option, value});
  };
  EXPECT_EQ(call("--frames", "2").status, 0);
  const auto [red, green, blue] = loadTexture("last.png")->texels.at(160 + 105 * 320);
  EXPECT_GT(red, 4 * blue);
  EXPECT_THAT(call("--bench", "1").out, testing::ContainsRegex("input to picture +median [1-9]"));
}

}  // namespace
}  // namespace meniscus::test
