// Pictures, and the files that they go to.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

namespace meniscus {

/// 8-bit sRGB, four bytes a pixel in the order red, green, blue, alpha; the top row comes first.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgba;
};

/// The file appears whole or not at all. Throws OutputError.
void writePng(const Image& image, const std::filesystem::path& file);

/// An H.264 MP4, encoded by the `ffmpeg` program. Every method throws OutputError.
class VideoWriter {
 public:
  VideoWriter(const std::filesystem::path& file, int width, int height, double framesPerSecond);
  ~VideoWriter();

  void add(const Image& frame);
  /// Completes the file. Without this call there is none.
  void finish();

 private:
  struct Encoder;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace meniscus
