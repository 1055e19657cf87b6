// Follows docs/tutorial.md as its reader would.
#include <fstream>

#include "program.h"

namespace meniscus {
namespace {

/// Adds each `toml` block to the scene, runs each `sh` block, and looks for each `text` block in the output.
void follow(std::istream& page) {
  const std::string path =
      std::filesystem::path(MENISCUS_PROGRAM).parent_path().string() + ':' + getenv("PATH");
  std::string language;
  Outcome last;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      language = line.substr(3);
    } else if (language == "toml") {
      std::ofstream("wave.toml", std::ios::app) << line << '\n';
    } else if (language == "sh") {
      last = test::runProgram({"env", "PATH=" + path, "sh", "-c", line});
      ASSERT_EQ(last.status, 0) << line << '\n' << last.err;
      EXPECT_THAT(last.err, Not(HasSubstr("warning")));
    } else if (language == "text") {
      EXPECT_THAT(last.out, HasSubstr(line));
    }
  }
}

TEST(Tutorial, GivesWhatItPromises) {
  const test::ScratchFolder scratch;
  std::ifstream page(MENISCUS_SOURCE_DIR "/docs/tutorial.md");
  ASSERT_NO_FATAL_FAILURE(follow(page));

  const json frames = readReport("wave")["frames"];
  const double poured = 1.6 * 0.16 * 0.6 + 0.4 * 0.4 * 0.6;
  EXPECT_NEAR(frames.front()["probes"]["gauge"], 0.16, 0.005);
  EXPECT_NEAR(frames.back()["volume"], poured, 0.05 * poured);
  EXPECT_GT(frames.back()["bodies"]["ball"]["position"][1], 0.15) << "it floats";
  EXPECT_EQ(test::probeVideo("wave/video.mp4", "nb_read_frames"), "46");
  EXPECT_THAT(namesIn("close/frames"), ElementsAre("0018.png"));
  EXPECT_THAT(namesIn("wave/export"), testing::Contains("0009.ply"));
}

}  // namespace
}  // namespace meniscus
