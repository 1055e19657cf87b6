#include <gmock/gmock.h>
#include <png.h>

#include <random>

#include "meniscus/image.h"
#include "meniscus/report.h"
#include "support/child_process.h"
#include "support/scratch_folder.h"

namespace meniscus {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

Image noise(int width, int height) {
  Image image{width, height, std::vector<std::uint8_t>(std::size_t{4} * width * height)};
  std::mt19937 random(1);
  for (std::uint8_t& byte : image.rgba) byte = random();
  return image;
}

void writeVideo(const std::string& file, const Image& image, int frames) {
  VideoWriter video(file, image.width, image.height, 25);
  for (int frame = 0; frame < frames; ++frame) video.add(image);
  video.finish();
}

auto failsToWrite(const std::string& file, const std::string& cause) {
  return ThrowsMessage<OutputError>(AllOf(HasSubstr("cannot write " + file), HasSubstr(cause)));
}

class OutputFiles : public testing::Test {
 protected:
  ~OutputFiles() override { setenv("PATH", searchPath.c_str(), 1); }

  /// Whatever is written towards `file` finds the disk full.
  static void fillDiskUnder(const std::string& file) {
    std::filesystem::create_symlink("/dev/full", "." + file + ".partial");
  }

  void hideFfmpeg() const { setenv("PATH", (scratch.path() / "bin").c_str(), 1); }

  test::ScratchFolder scratch;
  std::string searchPath = std::getenv("PATH");
};

TEST_F(OutputFiles, PngKeepsEveryByte) {
  const Image image = noise(37, 11);
  writePng(image, "a.png");
  png_image png{.version = PNG_IMAGE_VERSION};
  ASSERT_TRUE(png_image_begin_read_from_file(&png, "a.png"));
  std::vector<std::uint8_t> pixels(PNG_IMAGE_SIZE(png));
  ASSERT_TRUE(png_image_finish_read(&png, nullptr, pixels.data(), 0, nullptr));
  EXPECT_EQ(png.width, 37);
  EXPECT_EQ(pixels, image.rgba);
  EXPECT_THAT(test::namesIn("."), ElementsAre("a.png"));
}

TEST_F(OutputFiles, AFailedPngLeavesTheOldFile) {
  scratch.write("a.png", "old");
  fillDiskUnder("a.png");
  EXPECT_THAT([] { writePng(noise(64, 64), "a.png"); }, failsToWrite("a.png", "No space"));
  EXPECT_THAT([] { writePng({2, 2, {}}, "a.png"); }, failsToWrite("a.png", "four bytes"));
  EXPECT_THAT([] { writePng(noise(2, 2), "absent/a.png"); }, failsToWrite("absent/a.png", "No such file"));
  EXPECT_EQ(test::readFile("a.png"), "old");
  EXPECT_THAT(test::namesIn("."), ElementsAre("a.png"));
}

TEST_F(OutputFiles, VideoTakesOddSizesAndAnyName) {
  std::filesystem::create_directory("-x");
  std::filesystem::create_directory("a:b");
  for (const char* name : {"-x/%d $HOME.mp4", "a:b/c"}) {
    writeVideo(name, noise(33, 17), 3);
    EXPECT_EQ(test::probeVideo(name, "codec_name,width,height,pix_fmt,r_frame_rate,nb_read_frames"),
              "h264,34,18,yuv420p,25/1,3");
  }
}

TEST_F(OutputFiles, VideoColoursSurviveAndAreTagged) {
  const std::array<std::uint8_t, 4> green{30, 200, 60, 255};
  Image image = noise(32, 32);
  for (std::size_t byte = 0; byte < image.rgba.size(); ++byte) image.rgba[byte] = green[byte % 4];
  writeVideo("a.mp4", image, 1);
  EXPECT_EQ(test::probeVideo("a.mp4", "color_range,color_space,color_transfer,color_primaries"),
            "tv,bt709,iec61966-2-1,bt709");
  const std::string decoded =
      test::runProgram({"ffmpeg", "-nostdin", "-i", "a.mp4", "-f", "rawvideo", "-pix_fmt", "rgba", "-"}).out;
  ASSERT_EQ(decoded.size(), image.rgba.size());
  for (int channel = 0; channel < 3; ++channel) {
    EXPECT_NEAR(static_cast<std::uint8_t>(decoded[channel]), green[channel], 3);
  }
}

TEST_F(OutputFiles, AnUnfinishedVideoLeavesNothing) {
  {
    VideoWriter video("a.mp4", 16, 16, 30);
    EXPECT_THAT([&] { video.finish(); }, failsToWrite("a.mp4", "one frame"));
    EXPECT_THAT([&] { video.add(noise(8, 32)); }, failsToWrite("a.mp4", "16 x 16"));
    video.add(noise(16, 16));
  }
  EXPECT_THAT(test::namesIn("."), IsEmpty());
}

TEST_F(OutputFiles, VideoReportsAFullDisk) {
  fillDiskUnder("a.mp4");
  EXPECT_THAT([] { writeVideo("a.mp4", noise(16, 16), 2); }, failsToWrite("a.mp4", "No space"));
  EXPECT_THAT(test::namesIn("."), IsEmpty());
}

TEST_F(OutputFiles, VideoReportsAMissingEncoder) {
  hideFfmpeg();
  EXPECT_THAT([] { writeVideo("a.mp4", noise(16, 16), 1); }, failsToWrite("a.mp4", "cannot start ffmpeg"));
  EXPECT_THAT(test::namesIn("."), IsEmpty());
}

TEST_F(OutputFiles, VideoReportsADeadEncoderWithoutSigpipe) {
  hideFfmpeg();
  std::filesystem::permissions(scratch.write("bin/ffmpeg", "#!/bin/sh\necho no such codec >&2\nexit 1\n"),
                               std::filesystem::perms::owner_all);
  EXPECT_THAT([] { writeVideo("a.mp4", noise(512, 512), 8); }, failsToWrite("a.mp4", "early: no such codec"));
}

TEST_F(OutputFiles, ReportHasNullForWhatWasNotMeasuredAndKeepsNamesAsText) {
  const Report report{.device = {DeviceKind::vulkan, "Card"},
                      .steps = 7,
                      .seconds = Timings{1.5, 0.25, {}, {{"sort", 0.5}}},
                      .frames = {{0.5, 8, {}, 1, 2, 3, {}, 4, 5, {{"é\"\n", 6}, {"dry", {}}}}},
                      .warnings = {"mind"}};
  writeReport(report, "report.json");
  std::string text = test::readFile("report.json");
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
  EXPECT_TRUE(isUnchangedReport("report.json"));
  EXPECT_EQ(text.substr(0, text.find(R"("checksum")")),
            R"({"format":1,"complete":false,"device":"vulkan","device_name":"Card","steps":7,)"
            R"("state_hash":null,)"
            R"("seconds":{"simulate":1.5,"surface":0.25,"render":null,"stages":{"sort":0.5}},)"
            R"("paths_cut_short":null,)"
            R"("frames":[{"time":0.5,"particles":8,"volume":null,"max_speed":1.0,"kinetic_energy":2.0,)"
            R"("potential_energy":3.0,"pressure_residual":null,"emitted":4.0,"drained":5.0,)"
            R"("probes":{"é\"\n":6.0,"dry":null},"bodies":{},"whitewater":null,"probe_steps":{}}],)"
            R"("warnings":["mind"],"ranks":1,"split":null,)");
}

}  // namespace
}  // namespace meniscus
