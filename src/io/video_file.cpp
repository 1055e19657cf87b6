#include <fmt/core.h>

#include <optional>
#include <system_error>

#include "io/pending_file.h"
#include "io/piped_program.h"
#include "meniscus/image.h"

namespace meniscus {
namespace {

/// `input` is how ffmpeg is to read what it is sent.
std::vector<std::string> ffmpegCommand(const std::vector<std::string>& input,
                                       const std::filesystem::path& file, double framesPerSecond) {
  // 4:2:0 is what every player takes, and it needs even sides.
  const std::string conversion =
      "scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,"
      "format=yuv420p,setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
  // clang-format off
  std::vector<std::string> command{
      "ffmpeg", "-nostdin", "-loglevel", "error", "-xerror", "-y",
      "-framerate", fmt::format("{}", framesPerSecond), "-i", "pipe:0",
      "-vf", conversion, "-c:v", "libx264", "-preset", "veryfast", "-crf", "17", "-movflags", "+faststart",
      // With the prefix, no name is taken for an option or a protocol.
      "-f", "mp4", "file:" + file.string()};
  // clang-format on
  command.insert(command.begin() + 1, input.begin(), input.end());
  return command;
}

/// One run of ffmpeg, into a file that appears whole or not at all.
class Encoding {
 public:
  Encoding(const std::filesystem::path& file, const std::vector<std::string>& input, double framesPerSecond)
      : file_(file) {
    if (!(framesPerSecond > 0)) fail("a video's frame rate must be positive");
    try {
      ffmpeg_.emplace(ffmpegCommand(input, file_.hiddenPath(), framesPerSecond));
    } catch (const std::system_error& error) {
      fail(fmt::format("cannot start ffmpeg ({}); install it, or add its folder to PATH",
                       error.code().message()));
    }
  }

  void add(std::span<const std::uint8_t> frame) {
    if (!running().send(frame)) fail("ffmpeg stopped early: " + stop());
    hasFrames_ = true;
  }

  void finish() {
    if (!hasFrames_ && ffmpeg_) fail("a video needs at least one frame");
    if (const std::string problem = stop(); !problem.empty()) fail("ffmpeg failed: " + problem);
    file_.commit();
  }

  [[noreturn]] void fail(const std::string& reason) const { file_.fail(reason); }

 private:
  PipedProgram& running() {
    if (!ffmpeg_) fail("the video has already ended");
    return *ffmpeg_;
  }

  /// Returns what went wrong, or nothing.
  std::string stop() {
    std::string problem = running().finish();
    ffmpeg_.reset();
    return problem;
  }

  PendingFile file_;
  bool hasFrames_ = false;
  std::optional<PipedProgram> ffmpeg_;  ///< Empty once it has finished or failed.
};

}  // namespace

struct VideoWriter::Encoder {
  Encoding encoding;
  int width = 0;
  int height = 0;
};

VideoWriter::VideoWriter(const std::filesystem::path& file, int width, int height, double framesPerSecond)
    : encoder_(new Encoder{
          {file,
           {"-f", "rawvideo", "-pixel_format", "rgba", "-video_size", fmt::format("{}x{}", width, height)},
           framesPerSecond},
          width,
          height}) {
  if (width < 1 || height < 1) encoder_->encoding.fail("a video's size must be positive");
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::add(const Image& frame) {
  auto& [encoding, width, height] = *encoder_;
  if (frame.width != width || frame.height != height || frame.rgba.size() != std::size_t{4} * width * height)
    encoding.fail(fmt::format("each frame must hold {} x {} pixels", width, height));
  encoding.add(frame.rgba);
}

void VideoWriter::finish() { encoder_->encoding.finish(); }

void writeVideo(const std::vector<std::filesystem::path>& pictures, const std::filesystem::path& file,
                double framesPerSecond) {
  Encoding encoding(file, {"-f", "image2pipe", "-c:v", "png"}, framesPerSecond);
  for (const std::filesystem::path& picture : pictures) {
    const std::string bytes = readWholeFile(picture);
    encoding.add({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
  }
  encoding.finish();
}

}  // namespace meniscus
