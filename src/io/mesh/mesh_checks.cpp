#include "io/mesh/mesh_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

#include "core/spelling.h"
#include "meniscus/error.h"
#include "scene/scene_limits.h"

namespace meniscus {
namespace {

constexpr const char* cutShort = "it is cut short; copy or export it again";

std::string bytesAt(std::ifstream& stream, std::uintmax_t offset, std::size_t most) {
  std::string bytes(most, '\0');
  stream.seekg(std::streamoff(offset)).read(bytes.data(), std::streamsize(most));
  bytes.resize(stream.gcount());
  stream.clear();
  return bytes;
}

void checkObj(std::ifstream& stream, std::uintmax_t size) {
  if (size < limits::triangles * std::string_view("f 1 2 3\n").size()) return;
  stream.seekg(0);
  std::uintmax_t faces = 0;
  for (std::string line; std::getline(stream, line);)
    checkTriangleCount(faces += line.starts_with("f ") ? 1 : 0);
}

void checkStl(std::ifstream& stream, std::uintmax_t size) {
  constexpr std::size_t headerBytes = 80;
  constexpr std::uintmax_t faceBytes = 50;
  std::uint32_t faces = 0;
  const std::string count = bytesAt(stream, headerBytes, sizeof(faces));
  std::memcpy(&faces, count.data(), count.size());
  if (size == headerBytes + sizeof(faces) + faces * faceBytes) return checkTriangleCount(faces);

  constexpr std::size_t tailBytes = 1024;
  const std::string tail =
      lowerCase(bytesAt(stream, size - std::min<std::uintmax_t>(size, tailBytes), tailBytes));
  const std::string text = tail.substr(0, tail.find_last_not_of(" \t\r\n") + 1);
  const std::size_t lastEnd = text.rfind("endsolid");
  const bool endsSolid =
      lastEnd != std::string::npos && text.find("facet normal", lastEnd) == std::string::npos;
  if (!endsSolid && !text.ends_with("endfacet")) throw InputError(cutShort);
}

/// Assimp would look for the end of the header for ever, and make up the elements that are missing.
void checkPly(std::ifstream& stream, std::uintmax_t size) {
  const std::string head = bytesAt(stream, 0, std::size_t{1} << 16);
  const std::size_t end = head.find("end_header");
  if (end == std::string::npos) throw InputError("its header has no end_header line; export it again");

  std::istringstream header(head.substr(0, end));
  std::uintmax_t elements = 0;
  bool isText = true;
  for (std::string line; std::getline(header, line);) {
    std::string keyword;
    std::string name;
    std::uintmax_t count = 0;
    std::istringstream(line) >> keyword >> name >> count;
    if (keyword == "format") isText = name == "ascii";
    if (keyword != "element") continue;
    if (name == "face") checkTriangleCount(count);
    elements += std::min(count, size);
  }
  if (elements >= size) throw InputError(cutShort);
  if (!isText) return;
  stream.seekg(std::streamoff(end));
  // The first line is the header's last.
  for (std::uintmax_t linesLeft = elements + 1; linesLeft > 0; --linesLeft) {
    if (std::string line; !std::getline(stream, line)) throw InputError(cutShort);
  }
}

}  // namespace

void checkTriangleCount(std::uintmax_t triangles) {
  if (triangles <= limits::triangles) return;
  throw InputError(fmt::format("it has at least {} triangles, and the limit is {}; simplify it", triangles,
                               limits::triangles));
}

void checkMeshFile(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(file, error);
  if (error) throw InputError(error.message());
  if (bytes == 0) throw InputError("it is empty; copy or export it again");
  if (bytes > limits::meshFileBytes) {
    throw InputError(fmt::format("{} MiB is over the limit of {} MiB; simplify it", bytes >> 20,
                                 limits::meshFileBytes >> 20));
  }
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError(std::generic_category().message(errno));

  const std::string ending = lowerCase(file.extension().string());
  if (ending == ".obj") return checkObj(stream, bytes);
  if (ending == ".stl") return checkStl(stream, bytes);
  if (ending == ".ply") return checkPly(stream, bytes);
  // Assimp knows dozens more, each with conventions for axes and units that we have not tested.
  if (ending != ".gltf" && ending != ".glb" && ending != ".fbx")
    throw InputError("its name must end in .obj, .stl, .ply, .gltf, .glb or .fbx; export it as one of those");
}

}  // namespace meniscus
