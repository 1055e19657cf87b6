// The rule of the output folder: only our own unchanged files are replaced, and never by a worse result.
#include <thread>

#include "baked_scene.h"

namespace meniscus {
namespace {

namespace fs = std::filesystem;
using test::readFile;
using testing::StartsWith;

class Folder : public BakedScene {
 protected:
  /// Another sound picture of the same size.
  void retouch(const std::string& file) const {
    test::runProgram({"ffmpeg", "-i", file, "-vf", "negate", "retouched.png"});
    fs::rename("retouched.png", file);
  }

  const Arguments cached{"--cache"};
  const Arguments force{"--force"};
  const Arguments heavier{"--set", "solid[1].density=600"};
  const Arguments endless{"--set", "time.duration=9000"};
  const Arguments run = Arguments{"run"} + scene;
  const Arguments render = Arguments{"render", "out"} + onCpu;
  const Arguments sweep = Arguments{"sweep", "--vary", "liquid.transfer=pic,flip"} + scene;
};

TEST_F(Folder, AReportOfTheUsersOrOneThatWasEditedStays) {
  scratch.write("out/report.json", R"({"mine": 1})");
  for (const Arguments& command : {simulate, run})
    expectExit(call(command), 2, "report.json is not from an earlier run");
  EXPECT_EQ(readFile("out/report.json"), R"({"mine": 1})");

  scratch.write("out/report.json",
                R"({"a": )" + std::string(300'000, '[') + std::string(300'000, ']') + R"(, "b": 1})");
  expectExit(call(simulate), 2, "report.json is not from an earlier run");

  scratch.write("out/unfinished", "theirs");
  expectExit(call(simulate + force), 0);
  EXPECT_EQ(readFile("out/unfinished"), "theirs");
  fs::remove("out/unfinished");
  expectExit(call(simulate), 0);
  std::string report = readFile("out/report.json");
  scratch.write("out/report.json", report.replace(report.find("\"cpu\""), 5, "\"CPU\""));
  expectExit(call(simulate), 2, "report.json has been changed");
  EXPECT_EQ(readFile("out/report.json"), report);
}

TEST_F(Folder, RetouchedFilesStayThroughEveryCommand) {
  expectExit(call(run + cached), 0);
  expectExit(call(render), 0);
  const std::string video = readFile("out/video.mp4");
  retouch("out/frames/0003.png");
  const std::string frame = readFile("out/frames/0003.png");

  expectExit(call(run), 2, "0003.png has been changed");
  expectExit(call(render + Arguments{"--set", "camera.fov=60"}), 2, "0003.png has been changed");
  expectExit(call(render), 0, "0003.png has been retouched");
  EXPECT_NE(readFile("out/video.mp4"), video);
  fs::remove_all("out/cache");
  expectExit(call(run + Arguments{"--set", "time.duration=0.1"}), 0);
  EXPECT_THAT(namesIn("out/frames"), ElementsAre("0000.png", "0001.png", "0003.png"));
  EXPECT_EQ(readFile("out/frames/0003.png"), frame);

  scratch.write("out/video.mp4", "my edit");
  expectExit(call(run + Arguments{"--set", "time.duration=0.1"}), 2, "video.mp4 has been changed");
  expectExit(call(simulate + heavier), 0, "video.mp4 is of an earlier simulation");
  EXPECT_EQ(readFile("out/video.mp4"), "my edit");
}

TEST_F(Folder, ACopyOfItIsStillOurs) {
  expectExit(call(run + cached), 0);
  fs::copy("out", "copy", fs::copy_options::recursive);
  EXPECT_THAT(call(Arguments{"render", "copy"} + onCpu).out, StartsWith("0 of 4"));
  expectExit(call(run + Arguments{"-o", "copy"}), 0);
}

TEST_F(Folder, OfTheFirstReleaseIsOursButForWhatIsNewerThanItsReport) {
  const auto then = fs::file_time_type::clock::now() - std::chrono::hours(1);
  scratch.write("out/report.json", readFile(MENISCUS_SOURCE_DIR "/tests/io/cache/fixture/report.json"));
  for (const std::string name : {"frames/0000.png", "frames/0001.png", "video.mp4"}) {
    fs::last_write_time(scratch.write("out/.meniscus/" + name, ""), then);
    fs::last_write_time(scratch.write("out/" + name, "theirs"), then);
  }
  fs::last_write_time("out/report.json", then);
  fs::last_write_time("out/frames/0001.png", then + std::chrono::minutes(5));
  expectExit(call(run), 2, "0001.png has been changed");
  fs::remove("out/frames/0001.png");
  expectExit(call(run), 0);
  EXPECT_EQ(framesInVideo(), "4");
}

TEST_F(Folder, AFilePutWhereAKilledRunWouldHaveWrittenStays) {
  test::ChildProcess killed(commandLine(run + endless));
  waitFor(killed, "out/frames/0001.png");
  killed.signalGroup(SIGKILL);
  killed.wait();
  scratch.write("out/video.mp4", "theirs");
  expectExit(call(run), 2, "video.mp4 is not from an earlier run");
  fs::remove("out/video.mp4");
  expectExit(call(run), 0);
}

TEST_F(Folder, HasOneWriterOfPicturesAtATime) {
  expectExit(call(simulate + cached + Arguments{"-o", "baked"}), 0);
  test::ChildProcess first(commandLine(run + endless));
  waitFor(first, "out/frames/0001.png");
  for (const Arguments& second : {run, run + force, simulate, Arguments{"render", "baked", "-o", "out"}})
    expectExit(call(second), 2, "another program is writing");
  first.signalGroup(SIGINT);
  expectExit(first.wait(), 1, "interrupted");
  EXPECT_EQ(framesInVideo(), std::to_string(namesIn("out/frames").size()));
}

TEST_F(Folder, AFinishedRunOutlivesAnUnfinishedOne) {
  expectExit(call(run), 0);
  const auto frames = contentsOf("out/frames");
  const std::string results = readFile("out/video.mp4") + readFile("out/report.json");
  expectExit(test::runProgram(Arguments{"env", "PATH=scene"} + commandLine(run + heavier)), 1,
             "Kept 4 of 4 frames in out/unfinished");
  EXPECT_TRUE(contentsOf("out/frames") == frames);
  EXPECT_TRUE(readFile("out/video.mp4") + readFile("out/report.json") == results);
  EXPECT_EQ(readReport("out/unfinished")["complete"], false);

  expectExit(call(run + heavier), 0);
  expectExit(call(run + heavier + Arguments{"-o", "fresh"}), 0);
  EXPECT_THAT(namesIn("out"), ElementsAre(".meniscus", "frames", "report.json", "video.mp4"));
  EXPECT_TRUE(contentsOf("out/frames") == contentsOf("fresh/frames"));
  EXPECT_EQ(readReport()["frames"], readReport("fresh")["frames"]);
}

TEST_F(Folder, AFrameThatIsCutShortIsNamedAndMadeAgain) {
  expectExit(call(run + cached), 0);
  const auto frames = contentsOf("out/frames");
  for (const std::size_t size : {0, 3, 200}) {
    fs::resize_file("out/frames/0002.png", size);
    expectExit(call(render), 0, "0002.png is cut short");
    EXPECT_TRUE(contentsOf("out/frames") == frames);
    EXPECT_EQ(framesInVideo(), "4");
  }
  std::string flipped = frames.at("0001.png");
  flipped[flipped.size() / 2] ^= 4;
  scratch.write("out/frames/0001.png", flipped);
  expectExit(call(render), 2, "0001.png cannot be read");
  EXPECT_EQ(framesInVideo(), "4");
}

TEST_F(Folder, ACacheThatLacksAFrameDoesNotShortenTheVideo) {
  expectExit(call(run + cached), 0);
  for (const std::string frame : {"0002.frame", "0003.frame"}) {
    fs::remove("out/cache/" + frame);
    expectExit(call(render), 2, frame + " is missing");
    expectExit(call({"export", "out"}), 2, frame + " is missing");
    expectExit(call(render + Arguments{"--frames", "0:1"}), 0);
    EXPECT_EQ(framesInVideo(), "4");
    expectExit(call(simulate + Arguments{"--resume"}), 0);
  }
  fs::remove("out/cache/0003.frame");
  fs::remove("out/cache/0003.checkpoint");
  expectExit(call(render), 0, "video.mp4 is of a whole bake, and is kept");
  EXPECT_EQ(framesInVideo(), "4");
}

TEST_F(Folder, EveryFileIsSyncedBeforeItGetsItsName) {
  expectExit(test::runProgram(Arguments{"env", "LD_PRELOAD=" MENISCUS_SYNC_WATCH,
                                        "ASAN_OPTIONS=verify_asan_link_order=0"} +
                              commandLine(run + cached)),
             0);
  const std::string log = readFile("renamed.log");
  for (const char* name : {"0003.png", "0003.frame", "scene.chunks", "report.json", "video.mp4"})
    EXPECT_THAT(log, HasSubstr(std::string(name) + " was synced\n"));
  EXPECT_THAT(log, Not(HasSubstr("was not synced")));
}

TEST_F(Folder, TheSceneInHandMendsADamagedCopyOfIt) {
  expectExit(call(simulate + cached), 0);
  const std::string sound = readFile("out/cache/scene.chunks");
  for (const std::size_t byte : {std::size_t{2}, std::size_t{10}, std::size_t{30}, sound.size() / 2}) {
    std::string flipped = sound;
    flipped[byte] ^= 16;
    scratch.write("out/cache/scene.chunks", flipped);
    expectExit(call(render), 2, "scene.chunks is damaged");
    expectExit(call(render + Arguments{"--scene", "scene/weir.toml"}), 0);
    expectExit(call(simulate + heavier + Arguments{"--resume"}), 2, "its frames are not of scene/weir.toml");
    expectExit(call(simulate + Arguments{"--resume"}), 0, "Resuming after frame 3");
    EXPECT_TRUE(readFile("out/cache/scene.chunks") == sound);
  }
}

TEST_F(Folder, AnotherScenesReportDoesNotLieBesideTheOldVideo) {
  expectExit(call(run), 0);
  expectExit(call(simulate), 0);
  EXPECT_EQ(framesInVideo(), "4");
  const json before = readReport();
  expectExit(call(simulate + heavier), 0, "now in out/earlier");
  EXPECT_THAT(namesIn("out"), ElementsAre(".meniscus", "earlier", "report.json"));
  EXPECT_THAT(namesIn("out/earlier"), ElementsAre("frames", "report.json", "video.mp4"));
  EXPECT_EQ(readReport("out/earlier"), before);
}

TEST_F(Folder, ARefusedSweepLeavesTheFinishedTable) {
  expectExit(call(sweep + cached), 0);
  const std::string table = readFile("out/sweep.csv");
  expectExit(call(sweep + cached + heavier), 1, "2 of 2 simulations failed");
  EXPECT_EQ(readFile("out/sweep.csv"), table);
  expectExit(call(sweep + cached), 0, "finished already");
  EXPECT_FALSE(fs::exists("out/unfinished"));

  scratch.write("out/sweep.csv", table + "my notes\n");
  expectExit(call(sweep + cached), 2, "sweep.csv has been changed");
}

TEST_F(Folder, MapAndLabReplaceOnlyTheirOwnFiles) {
  if (call({"map", "--help"}).out.find("GRAPH") == std::string::npos) GTEST_SKIP() << "built without the map";
  const std::string text = readFile("scene/weir.toml");
  const Arguments map{"map", "--seconds", "0", "--size", "160,120"};
  for (const Arguments& command :
       {map + Arguments{"--state", "scene/weir.toml"}, Arguments{"lab", "--screenshot", "scene/weir.toml"}})
    expectExit(call(command), 2, "weir.toml is not from an earlier run");
  EXPECT_EQ(readFile("scene/weir.toml"), text);

  const Arguments both = map + Arguments{"-o", "map.png", "--state", "state.json"};
  expectExit(call(both), 0);
  expectExit(call(both), 0);
  retouch("map.png");
  expectExit(call(both), 2, "map.png has been changed");
  expectExit(call(both + force), 0);
}

using Reported = Folder;

TEST_F(Reported, WarningsReachTheReportAndTheTable) {
  const Arguments dam{"dam",   "--set",           "domain.cell=0.1",
                      "--set", "time.duration=1", "--device",
                      "cpu",   "--set",           "whitewater={enabled=true, capacity=1, amount=100}"};
  const Outcome outcome = call(Arguments{"simulate"} + dam);
  const std::string lost =
      readReport()["frames"].back()["whitewater"]["overflow"].dump() + " births were lost";
  expectExit(outcome, 0, lost);
  EXPECT_THAT(readReport()["warnings"].dump(), HasSubstr(lost));

  expectExit(call(Arguments{"sweep", "-o", "study", "--vary", "liquid.transfer=aflip"} + dam), 0);
  EXPECT_THAT(readFile("study/sweep.csv"), testing::AllOf(HasSubstr(",warnings\n"), HasSubstr(lost)));
}

TEST_F(Reported, SqueezedLiquidIsNoCompleteRun) {
  // A piston in a closed and full tank leaves the liquid nowhere to go.
  scratch.write("piston.toml", R"(
    domain = { size = [0.8, 0.4, 0.4], cell = 0.1 }
    time = { duration = 0.2 }
    fill = [{ size = [2, 2, 2] }]
    solid = [{ size = [1, 1, 1], keyframes = [{ time = 0, position = [-0.4, 0.2, 0.2] },
                                              { time = 0.2, position = [-0.2, 0.2, 0.2] }] }])");
  expectExit(call(Arguments{"simulate", "piston.toml"} + onCpu), 1, "squeezes sealed liquid");
  EXPECT_EQ(readReport()["complete"], false);
  EXPECT_THAT(readReport()["warnings"].dump(), HasSubstr("squeezes sealed liquid"));
}

TEST_F(Reported, NoTwoColumnsShareAName) {
  const Arguments probes{"--set", R"(probe=[{name="time"}, {name="probes.time"}, {name="frame"}])"};
  expectExit(call(simulate + cached + probes), 0);
  expectExit(call({"export", "out"}), 0);
  EXPECT_THAT(readFile("out/export/probes.csv"),
              StartsWith("frame,time,probes.probes.time,probes.time,probes.frame\n"));
  expectExit(call(Arguments{"sweep", "-o", "study", "--vary", "time={duration=0.1,fps=10}"} + scene), 0);
  EXPECT_THAT(readFile("study/sweep.csv"), StartsWith("vary.time,folder,"));
}

TEST_F(Reported, ARequestToStopDoesNotWaitForALongFrame) {
  // One picture would take hours.
  test::ChildProcess program(
      commandLine(run + Arguments{"--set", "render.size=[900,900]", "--set", "render.samples=65536"}));
  waitFor(program, "out/report.json");
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  program.signalGroup(SIGTERM);
  for (int tenth = 0; tenth < 1200 && program.isRunning(); ++tenth)
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  ASSERT_FALSE(program.isRunning());
  expectExit(program.wait(), 1, "interrupted");
  EXPECT_EQ(readReport()["complete"], false);
}

}  // namespace
}  // namespace meniscus
