#pragma once

#include <filesystem>
#include <glm/vec4.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>

namespace meniscus {

/// glTF names its buffers by URI, as in "my%20bowl.bin". Only the last part of the path is decoded.
std::string percentDecoded(std::string path);

/// Reads the arrays of numbers that Assimp does not: quantised positions, and the poses of instances.
class GltfAccessors {
 public:
  /// `embedded` is a GLB's own buffer. The document must outlive this.
  GltfAccessors(const nlohmann::json& document, std::filesystem::path folder, std::string_view embedded);

  /// The parts that a vector lacks are zero. Throws InputError, or an exception of the JSON library.
  std::vector<glm::dvec4> read(std::size_t accessor);

  /// The bytes of a picture's file.
  std::string image(std::size_t index);

 private:
  std::string bytesAt(const std::string& uri) const;
  std::string_view buffer(std::size_t index);
  /// `source` has a "bufferView" and a "byteOffset".
  std::vector<glm::dvec4> readView(const nlohmann::json& source, int componentType, int components,
                                   std::size_t count, bool isNormalised);

  const nlohmann::json& document_;
  std::filesystem::path folder_;
  std::string_view embedded_;
  std::map<std::size_t, std::string> buffers_;
};

}  // namespace meniscus
