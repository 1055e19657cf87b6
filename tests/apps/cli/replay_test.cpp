// `render`, `export` and `sweep`, alone and under MPI.
#include <fmt/format.h>

#include "baked_scene.h"

namespace meniscus {
namespace {

namespace fs = std::filesystem;
using testing::StartsWith;

class Replay : public BakedScene {
 protected:
  Replay() { expectExit(call(simulate + Arguments{"--cache"}), 0); }

  std::string printedBy(const Arguments& arguments) const {
    const Outcome outcome = call(arguments + onCpu);
    expectExit(outcome, 0);
    return outcome.out;
  }
};

TEST_F(Replay, AMovedCacheGivesThePicturesOfRun) {
  const Arguments looks{"--set", "camera.shutter=0.5", "--set", "render.samples=4",
                        "--set", "render.format=exr"};
  expectExit(call(Arguments{"run", "-o", "direct"} + scene + looks), 0);
  EXPECT_TRUE(readReport("direct")["paths_cut_short"].is_number());
  fs::remove_all("scene");
  fs::rename("out", "100% moved");
  printedBy(Arguments{"render", "100% moved", "--frames", "2:"} + looks);
  EXPECT_THAT(namesIn("100% moved/frames"), ElementsAre("0002.exr", "0002.png", "0003.exr", "0003.png"));
  EXPECT_FALSE(fs::exists("100% moved/video.mp4"));

  EXPECT_THAT(printedBy(Arguments{"render", "100% moved"} + looks), StartsWith("2 of 4 frames made"));
  EXPECT_TRUE(contentsOf("100% moved/frames") == contentsOf("direct/frames"));
  EXPECT_EQ(test::probeVideo("100% moved/video.mp4", "width,r_frame_rate,nb_read_frames"), "34,10/1,4");
}

TEST_F(Replay, DraftsAndRetimedPicturesLeaveFinishedOnesAlone) {
  printedBy({"render", "out"});
  const auto finished = contentsOf("out/frames");
  printedBy({"render", "out", "--draft", "--frames", "0:3:2", "--sheet"});
  EXPECT_TRUE(contentsOf("out/frames") == finished);
  EXPECT_THAT(namesIn("out/draft/frames"), ElementsAre("0000.png", "0002.png"));
  EXPECT_TRUE(fs::exists("out/draft/sheet.png"));

  printedBy({"render", "out", "-o", "slow", "--set", "time.fps=80"});
  EXPECT_EQ(test::probeVideo("slow/video.mp4", "r_frame_rate,nb_read_frames"), "30/1,25");
  EXPECT_TRUE(test::readFile("slow/frames/0016.png") == finished.at("0002.png"));

  expectExit(call({"check", "scene/weir.toml", "--picture", "layout.png"}), 0);
  EXPECT_EQ(test::probeVideo("layout.png", "codec_name"), "png");
}

TEST_F(BakedScene, AShotWithEveryKindOfSourceResumesToTheSameBits) {
  for (int frame = 0; frame < 3; ++frame)
    scratch.write(fmt::format("flap{}.obj", frame),
                  fmt::format("v 0 0 0\nv 0 0 0.3\nv {} 0.3 0\nf 1 2 3\n", 0.05 * frame));
  scratch.write("shot.toml", R"(
    domain = { size = [0.8, 0.6, 0.4], cell = 0.05 }
    time = { duration = 0.4, fps = 10, preroll = 0.15, seed = 3 }
    fill = [{ size = [0.8, 0.2, 0.4], position = [0.4, 0.1, 0.2], color = [0.9, 0.5, 0.2] }]
    solid = [{ name = "flap", shape = "mesh", file = "flap#.obj", animation_loop = true, position = [0.4, 0.05, 0.05] }]
    emitter = [{ size = [0.1, 0.1, 0.1], parent = "flap", position = [-0.2, 0.4, 0.1], noise = 0.2, color = [0.2, 0.5, 0.9] }]
    force = [{ kind = "turbulence" }, { kind = "wind", strength = 9, start = 0.1 }]
    drain = [{ size = [0.1, 0.1, 0.1], keyframes = [{ time = 0 }, { time = 1, position = [1, 0, 0.3] }] }]
  )");
  const Arguments shot = Arguments{"simulate", "shot.toml"} + onCpu;
  expectExit(call(shot + Arguments{"-o", "whole"}), 0);
  expectExit(call(shot + Arguments{"--cache", "--set", "time.duration=0.2"}), 0);
  expectExit(call(shot + Arguments{"--resume"}), 0);
  EXPECT_EQ(readReport()["state_hash"], readReport("whole")["state_hash"]);
  EXPECT_EQ(readReport()["frames"], readReport("whole")["frames"]);
}

TEST_F(Replay, ARerunMakesOnlyWhatIsMissingOrChanged) {
  printedBy({"render", "out"});
  const std::string before = test::readFile("out/frames/0001.png");
  fs::remove("out/frames/0002.png");
  EXPECT_THAT(printedBy({"render", "out"}), StartsWith("1 of 4"));
  scratch.write("scene/wide.toml", test::readFile("scene/weir.toml") + "[camera]\nfov = 60\n");
  EXPECT_THAT(printedBy({"render", "out", "--scene", "scene/wide.toml", "--frames", "0:1"}),
              StartsWith("2 of 2"));
  EXPECT_NE(test::readFile("out/frames/0001.png"), before);
  EXPECT_THAT(printedBy({"render", "out", "--set", "camera.fov=60"}), StartsWith("2 of 4"));
  EXPECT_THAT(printedBy({"render", "out", "--set", "camera.fov=60", "--force"}), StartsWith("4 of 4"));

  EXPECT_THAT(printedBy({"export", "out"}), StartsWith("4 of 4"));
  EXPECT_THAT(printedBy({"export", "out"}), StartsWith("0 of 4"));
  expectExit(call(simulate + Arguments{"--cache", "--force", "--set", "time.duration=0.1"}), 0);
  EXPECT_THAT(printedBy({"export", "out"}), StartsWith("0 of 2"));
  EXPECT_THAT(namesIn("out/export/whitewater"), ElementsAre("0000.ply", "0001.ply"));
  expectExit(call(simulate + Arguments{"--cache", "--force", "--set", "solid[1].density=600"}), 0);
  EXPECT_THAT(printedBy({"export", "out"}), StartsWith("4 of 4"));
}

TEST_F(Replay, BadInputAndOtherPeoplesFilesAreRefused) {
  expectExit(call({"render", "scene"}), 2, "there is no cache");
  for (const char* range : {"2:1", "0:4", "1-2", "a", "-1:2"})
    expectExit(call({"render", "out", std::string("--frames=") + range}), 2, "--frames");
  expectExit(call({"export", "out", "--format", "abc"}), 2, "vdb");
  scratch.write("out/export/0003.ply", "theirs");
  expectExit(call({"export", "out"}), 2, "0003.ply is not from an earlier run");
  EXPECT_THAT(namesIn("out/export"), ElementsAre("0003.ply"));
  printedBy({"export", "out", "--force"});
  EXPECT_THAT(test::readFile("out/export/0003.ply"), StartsWith("ply"));
}

TEST_F(Replay, TwoRanksGiveTheBytesOfOne) {
  if (MENISCUS_HAS_MPI == 0) GTEST_SKIP() << "built without MPI";
  expectExit(call(simulate + Arguments{"--resume", "--set", "time.duration=1.5"}), 0);
  for (const char* command : {"render", "export"}) {
    printedBy({command, "out", "-o", "one"});
    const Outcome outcome = callOnRanks(2, Arguments{command, "out", "--force"} + onCpu);
    expectExit(outcome, 0);
    // With --force, a frame that was handed out twice would be counted twice.
    int made = 0;
    std::istringstream lines(outcome.out);
    for (std::string line; std::getline(lines, line);)
      made += line.ends_with("by this process") ? std::stoi(line) : 0;
    EXPECT_EQ(made, 16);
  }
  for (const std::string part : {"/frames", "/export", "/export/whitewater"})
    EXPECT_TRUE(contentsOf("out" + part) == contentsOf("one" + part)) << part;
  EXPECT_EQ(framesInVideo(), "16");

  fs::resize_file("out/cache/0009.frame", 2000);
  const Outcome failed = callOnRanks(2, Arguments{"export", "out"} + onCpu);
  EXPECT_NE(failed.status, 0);
  EXPECT_THAT(failed.err, HasSubstr("0009.frame is damaged"));
}

using Sweep = BakedScene;

TEST_F(Sweep, GathersEveryCombinationAndSkipsThoseFinished) {
  const Arguments sweep =
      Arguments{"sweep"} + scene + Arguments{"--vary", "domain.gravity=[0,-9.81,0], [0,-1,0]"};
  const Arguments wider = sweep + Arguments{"--vary", "liquid.transfer=apic,flip,pic"};
  expectExit(call(sweep + Arguments{"--vary", "liquid.transfer=apic,flop"}), 2, "flop");
  expectExit(call(sweep + Arguments{"--vary", "liquid.transfer"}), 2, "KEY=A,B,C");
  EXPECT_FALSE(fs::exists("out"));

  expectExit(call(sweep + Arguments{"--vary", "liquid.transfer=flip"}), 0);
  const Outcome outcome = MENISCUS_HAS_MPI != 0 ? callOnRanks(2, wider) : call(wider);
  expectExit(outcome, 0, "transfer=flip: finished already");
  expectExit(call(simulate + Arguments{"-o", "alone", "--set", "domain.gravity=[0,-1,0]", "--set",
                                       "liquid.transfer=pic"}),
             0);

  std::istringstream table(test::readFile("out/sweep.csv"));
  std::vector<std::string> rows;
  for (std::string row; std::getline(table, row);) rows.push_back(row);
  ASSERT_EQ(rows.size(), 7);
  EXPECT_THAT(rows[0], StartsWith("domain.gravity,liquid.transfer,folder,complete,steps"));
  EXPECT_THAT(rows[6], StartsWith("\"[0,-1,0]\",pic,"));
  EXPECT_THAT(rows[6], HasSubstr(readReport("alone")["state_hash"].get<std::string>()));
  EXPECT_THAT(rows[6], HasSubstr(readReport("alone")["frames"][3]["probes"]["floor"].dump()));
}

TEST_F(Sweep, OneFailureDoesNotStopTheRest) {
  expectExit(call({"sweep", "dam", "--set", "domain.cell=0.2", "--set", "time={duration=1000, fps=0.001}",
                   "--set", "domain.gravity=[0,0,0]", "--vary", "fill[0].velocity=[1e6,0,0],[0,0,0]"}),
             1, "1 of 2 simulations failed");
  EXPECT_THAT(test::readFile("out/sweep.csv"), testing::ContainsRegex(",false,.*,true,"));
}

}  // namespace
}  // namespace meniscus
