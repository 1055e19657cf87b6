#include <fmt/core.h>

#include <optional>
#include <system_error>

#include "io/image/png_file.h"
#include "meniscus/error.h"
#include "platform/pending_file.h"
#include "platform/piped_program.h"

namespace meniscus {
namespace {

std::vector<std::string> ffmpegCommand(const std::filesystem::path& file, int width, int height,
                                       double framesPerSecond) {
  // 4:2:0 is what every player takes, and it needs even sides.
  const std::string conversion =
      "scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,"
      "format=yuv420p,setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
  // clang-format off
  return {
      "ffmpeg", "-nostdin", "-loglevel", "error", "-xerror", "-y",
      "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", fmt::format("{}x{}", width, height),
      "-framerate", fmt::format("{}", framesPerSecond), "-i", "pipe:0",
      "-vf", conversion, "-c:v", "libx264", "-preset", "veryfast", "-crf", "17", "-movflags", "+faststart",
      // With the prefix, no name is taken for an option or a protocol.
      "-f", "mp4", "file:" + file.string()};
  // clang-format on
}

}  // namespace

/// One run of ffmpeg, into a file that appears whole or not at all.
struct VideoWriter::Encoder {
  PipedProgram& running() {
    if (!ffmpeg) file.fail("the video has already ended");
    return *ffmpeg;
  }

  /// Returns what went wrong, or nothing.
  std::string stop() {
    std::string problem = running().finish();
    ffmpeg.reset();
    return problem;
  }

  PendingFile file;
  int width = 0;
  int height = 0;
  bool hasFrames = false;
  std::optional<PipedProgram> ffmpeg;  ///< Empty once it has finished or failed.
};

VideoWriter::VideoWriter(const std::filesystem::path& file, int width, int height, double framesPerSecond)
    : encoder_(new Encoder{PendingFile(file), width, height}) {
  const PendingFile& pending = encoder_->file;
  if (!(framesPerSecond > 0)) pending.fail("a video's frame rate must be positive");
  if (width < 1 || height < 1) pending.fail("a video's size must be positive");
  try {
    encoder_->ffmpeg.emplace(ffmpegCommand(pending.hiddenPath(), width, height, framesPerSecond));
  } catch (const std::system_error& error) {
    pending.fail(fmt::format("cannot start ffmpeg ({}); install it, or add its folder to PATH",
                             error.code().message()));
  }
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::add(const Image& frame) {
  auto& [file, width, height, hasFrames, ffmpeg] = *encoder_;
  if (frame.width != width || frame.height != height || frame.rgba.size() != std::size_t{4} * width * height)
    file.fail(fmt::format("each frame must hold {} x {} pixels", width, height));
  if (!encoder_->running().send(frame.rgba)) file.fail("ffmpeg stopped early: " + encoder_->stop());
  hasFrames = true;
}

void VideoWriter::finish() {
  const PendingFile& file = encoder_->file;
  if (!encoder_->hasFrames && encoder_->ffmpeg) file.fail("a video needs at least one frame");
  if (const std::string problem = encoder_->stop(); !problem.empty()) file.fail("ffmpeg failed: " + problem);
  file.commit();
}

// ffmpeg could read the files itself, but it passes over a damaged one in silence.
void writeVideo(const std::vector<std::filesystem::path>& pictures, const std::filesystem::path& file,
                double framesPerSecond) {
  if (pictures.empty()) PendingFile(file).fail("a video needs at least one frame");
  const Image first = readPng(pictures.front());
  VideoWriter video(file, first.width, first.height, framesPerSecond);
  for (const std::filesystem::path& picture : pictures) {
    const Image frame = readPng(picture);
    if (frame.width != first.width || frame.height != first.height) {
      throw InputError(fmt::format("{} has {} x {} pixels, and {} has {} x {}", picture.string(), frame.width,
                                   frame.height, pictures.front().string(), first.width, first.height));
    }
    video.add(frame);
  }
  video.finish();
}

}  // namespace meniscus
