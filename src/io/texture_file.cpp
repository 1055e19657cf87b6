#include <ImfRgbaFile.h>
#include <fmt/core.h>
#include <stb/stb_image.h>

#include <algorithm>
#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>

#include "base/spelling.h"
#include "meniscus/error.h"
#include "meniscus/looks.h"
#include "scene/scene_limits.h"

namespace meniscus {
namespace {

Texture blankTexture(std::int64_t width, std::int64_t height) {
  if (width * height > limits::texels) {
    throw InputError(fmt::format("{} x {} is over the limit of {} pixels; make it smaller", width, height,
                                 limits::texels));
  }
  return {int(width), int(height), std::vector<std::array<float, 3>>(width * height)};
}

Texture readExr(const std::filesystem::path& path) {
  Imf::RgbaInputFile file(path.c_str());
  const Imath::Box2i window = file.dataWindow();
  Texture texture = blankTexture(window.size().x + 1, window.size().y + 1);
  std::vector<Imf::Rgba> pixels(texture.texels.size());
  file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, texture.width);
  file.readPixels(window.min.y, window.max.y);
  // Lossy compression rings below zero, and a sun can be brighter than a half float.
  const auto light = [](float value) { return std::clamp(value, 0.0f, float(HALF_MAX)); };
  std::ranges::transform(pixels, texture.texels.begin(), [&](const Imf::Rgba& pixel) {
    return std::array{light(pixel.r), light(pixel.g), light(pixel.b)};
  });
  return texture;
}

float linearFromSrgb(stbi_us encoded) {
  const float value = float(encoded) / 65535;
  return glm::convertSRGBToLinear(glm::vec3(value)).x;
}

template <class Part, class Decode>
Texture readWithStb(const std::filesystem::path& file, Part* (*load)(const char*, int*, int*, int*, int),
                    const Decode& decode) {
  int width = 0;
  int height = 0;
  if (stbi_info(file.c_str(), &width, &height, nullptr) == 0) throw InputError(stbi_failure_reason());
  Texture texture = blankTexture(width, height);
  const std::unique_ptr<Part, void (*)(void*)> parts(load(file.c_str(), &width, &height, nullptr, 3),
                                                     stbi_image_free);
  if (!parts) throw InputError(stbi_failure_reason());
  for (std::size_t part = 0; part < 3 * texture.texels.size(); ++part)
    texture.texels[part / 3][part % 3] = decode(parts.get()[part]);
  return texture;
}

Texture readTexture(const std::filesystem::path& file) {
  if (!exists(file)) throw InputError("there is no such file");
  const std::string ending = lowerCase(file.extension().string());
  if (ending == ".exr") return readExr(file);
  if (ending == ".hdr") return readWithStb(file, stbi_loadf, std::identity());
  if (ending == ".png" || ending == ".jpg" || ending == ".jpeg")
    return readWithStb(file, stbi_load_16, linearFromSrgb);
  throw InputError("its name must end in .png, .jpg, .jpeg, .hdr or .exr; save it as one of those");
}

}  // namespace

std::shared_ptr<const Texture> loadTexture(const std::filesystem::path& file) try {
  return std::make_shared<Texture>(readTexture(file));
} catch (const std::exception& error) {
  throw InputError(fmt::format("cannot read the picture {}: {}", file.string(), error.what()));
}

}  // namespace meniscus
