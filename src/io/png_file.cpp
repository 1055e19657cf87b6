#include <png.h>

#include "io/pending_file.h"
#include "meniscus/image.h"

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

}  // namespace meniscus
