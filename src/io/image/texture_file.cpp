#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfRgbaFile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <stb/stb_image.h>

#include <algorithm>
#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>

#include "core/spelling.h"
#include "io/image/texture_bytes.h"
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

// Lossy compression rings below zero, and a sun can be brighter than a half float.
float light(float value) { return std::clamp(value, 0.0f, float(HALF_MAX)); }

/// Also grey ones, and those of luminance and chroma.
Texture readPlainExr(const std::filesystem::path& path) {
  Imf::RgbaInputFile file(path.c_str());
  const Imath::Box2i window = file.dataWindow();
  Texture texture = blankTexture(window.size().x + 1, window.size().y + 1);
  std::vector<Imf::Rgba> pixels(texture.texels.size());
  file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, texture.width);
  file.readPixels(window.min.y, window.max.y);
  std::ranges::transform(pixels, texture.texels.begin(), [&](const Imf::Rgba& pixel) {
    return std::array{light(pixel.r), light(pixel.g), light(pixel.b)};
  });
  return texture;
}

struct ExrLayer {
  int part;
  std::string prefix;  ///< Of its channels, as in "ViewLayer.Combined.".
};

/// The picture proper: channels with no layer, or Blender's composite or its one combined pass, or the only
/// layer that has colours.
ExrLayer pictureIn(const Imf::MultiPartInputFile& file) {
  std::vector<ExrLayer> layers;
  std::vector<std::string> channels;
  for (int part = 0; part < file.parts(); ++part) {
    const Imf::ChannelList& list = file.header(part).channels();
    for (auto channel = list.begin(); channel != list.end(); ++channel) {
      const std::string& name = channels.emplace_back(channel.name());
      const std::string prefix = name.substr(0, name.rfind('.') + 1);
      if (name == prefix + "R" && list.findChannel(prefix + "G") != nullptr &&
          list.findChannel(prefix + "B") != nullptr)
        layers.push_back({part, prefix});
    }
  }
  for (const std::string best : {"", "Composite.Combined."}) {
    if (const auto found = std::ranges::find(layers, best, &ExrLayer::prefix); found != layers.end())
      return *found;
  }
  const auto isPass = [](const ExrLayer& layer) { return !layer.prefix.ends_with("Combined."); };
  if (!std::ranges::all_of(layers, isPass)) std::erase_if(layers, isPass);
  if (layers.size() == 1) return layers[0];
  throw InputError(
      fmt::format("{} among its channels {}; save the picture alone",
                  layers.empty() ? "there is no R, G and B" : "more than one layer could be the picture",
                  fmt::join(channels, ", ")));
}

Texture readExr(const std::filesystem::path& path) {
  Imf::MultiPartInputFile file(path.c_str());
  const Imf::ChannelList& first = file.header(0).channels();
  if (std::ranges::any_of(std::array{"R", "G", "B", "Y"},
                          [&](const char* name) { return first.findChannel(name); }))
    return readPlainExr(path);

  const ExrLayer layer = pictureIn(file);
  Imf::InputPart part(file, layer.part);
  const Imath::Box2i window = part.header().dataWindow();
  Texture texture = blankTexture(window.size().x + 1, window.size().y + 1);
  Imf::FrameBuffer slices;
  for (int channel = 0; channel < 3; ++channel) {
    slices.insert(layer.prefix + "RGB"[channel], Imf::Slice::Make(Imf::FLOAT, &texture.texels[0][channel],
                                                                  window, sizeof texture.texels[0]));
  }
  part.setFrameBuffer(slices);
  part.readPixels(window.min.y, window.max.y);
  for (auto& texel : texture.texels) std::ranges::transform(texel, texel.begin(), light);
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

Texture decodeTexture(std::string_view bytes, bool isColor) {
  constexpr int longestSide = 2048;  // A texel takes 12 bytes, in memory and in a cache.
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(data, int(bytes.size()), &width, &height, nullptr) == 0)
    throw InputError(stbi_failure_reason());
  if (std::int64_t{width} * height > limits::texels) throw InputError("it has too many pixels");
  const std::unique_ptr<stbi_uc, void (*)(void*)> parts(
      stbi_load_from_memory(data, int(bytes.size()), &width, &height, nullptr, 3), stbi_image_free);
  if (!parts) throw InputError(stbi_failure_reason());

  const int acrossBlock = (width - 1) / longestSide + 1;
  const int downBlock = (height - 1) / longestSide + 1;
  std::array<float, 256> values{};
  for (int byte = 0; byte < 256; ++byte)
    values.at(byte) =
        (isColor ? linearFromSrgb(stbi_us(257 * byte)) : float(byte) / 255) / float(acrossBlock * downBlock);
  Texture texture = blankTexture(width / acrossBlock, height / downBlock);
  for (std::ptrdiff_t y = 0; y < std::ptrdiff_t{texture.height} * downBlock; ++y) {
    for (std::ptrdiff_t x = 0; x < std::ptrdiff_t{texture.width} * acrossBlock; ++x) {
      for (int part = 0; part < 3; ++part)
        texture.texels[y / downBlock * texture.width + x / acrossBlock][part] +=
            values.at(parts.get()[3 * (y * width + x) + part]);
    }
  }
  return texture;
}

std::shared_ptr<const Texture> loadTexture(const std::filesystem::path& file) try {
  return std::make_shared<Texture>(readTexture(file));
} catch (const std::exception& error) {
  throw InputError(fmt::format("cannot read the picture {}: {}", file.string(), error.what()));
}

}  // namespace meniscus
