// One simulation under mpirun. tests/ranks has the physics.
#include "baked_scene.h"

namespace meniscus {
namespace {

namespace fs = std::filesystem;

class UnderMpi : public BakedScene {
 protected:
  void SetUp() override {
    if (MENISCUS_HAS_MPI == 0) GTEST_SKIP() << "built without MPI";
  }

  /// Of two ranks, the second is started through the shell, after `preamble`.
  static Outcome callWithSecondAfter(const std::string& preamble, const Arguments& arguments) {
    const Arguments rank = commandLine(arguments);
    return test::runProgram(mpirun + Arguments{"-n", "1"} + rank +
                            Arguments{":", "-n", "1", "sh", "-c", preamble + R"(; exec "$@")", "sh"} + rank);
  }

  static void expectResultOf(const Arguments& alone) {
    expectExit(call(alone + Arguments{"-o", "alone"}), 0);
    for (const char* key : {"complete", "state_hash", "steps", "frames"})
      EXPECT_EQ(readReport()[key], readReport("alone")[key]) << key;
  }

  const Arguments resume = simulate + Arguments{"--resume"};
};

TEST_F(UnderMpi, RunGivesTheReportPicturesAndExportsOfOneProcess) {
  const Arguments run = Arguments{"run"} + scene;
  const Outcome outcome = callOnRanks(3, run);
  expectExit(outcome, 0);
  EXPECT_THAT(outcome.out, HasSubstr("split over 3 ranks"));
  expectResultOf(run + Arguments{"--cache"});
  EXPECT_EQ(readReport()["ranks"], 3);
  EXPECT_EQ(readReport("alone")["ranks"], 1);
  EXPECT_GT(readReport()["split"]["waiting"], 0);
  EXPECT_GE(readReport()["split"]["worst_balance"], readReport()["split"]["balance"]);
  EXPECT_EQ(framesInVideo(), "4");

  for (const char* folder : {"out", "alone"}) expectExit(call(Arguments{"export", folder} + onCpu), 0);
  for (const std::string part : {"/frames", "/export", "/export/whitewater"})
    EXPECT_TRUE(contentsOf("out" + part) == contentsOf("alone" + part)) << part;
}

TEST_F(UnderMpi, ACacheOfFormatOneGoesOnAsInOneProcess) {
  for (const fs::path folder : {"out", "alone"}) {
    fs::create_directory(folder);
    fs::copy(MENISCUS_SOURCE_DIR "/tests/io/cache/fixture/format1", folder / "cache");
  }
  const Arguments longer = resume + Arguments{"--set", "time.duration=0.6"};
  expectExit(callOnRanks(2, longer), 0, "Resuming after frame 3");
  expectResultOf(longer);
}

TEST_F(UnderMpi, AWrongSceneIsToldOnce) {
  const Outcome outcome = callOnRanks(3, simulate + Arguments{"--set", "domain.cel=1"});
  expectExit(outcome, 2, "did you mean");
  EXPECT_EQ(outcome.err.find("did you mean"), outcome.err.rfind("did you mean"));
  EXPECT_FALSE(fs::exists("out"));
}

TEST_F(UnderMpi, ARankThatCannotWriteEndsTheJobAndTheBakeGoesOnLater) {
  expectExit(callOnRanks(3, resume), 0);
  const Arguments longer = resume + Arguments{"--set", "time.duration=0.6"};
  // Shared memory between ranks is a file too.
  setenv("OMPI_MCA_btl", "self,tcp", 1);
  expectExit(callWithSecondAfter("ulimit -f 2", longer), 1, "File too large");
  unsetenv("OMPI_MCA_btl");
  expectExit(callOnRanks(2, longer), 0, "Resuming after frame 3");
  expectResultOf(longer);
}

TEST_F(UnderMpi, AKilledRankEndsTheJobAndTheBakeGoesOnLater) {
  const Arguments longer = resume + Arguments{"--set", "time.duration=4", "--checkpoint-every", "2"};
  const Outcome killed = callWithSecondAfter(
      "(while kill -0 $$ && [ ! -e out/cache/0005.frame ]; do sleep 0.01; done; kill -9 $$) & true", longer);
  EXPECT_NE(killed.status, 0);
  EXPECT_THAT(killed.out + killed.err, HasSubstr("signal 9"));
  const Outcome resumed = callOnRanks(3, longer);
  expectExit(resumed, 0, "Resuming after frame");
  EXPECT_THAT(resumed.err, Not(HasSubstr("going back")));
  expectResultOf(longer);
}

}  // namespace
}  // namespace meniscus
