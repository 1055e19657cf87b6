#include "io/mesh/gltf_accessors.h"

#include <charconv>
#include <cstring>
#include <limits>

#include "meniscus/error.h"
#include "platform/files.h"
#include "scene/scene_limits.h"

namespace meniscus {
namespace {

/// Assimp has this too, but does not export it.
std::string fromBase64(std::string_view text) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  unsigned bits = 0;
  int held = 0;
  for (const char digit : text.substr(0, text.find('='))) {
    bits = bits << 6 | (digits.find(digit) & 63);
    held += 6;
    if (held >= 8) bytes += char(bits >> (held -= 8));
  }
  return bytes;
}

struct Component {
  std::size_t bytes;
  double (*read)(const char* at, bool isNormalised);
};

template <class Number>
constexpr Component component{sizeof(Number), [](const char* at, bool isNormalised) {
                                Number number{};
                                std::memcpy(&number, at, sizeof number);
                                if (!isNormalised || std::is_floating_point_v<Number>) return double(number);
                                return std::max(double(number) / std::numeric_limits<Number>::max(), -1.0);
                              }};

Component componentOf(int type) {
  const std::map<int, Component> components{
      {5120, component<std::int8_t>},   {5121, component<std::uint8_t>},  {5122, component<std::int16_t>},
      {5123, component<std::uint16_t>}, {5125, component<std::uint32_t>}, {5126, component<float>}};
  if (!components.contains(type))
    throw InputError("an accessor has an unknown componentType; export it again");
  return components.at(type);
}

}  // namespace

std::string percentDecoded(std::string path) {
  for (std::size_t at = path.rfind('/') + 1; at + 2 < path.size(); ++at) {
    unsigned char byte = 0;
    const char* end = path.data() + at + 3;
    if (path[at] == '%' && std::from_chars(end - 2, end, byte, 16).ptr == end)
      path.replace(at, 3, 1, char(byte));
  }
  return path;
}

GltfAccessors::GltfAccessors(const nlohmann::json& document, std::filesystem::path folder,
                             std::string_view embedded)
    : document_(document), folder_(std::move(folder)), embedded_(embedded) {}

std::string_view GltfAccessors::buffer(std::size_t index) {
  if (buffers_.contains(index)) return buffers_[index];
  const std::string uri = document_.at("buffers").at(index).value("uri", "");
  if (uri.empty()) return embedded_;
  return buffers_[index] = bytesAt(uri);
}

std::string GltfAccessors::bytesAt(const std::string& uri) const {
  if (uri.starts_with("data:")) return fromBase64(std::string_view(uri).substr(uri.find(',') + 1));
  return readWholeFile(folder_ / (exists(folder_ / uri) ? uri : percentDecoded(uri)));
}

std::string GltfAccessors::image(std::size_t index) {
  const nlohmann::json& image = document_.at("images").at(index);
  if (image.contains("uri")) return bytesAt(image["uri"]);
  const nlohmann::json& view = document_.at("bufferViews").at(image.at("bufferView").get<std::size_t>());
  return std::string(buffer(view.at("buffer")).substr(view.value("byteOffset", 0u), view.at("byteLength")));
}

std::vector<glm::dvec4> GltfAccessors::readView(const nlohmann::json& source, int componentType,
                                                int components, std::size_t count, bool isNormalised) {
  if (count > 3 * limits::triangles)
    throw InputError("an accessor has more entries than a mesh may; simplify it");
  if (!source.contains("bufferView") || count == 0) return std::vector(count, glm::dvec4(0));
  const nlohmann::json& view = document_.at("bufferViews").at(source["bufferView"].get<std::size_t>());
  const std::string_view bytes = buffer(view.at("buffer"));
  const Component part = componentOf(componentType);
  const std::size_t size = part.bytes * components;
  const std::size_t stride = std::max<std::size_t>(view.value("byteStride", 0u), size);
  const std::size_t first = std::size_t{view.value("byteOffset", 0u)} + source.value("byteOffset", 0u);
  if (first + (count - 1) * stride + size > bytes.size())
    throw InputError("an accessor reaches past its buffer; copy or export it again");

  std::vector values(count, glm::dvec4(0));
  for (std::size_t entry = 0; entry < count; ++entry) {
    for (int i = 0; i < components; ++i)
      values[entry][i] = part.read(&bytes[first + entry * stride + i * part.bytes], isNormalised);
  }
  return values;
}

std::vector<glm::dvec4> GltfAccessors::read(std::size_t accessor) {
  const nlohmann::json& source = document_.at("accessors").at(accessor);
  const int type = source.at("componentType");
  const nlohmann::json& kind = source.at("type");
  const int components = kind == "VEC4" ? 4 : kind == "VEC3" ? 3 : kind == "VEC2" ? 2 : 1;
  const bool isNormalised = source.value("normalized", false);
  std::vector<glm::dvec4> values = readView(source, type, components, source.at("count"), isNormalised);
  if (!source.contains("sparse")) return values;

  const nlohmann::json& sparse = source["sparse"];
  const std::size_t count = sparse.at("count");
  const auto places = readView(sparse.at("indices"), sparse["indices"].at("componentType"), 1, count, false);
  const auto changes = readView(sparse.at("values"), type, components, count, isNormalised);
  for (std::size_t i = 0; i < count; ++i) {
    if (!(places[i].x >= 0 && places[i].x < double(values.size())))
      throw InputError("a sparse index is out of range; export it again");
    values[std::size_t(places[i].x)] = changes[i];
  }
  return values;
}

}  // namespace meniscus
