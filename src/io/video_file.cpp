#include <fmt/core.h>

#include <optional>
#include <system_error>

#include "io/pending_file.h"
#include "io/piped_program.h"
#include "meniscus/image.h"

namespace meniscus {
namespace {

std::vector<std::string> ffmpegCommand(const std::filesystem::path& file, int width, int height,
                                       double framesPerSecond) {
  // 4:2:0 is what every player takes, and it needs even sides.
  const std::string conversion = fmt::format(
      "scale={}:{}:out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p,"
      "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv",
      width + width % 2, height + height % 2);
  // clang-format off
  return {"ffmpeg", "-nostdin", "-loglevel", "error", "-xerror", "-y",
          "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", fmt::format("{}x{}", width, height),
          "-framerate", fmt::format("{}", framesPerSecond), "-i", "pipe:0",
          "-vf", conversion, "-c:v", "libx264", "-preset", "veryfast", "-crf", "17", "-movflags", "+faststart",
          // With the prefix, no name is taken for an option or a protocol.
          "-f", "mp4", "file:" + file.string()};
  // clang-format on
}

}  // namespace

struct VideoWriter::Encoder {
  PendingFile file;
  int width = 0;
  int height = 0;
  bool hasFrames = false;
  std::optional<PipedProgram> ffmpeg;  ///< Empty once it has finished or failed.

  void requireRunning() const {
    if (!ffmpeg) file.fail("the video has already ended");
  }

  /// Returns what went wrong, or nothing.
  std::string stop() {
    std::string problem = ffmpeg->finish();
    ffmpeg.reset();
    return problem;
  }
};

VideoWriter::VideoWriter(const std::filesystem::path& file, int width, int height, double framesPerSecond)
    : encoder_(new Encoder{PendingFile(file), width, height}) {
  if (width < 1 || height < 1 || !(framesPerSecond > 0)) {
    encoder_->file.fail("a video's size and frame rate must be positive");
  }
  try {
    encoder_->ffmpeg.emplace(ffmpegCommand(encoder_->file.hiddenPath(), width, height, framesPerSecond));
  } catch (const std::system_error& error) {
    encoder_->file.fail(fmt::format("cannot start ffmpeg ({}); install it, or add its folder to PATH",
                                    error.code().message()));
  }
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::add(const Image& frame) {
  Encoder& encoder = *encoder_;
  encoder.requireRunning();
  if (frame.width != encoder.width || frame.height != encoder.height ||
      frame.rgba.size() != std::size_t{4} * frame.width * frame.height) {
    encoder.file.fail(fmt::format("each frame must hold {} x {} pixels", encoder.width, encoder.height));
  }
  if (!encoder.ffmpeg->send(frame.rgba)) encoder.file.fail("ffmpeg stopped early: " + encoder.stop());
  encoder.hasFrames = true;
}

void VideoWriter::finish() {
  Encoder& encoder = *encoder_;
  encoder.requireRunning();
  if (!encoder.hasFrames) encoder.file.fail("a video needs at least one frame");
  const std::string problem = encoder.stop();
  if (!problem.empty()) encoder.file.fail("ffmpeg failed: " + problem);
  encoder.file.commit();
}

}  // namespace meniscus
