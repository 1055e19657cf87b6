#include "io/image/png_file.h"

#include <fmt/core.h>
#include <png.h>

#include "meniscus/error.h"
#include "platform/files.h"
#include "platform/pending_file.h"

namespace meniscus {

void writePng(const Image& image, const std::filesystem::path& file) {
  const PendingFile pending(file);
  if (image.width < 1 || image.height < 1 ||
      image.rgba.size() != std::size_t{4} * image.width * image.height) {
    pending.fail("the picture is empty, or does not hold four bytes for each pixel");
  }

  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.width;
  png.height = image.height;
  png.format = PNG_FORMAT_RGBA;
  png.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (!png_image_write_to_memory(&png, bytes.data(), &size, 0, image.rgba.data(), 0, nullptr)) {
    pending.fail(png.message);
  }
  pending.write({bytes.data(), size});
  pending.commit();
}

Image readPng(const std::filesystem::path& file) {
  constexpr std::uint64_t mostPixels = 1 << 28;
  const std::string bytes = readWholeFile(file);
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  const auto unless = [&](bool isSound, const char* reason) {
    if (isSound) return;
    png_image_free(&png);
    throw InputError(fmt::format("{} cannot be read as a PNG: {}", file.string(), reason));
  };
  unless(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) != 0, png.message);
  unless(std::uint64_t{png.width} * png.height <= mostPixels, "it is too large");
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  Image image{int(png.width), int(png.height), std::vector<std::uint8_t>(PNG_IMAGE_SIZE(png))};
  unless(png_image_finish_read(&png, nullptr, image.rgba.data(), 0, nullptr) != 0, png.message);
  return image;
}

}  // namespace meniscus
