// The real program, on a scene of 256 particles.
#include <thread>

#include "program.h"

namespace meniscus {
namespace {

using testing::AllOf;
using testing::ContainsRegex;

// A pool at rest, 0.2 m deep, for four frames.
const std::string pool = R"([domain]
size = [0.4, 0.4, 0.4]
cell = 0.1
[time]
duration = 0.06
fps = 50
step = 0.01
[[fill]]
size = [0.4, 0.2, 0.4]
position = [0.2, 0.1, 0.2]
[[probe]]
name = 'depth "é"'
position = [0.2, 0, 0.2]
[render]
size = [33, 18]
samples = 1
)";

class Cli : public testing::Test {
 protected:
  Cli() { scratch.write("pool.toml", pool); }

  test::ScratchFolder scratch;
};

TEST_F(Cli, PrintsItsVersionAndDevices) {
  EXPECT_THAT(call({"--version"}).out, ContainsRegex("^meniscus [0-9]+\\.[0-9]+\\.[0-9]+\n$"));
  EXPECT_THAT(call({"devices"}).out, ContainsRegex("^cpu .*thread"));
}

TEST_F(Cli, CheckCountsAndWarnsAndWritesNothing) {
  const Outcome outcome = call({"check", "--set", "fill[1]={size=[1,1,1], position=[9,9,9]}", "pool.toml"});
  expectExit(outcome, 0, "warning: fill[1]");
  EXPECT_THAT(outcome.out,
              AllOf(ContainsRegex("particles +256\n"), HasSubstr("64 (4 x 4 x 4)"), HasSubstr("MiB")));
  EXPECT_THAT(call({"check", "dam"}).out, ContainsRegex("particles +100000\n"));
  EXPECT_THAT(namesIn("."), ElementsAre("pool.toml"));
}

TEST_F(Cli, BadInputExitsWith2AndTouchesNoOutput) {
  scratch.write("typo.toml", pool + "sampels = 2\n");
  scratch.write("out/report.json", "earlier");
  expectExit(call({"run", "typo.toml"}), 2,
             R"(typo.toml:17: render.sampels: unknown key; did you mean "samples"?)");
  expectExit(call({"run", "absent.toml", "-o", "new"}), 2, "absent.toml: No such file");
  expectExit(call({"simulate", "pool.toml", "--set", "domain.cell=0"}), 2, "--set domain.cell=0");
  expectExit(call({"simulate", "pool.toml", "--device", "abacus"}), 2, "--device");
  expectExit(call({"simulate", "pool.toml", "--threads", "-1"}), 2, "--threads");
  expectExit(call({"bench", "--sizes", "3k"}), 2, "800k");
  expectExit(call({"simulat"}), 2, "simulat");
  expectExit(call({}), 2, "a command is needed");
  EXPECT_THAT(namesIn("."), ElementsAre("out", "pool.toml", "typo.toml"));
  EXPECT_THAT(namesIn("out"), ElementsAre("report.json"));
  EXPECT_EQ(test::readFile("out/report.json"), "earlier");
}

TEST_F(Cli, TooManyParticlesIsBadInputWithItsLine) {
  scratch.write(
      "sea.toml",
      "[domain]\nsize = [24, 24, 24]\ncell = 0.1\n[time]\nduration = 1\n[[fill]]\nsize = [50, 50, 50]\n");
  expectExit(call({"simulate", "sea.toml", "--device", "cpu"}), 2, "sea.toml:3: domain.cell: ");
  EXPECT_THAT(namesIn("."), ElementsAre("pool.toml", "sea.toml"));
}

TEST_F(Cli, ASolverThatGivesUpStillLeavesAReport) {
  expectExit(call({"simulate", "dam", "--set", "domain.cell=0.1", "--set", "time={duration=9000, fps=0.001}",
                   "--set", "fill[0].velocity=[1e6,0,0]"}),
             1, "too fast");
  EXPECT_EQ(readReport()["complete"], false);
  EXPECT_EQ(readReport()["frames"].size(), 1);
}

TEST_F(Cli, SimulateReportsEveryFrame) {
  const Outcome outcome =
      call({"simulate", "pool.toml", "--device", "CPU", "--threads", "1", "--no-surface"});
  expectExit(outcome, 0, "0/4 frames\n");
  EXPECT_THAT(outcome.err, Not(ContainsRegex("[\r\x1b]")));
  EXPECT_THAT(namesIn("out"), ElementsAre("report.json"));

  json report = readReport();
  EXPECT_EQ(report["complete"], true);
  EXPECT_EQ(report["device"], "cpu");
  EXPECT_EQ(report["steps"], 6);
  EXPECT_GT(report["seconds"]["simulate"], 0);
  EXPECT_TRUE(report["seconds"].at("surface").is_null());
  EXPECT_TRUE(report["seconds"].at("render").is_null());
  ASSERT_EQ(report["frames"].size(), 4);
  for (int index = 0; index < 4; ++index) {
    const json& frame = report["frames"][index];
    EXPECT_DOUBLE_EQ(frame.at("time"), index / 50.0);
    EXPECT_EQ(frame.at("particles"), 256);
    EXPECT_TRUE(frame.at("volume").is_null());
    EXPECT_EQ(frame.at("pressure_residual").is_null(), index == 0);
    EXPECT_NEAR(frame.at("probes").at("depth \"é\""), 0.2, 0.05);
  }
}

TEST_F(Cli, BenchReachesTheStateThatSimulateDoes) {
  const Arguments smallDam{"--set", "domain.cell=0.2", "--set", "time.duration=0.05", "--device", "cpu"};
  const auto callOnSmallDam = [&](Arguments arguments) {
    arguments.insert(arguments.end(), smallDam.begin(), smallDam.end());
    const Outcome outcome = call(arguments);
    expectExit(outcome, 0);
    return outcome.out;
  };
  callOnSmallDam({"simulate", "dam", "--no-surface"});
  const std::string hash = readReport()["state_hash"];
  EXPECT_THAT(callOnSmallDam({"bench", "--frames", "0"}),
              AllOf(HasSubstr(hash), HasSubstr("ns/particle-step")));

  json rows =
      json::parse(callOnSmallDam({"bench", "--json", "--sizes", "100k,800K", "--frames", "0"}))["rows"];
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0]["state_hash"], hash);
  EXPECT_EQ(rows[1]["particles"], 6400);
  EXPECT_EQ(rows[1]["steps"], 12);
  const double seconds = rows[1]["seconds"];
  EXPECT_DOUBLE_EQ(rows[1]["seconds_per_simulated_second"], seconds / 0.05);
  EXPECT_DOUBLE_EQ(rows[1]["ns_per_particle_step"], seconds * 1e9 / (6400 * 12));
  EXPECT_GT(rows[1]["pressure_iterations_per_step"], 0);
  EXPECT_FALSE(rows[1]["stages"].empty());
}

TEST_F(Cli, BenchTimesPictures) {
  const Outcome outcome = call({"bench", "--json", "--frames", "2", "--set", "domain.cell=0.2", "--set",
                                "time.duration=0.05", "--set", "render.size=[16,9]"});
  json rows = json::parse(outcome.out)["rows"];
  EXPECT_EQ(rows[1]["name"], "surface");
  EXPECT_EQ(rows[2]["name"], "render 16x9");
  EXPECT_DOUBLE_EQ(rows[2]["seconds_per_frame"], rows[2]["seconds"].get<double>() / 2);
}

TEST_F(Cli, BenchHasARowForEveryTarget) {
  const Outcome outcome =
      call({"bench", "--all", "--json", "--frames", "2", "--device", "cpu", "--set", "domain.cell=0.4",
            "--set", "time.duration=0.05", "--set", "render.size=[16,9]", "--set", "render.photons=1024"});
  expectExit(outcome, 0);
  std::vector<std::string> names;
  std::map<std::string, json> rows;
  for (const json& row : json::parse(outcome.out).at("rows").get<std::vector<json>>())
    rows[names.emplace_back(row["name"])] = row;
  EXPECT_THAT(names, ElementsAre("solver", "surface", "render 16x9", "one thread", "start", "start, wide",
                                 "frame 16x9", "pool 16x9"));
  EXPECT_EQ(rows["one thread"]["state_hash"], rows["solver"]["state_hash"]);
  EXPECT_NE(rows["start, wide"]["state_hash"], rows["start"]["state_hash"]);
  EXPECT_GT(rows["start, wide"]["resident_bytes"], 0);
  EXPECT_GE(rows["pool 16x9"]["seconds_per_frame_p95"], rows["pool 16x9"]["seconds_per_frame"]);
  EXPECT_TRUE(rows["pool 16x9"]["stages"].contains("pressure"));
}

TEST_F(Cli, RunWritesFramesVideoAndReport) {
  expectExit(call({"run", "pool.toml", "-o", "out"}), 0);
  EXPECT_THAT(namesIn("out/frames"), ElementsAre("0000.png", "0001.png", "0002.png", "0003.png"));
  EXPECT_EQ(test::probeVideo("out/frames/0003.png", "width,height"), "33,18");
  EXPECT_EQ(test::probeVideo("out/video.mp4", "r_frame_rate,nb_read_frames"), "50/1,4");
  json report = readReport();
  EXPECT_EQ(report["complete"], true);
  EXPECT_GT(report["seconds"]["render"], 0);
  EXPECT_NEAR(report["frames"][3]["volume"], 0.032, 0.008);
}

TEST_F(Cli, RunClearsItsOwnStaleFramesAndNothingElse) {
  scratch.write("out/frames/2024.png", "theirs");
  scratch.write("out/frames/notes.txt", "theirs");
  expectExit(call({"run", "pool.toml"}), 0);
  expectExit(call({"run", "pool.toml", "--set", "time.duration=0.02"}), 0);
  EXPECT_THAT(namesIn("out/frames"), ElementsAre("0000.png", "0001.png", "2024.png", "notes.txt"));

  scratch.write("out/frames/0003.png", "theirs");
  expectExit(call({"run", "pool.toml"}), 2, "0003.png is not from an earlier run");
  EXPECT_EQ(test::readFile("out/frames/0003.png"), "theirs");
  EXPECT_EQ(framesInVideo(), "2");

  scratch.write("films/video.mp4", "theirs");
  expectExit(call({"run", "pool.toml", "-o", "films"}), 2, "video.mp4 is not from an earlier run");
}

TEST_F(Cli, RunWithoutFfmpegKeepsFramesAndReport) {
  expectExit(
      test::runProgram({"env", "PATH=" + scratch.path().string(), MENISCUS_PROGRAM, "run", "pool.toml"}), 1,
      "cannot start ffmpeg");
  EXPECT_EQ(namesIn("out/frames").size(), 4);
  EXPECT_FALSE(std::filesystem::exists("out/video.mp4"));
  EXPECT_EQ(readReport()["frames"].size(), 4);
  EXPECT_EQ(readReport()["complete"], false);
}

TEST_F(Cli, RunThatFailsMidwayKeepsWhatItFinished) {
  std::filesystem::create_directories("out/frames");
  std::filesystem::create_symlink("/dev/full", "out/frames/.0002.png.partial");
  expectExit(call({"run", "pool.toml"}), 1, "0002.png: No space");
  EXPECT_THAT(namesIn("out/frames"), ElementsAre("0000.png", "0001.png"));
  EXPECT_EQ(framesInVideo(), "2");
  json report = readReport();
  EXPECT_EQ(report["complete"], false);
  EXPECT_EQ(report["frames"].size(), 2);
  EXPECT_TRUE(report.at("state_hash").is_null());
}

TEST_F(Cli, AFolderThatCannotBeMadeExitsWith1) {
  expectExit(call({"simulate", "pool.toml", "-o", "pool.toml/out"}), 1,
             "cannot make the folder pool.toml/out");
}

TEST_F(Cli, RunKeepsFramesVideoAndReportAfterCtrlC) {
  test::ChildProcess run(commandLine({"run", "pool.toml", "--set", "time.duration=1900"}));
  while (run.isRunning() && !std::filesystem::exists("out/frames/0002.png")) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  run.signalGroup(SIGINT);
  expectExit(run.wait(), 1, "interrupted");

  const std::size_t frames = namesIn("out/frames").size();
  EXPECT_GE(frames, 3);
  EXPECT_EQ(framesInVideo(), std::to_string(frames));
  EXPECT_EQ(readReport()["frames"].size(), frames);
  EXPECT_EQ(readReport()["complete"], false);
}

}  // namespace
}  // namespace meniscus
