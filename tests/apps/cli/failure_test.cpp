// What each command says and keeps when the machine lets it down, and names that could pass for commands.
#include "baked_scene.h"
#include "support/read_only.h"

namespace meniscus {
namespace {

namespace fs = std::filesystem;
using testing::StartsWith;

Outcome callUnder(const Arguments& condition, const Arguments& arguments) {
  return test::runProgram(condition + commandLine(arguments));
}

class Failure : public BakedScene {
 protected:
  const Arguments cached{"--cache"};
  const Arguments run = Arguments{"run"} + scene;
  const Arguments render = Arguments{"render", "out"} + onCpu;
  const Arguments exportAll = Arguments{"export", "out"} + onCpu;
  const Arguments sweep = Arguments{"sweep", "--vary", "liquid.transfer=pic,flip"} + scene;
};

TEST_F(Failure, AReadOnlyFolderIsRefusedWithItsResultsIntact) {
  expectExit(call(run + cached), 0);
  const auto frames = contentsOf("out/frames");
  const auto cache = contentsOf("out/cache");
  const test::ReadOnly locked("out");
  for (const Arguments& command : {run, simulate + cached, render, exportAll, sweep})
    expectExit(locked.run(commandLine(command + Arguments{"--force"})), 1,
               "cannot write in out: Permission denied");
  EXPECT_TRUE(contentsOf("out/frames") == frames);
  EXPECT_TRUE(contentsOf("out/cache") == cache);
  expectExit(locked.run(commandLine(exportAll + Arguments{"-o", "elsewhere"})), 0);
}

TEST_F(Failure, AfterAMissingOrFailingFfmpegRenderMakesOnlyTheVideo) {
  scratch.write("bin/ffmpeg", "#!/bin/sh\necho Unknown encoder libx264 >&2\nexit 1\n");
  fs::permissions("bin/ffmpeg", fs::perms::owner_all);
  expectExit(callUnder({"env", "PATH=bin"}, run + cached), 1, "Unknown encoder libx264");
  EXPECT_EQ(readReport()["frames"].size(), 4);
  expectExit(callUnder({"env", "PATH=bin"}, render), 1, "Unknown encoder libx264");
  expectExit(callUnder({"env", "PATH=scene"}, render), 1, "cannot start ffmpeg");
  EXPECT_THAT(namesIn("out"), ElementsAre(".meniscus", "cache", "frames", "report.json"));
  EXPECT_THAT(call(render).out, StartsWith("0 of 4 frames made"));
  EXPECT_EQ(framesInVideo(), "4");
}

TEST_F(Failure, AfterAFullDiskTheSameCommandMakesTheRest) {
  expectExit(call(simulate + cached), 0);
  for (const auto& [command, file, rest] :
       {std::tuple{render, "out/frames/.0003.png.partial", "1 of 4 frames made"},
        {exportAll, "out/export/.0001.ply.partial", "3 of 4 frames made"},
        {sweep, "out/liquid.transfer=flip/.report.json.partial", "transfer=pic: finished already"}}) {
    fs::create_directories(fs::path(file).parent_path());
    fs::create_symlink("/dev/full", file);
    expectExit(call(command), 1, "No space left on device");
    const Outcome again = call(command);
    expectExit(again, 0);
    EXPECT_THAT(again.out + again.err, HasSubstr(rest));
  }
}

TEST_F(Failure, AReportThatOutgrowsItsRoomKeepsMostOfItsFrames) {
  expectExit(callUnder({"prlimit", "--fsize=20000"}, simulate + Arguments{"--set", "time.duration=9"}), 1,
             "report.json: File too large");
  EXPECT_THAT(namesIn("out"), ElementsAre("report.json"));
  EXPECT_GT(fs::file_size("out/report.json"), 15'000);
  EXPECT_EQ(readReport()["complete"], false);
}

using Names = BakedScene;

TEST_F(Names, OfFoldersAreNotOptionsProtocolsOrPatternsToFfmpeg) {
  const std::string folder = "-y:100%d 'é'";
  expectExit(call(Arguments{"run", "--cache", "--output=" + folder} + scene), 0);
  EXPECT_EQ(test::probeVideo(folder + "/video.mp4", "nb_read_frames"), "4");
  fs::remove(folder + "/video.mp4");
  expectExit(call(Arguments{"render"} + onCpu + Arguments{"--", folder}), 0);
  EXPECT_EQ(test::probeVideo(folder + "/video.mp4", "nb_read_frames"), "4");
}

TEST_F(Names, OfSolidsAndProbesStayTextInTablesAndIndexes) {
  const Arguments names{"--set", R"set(solid[0].name='=SUM(1,"2")')set", "--set",
                        R"(probe[0].name="@a\n../</b>")"};
  expectExit(call(simulate + names + Arguments{"--cache"}), 0);
  expectExit(call(Arguments{"export", "out", "--format", "vtk"} + onCpu), 0);
  EXPECT_THAT(test::readFile("out/export/bodies.csv"), HasSubstr(R"csv(0,0,"'=SUM(1,""2"")",)csv"));
  EXPECT_THAT(test::readFile("out/export/probes.csv"), StartsWith("frame,time,\"'@a\n../</b>\"\n"));
  EXPECT_EQ(json::parse(test::readFile("out/export/export.vtk.json"))["solids"][0]["name"], "=SUM(1,\"2\")");
  EXPECT_TRUE(readReport()["frames"][0]["probes"].contains("@a\n../</b>"));

  expectExit(call(Arguments{"sweep", "-o", "study", "--vary", "probe[0].name=+A1/../b"} + scene), 0);
  EXPECT_THAT(test::readFile("study/sweep.csv"), HasSubstr("\n'+A1/../b,probe_0_.name=+A1_.._b,true,"));
}

}  // namespace
}  // namespace meniscus
