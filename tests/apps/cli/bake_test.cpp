// `simulate --cache` and `--resume`, and all that can go wrong with them.
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "baked_scene.h"

namespace meniscus {
namespace {

namespace fs = std::filesystem;

bool isWriting() {
  return fs::exists("out/cache") && std::ranges::any_of(namesIn("out/cache"), [](const std::string& name) {
           return name.starts_with(".0") && name.ends_with(".partial");
         });
}

std::string frameFile(int frame) {
  return "out/cache/" + std::to_string(10'000 + frame).substr(1) + ".frame";
}

class Bake : public BakedScene {
 protected:
  Arguments bake(const std::string& seconds) const {
    return simulate + Arguments{"--set", "time.duration=" + seconds, "--checkpoint-every", "3"};
  }

  /// That one has no cache, so this also shows that caching changes nothing.
  void expectSameAsUnbroken(const Arguments& command) const {
    expectExit(call(command + Arguments{"-o", "unbroken"}), 0);
    for (const char* key : {"complete", "steps", "state_hash", "frames"})
      EXPECT_EQ(readReport()[key], readReport("unbroken")[key]) << key;
  }

  const Arguments resume{"--resume"};
};

TEST_F(Bake, TwentyKillsEndAsTheUnbrokenRunDoes) {
  // After 7 s the tap would have filled the closed tank.
  const Arguments command = bake("12") + Arguments{"--set", "emitter[0].stop=6"};
  std::mt19937 random(1);
  int duringWrites = 0;
  for (int kill = 0; kill < 20; ++kill) {
    test::ChildProcess program(commandLine(command + resume));
    waitFor(program, frameFile(3 * kill + int(random() % 3)));
    if (kill % 2 == 0) std::this_thread::sleep_for(std::chrono::microseconds(random() % 10'000));
    while (kill % 2 == 1 && program.isRunning() && !isWriting()) std::this_thread::yield();
    program.signalGroup(SIGKILL);
    ASSERT_EQ(program.wait().status, -SIGKILL) << "kill " << kill;
    duringWrites += int(isWriting());
  }
  RecordProperty("kills_during_writes", duringWrites);
  EXPECT_GT(duringWrites, 0);

  expectExit(call(command + resume), 0, "Resuming after frame");
  expectSameAsUnbroken(command);
  EXPECT_FALSE(isWriting());
  expectExit(call(command + Arguments{"--cache", "-o", "whole"}), 0);
  for (int frame = 0; frame <= 120; ++frame)
    ASSERT_TRUE(test::readFile(frameFile(frame)) == test::readFile("whole" + frameFile(frame).substr(3)))
        << frame;
}

TEST_F(Bake, CtrlCLeavesACheckpointWhereItStopped) {
  const Arguments command = simulate + Arguments{"--set", "time.duration=4", "--checkpoint-every", "1000"};
  test::ChildProcess program(commandLine(command + resume));
  waitFor(program, frameFile(2));
  program.signalGroup(SIGINT);
  expectExit(program.wait(), 1, "interrupted");
  const std::size_t frames = readReport()["frames"].size();
  expectExit(call(command + resume), 0, "Resuming after frame " + std::to_string(frames - 1));
  expectSameAsUnbroken(command);
}

TEST_F(Bake, DamageFallsBackToTheCheckpointBeforeIt) {
  expectExit(call(bake("0.9") + resume), 0);
  fs::resize_file("out/cache/0009.checkpoint", fs::file_size("out/cache/0009.checkpoint") - 1);
  const Outcome torn = call(bake("1.2") + resume);
  expectExit(torn, 0, "0009.checkpoint is damaged");
  expectExit(torn, 0, "Resuming after frame 6");

  std::string frame = test::readFile(frameFile(11));
  frame[frame.size() / 2] ^= 1;
  scratch.write(frameFile(11), frame);
  expectExit(call({"export", "out", "--frames", "11"}), 2, "0011.frame is damaged");
  expectExit(call(bake("1.2") + resume), 0, "Resuming after frame 9");
  expectSameAsUnbroken(bake("1.2"));
}

TEST_F(Bake, AChangedSceneIsRefusedUnlessOnlyItsLooksChanged) {
  expectExit(call(simulate + resume), 0);
  const auto cache = contentsOf("out/cache");
  const std::string report = test::readFile("out/report.json");
  const Arguments heavier{"--set", "solid[1].density=600"};
  expectExit(call(simulate + resume + heavier), 2, "solid[1].density was 500 and is now 600");
  expectExit(call(simulate + heavier), 2, "--force");
  expectExit(call(Arguments{"render", "out"} + heavier), 2, "solid[1].density was 500");
  expectExit(call(bake("0.1") + resume), 2, "time.duration");
  expectExit(call(simulate + Arguments{"--cache"}), 2, "already holds 4 frames");
  const std::string wedge = test::readFile("scene/wedge.obj");
  scratch.write("scene/wedge.obj", "v 0 0 -0.1" + wedge.substr(wedge.find('\n')));
  expectExit(call(simulate + resume), 2, "solid[0].file was a mesh");
  EXPECT_TRUE(contentsOf("out/cache") == cache);
  EXPECT_EQ(test::readFile("out/report.json"), report);

  scratch.write("scene/wedge.obj", "# Saved again.\n" + wedge);
  const Arguments looks{"--set", "camera.fov=50",       "--set", "solid[1].color=[0,1,0]",
                        "--set", "solid[1].density=5e2"};
  expectExit(call(simulate + resume + looks), 0, "Resuming after frame 3");
  expectExit(call(simulate), 0);
  expectExit(call(bake("0.1") + heavier + Arguments{"--cache", "--force"}), 0);
  EXPECT_THAT(namesIn("out/cache"),
              ElementsAre("0000.frame", "0001.checkpoint", "0001.frame", "lock", "scene.chunks"));
}

TEST_F(Bake, ANewerFormatIsLeftAlone) {
  expectExit(call(simulate + resume), 0);
  for (const std::string file : {"out/cache/0003.checkpoint", "out/cache/scene.chunks"}) {
    scratch.write(file, test::readFile(file).replace(8, 1, "\3"));
    const auto cache = contentsOf("out/cache");
    expectExit(call(simulate + resume), 2, file + " has format 3");
    EXPECT_TRUE(contentsOf("out/cache") == cache);
  }
  expectExit(call({"render", "out"}), 2, "use a newer Meniscus");
}

TEST_F(Bake, AFullDiskStopsItAndLosesNothing) {
  fs::create_directories("out/cache");
  fs::create_symlink("/dev/full", "out/cache/.0006.checkpoint.partial");
  expectExit(call(bake("0.9") + resume), 1, "0006.checkpoint: No space");
  EXPECT_EQ(readReport()["complete"], false);
  expectExit(call(bake("0.9") + resume), 0, "Resuming after frame 3");
  expectSameAsUnbroken(bake("0.9"));
}

TEST_F(Bake, ASecondWriterIsTurnedAway) {
  test::ChildProcess first(commandLine(bake("900") + resume));
  waitFor(first, frameFile(0));
  first.signalGroup(SIGSTOP);
  expectExit(call(simulate + Arguments{"--cache", "--force"}), 2, "another program is writing");
  EXPECT_TRUE(fs::exists(frameFile(0)));
}

TEST_F(Bake, AnInletThatOutgrowsAMemoryCapStopsWithACheckpoint) {
  const Arguments capped{"prlimit", "--data=600000000"};
  const Arguments fine = simulate + Arguments{"--cache", "--set", "domain.cell=0.004", "--set", "fill=[]"};
  expectExit(test::runProgram(capped + commandLine(fine + Arguments{"--set", "time.duration=60"})), 1,
             "about to outgrow the 572 MiB");
  const auto framesSoFar = [] { return nlohmann::json::parse(test::readFile("out/report.json"))["frames"]; };
  const auto stopped = framesSoFar();

  const Arguments brief{"--set", fmt::format("time.duration={}", 0.1 * double(stopped.size()))};
  expectExit(call(fine + brief + resume), 0, fmt::format("Resuming after frame {}", stopped.size() - 1));
  EXPECT_GT(framesSoFar().back()["particles"], stopped.back()["particles"]);
}

}  // namespace
}  // namespace meniscus
