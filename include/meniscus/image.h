// Pictures, and the files that they go to.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "meniscus/api.h"

namespace meniscus {

/// 8-bit sRGB, four bytes a pixel in the order red, green, blue, alpha; the top row comes first.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgba;
};

/// The file appears whole or not at all. Throws OutputError.
MENISCUS_API void writePng(const Image& image, const std::filesystem::path& file);

/// A frame before its tone curve, and its AOVs. Each has an entry for each pixel; the top row comes first.
struct Layers {
  static constexpr float skyDepth = 1e10f;

  int width = 0;
  int height = 0;
  std::vector<std::array<float, 3>> radiance;  ///< Linear sRGB; a pure spectral colour has negative parts.
  std::vector<std::array<float, 3>> albedo;    ///< Of the first diffuse surfaces, through water and glass.
  std::vector<std::array<float, 3>> normal;  ///< Of the first surface, in the world's axes; zero for the sky.
  std::vector<float> depth;                  ///< m, along the camera's axis.
  std::vector<std::array<float, 2>> motion;  ///< Pixels right and down, to where it was a frame ago.
  // These may be empty.
  std::vector<float> alpha;                  ///< `radiance` is already multiplied by it.
  std::vector<std::array<float, 3>> mattes;  ///< The cover of the liquid, the solids and whitewater.
  std::vector<std::array<float, 3>> shadow;  ///< With `transparent`: what multiplies the floor's own light.
};

/// OpenEXR. The file appears whole or not at all. Throws OutputError.
MENISCUS_API void writeExr(const Layers& layers, const std::filesystem::path& file);

/// An H.264 MP4, encoded by the `ffmpeg` program. Every method throws OutputError.
class MENISCUS_API VideoWriter {
 public:
  VideoWriter(const std::filesystem::path& file, int width, int height, double framesPerSecond);
  ~VideoWriter();

  void add(const Image& frame);
  /// Completes the file. Without this call there is none.
  void finish();

 private:
  struct MENISCUS_INTERNAL Encoder;
  std::unique_ptr<Encoder> encoder_;
};

/// As VideoWriter, from PNG files of one size. Throws OutputError, or InputError for a file that is not one.
MENISCUS_API void writeVideo(const std::vector<std::filesystem::path>& pictures,
                             const std::filesystem::path& file, double framesPerSecond);

}  // namespace meniscus
