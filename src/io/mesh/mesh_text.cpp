#include "io/mesh/mesh_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <map>
#include <sstream>

#include "core/spelling.h"
#include "meniscus/error.h"

namespace meniscus {
namespace {

using Triple = std::array<double, 3>;

constexpr const char* blanks = " \t";

/// Calls `edit` with each line, without its indent and its ending, and joins what that returns.
template <class Edit>
std::string editedLines(std::string_view text, const Edit& edit) {
  std::string edited;
  edited.reserve(text.size() + 1);
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
    if (!line.empty()) edited.append(edit(line)).push_back('\n');
  }
  return edited;
}

/// `columns` are the places of x, y and z among the line's words. What is no number is left for Assimp to
/// refuse.
std::string shiftedLine(std::string_view line, const std::array<std::size_t, 3>& columns,
                        const Triple& origin) {
  std::string shifted;
  for (std::size_t column = 0; !line.empty(); ++column) {
    const std::string_view word = line.substr(0, line.find_first_of(blanks));
    line.remove_prefix(std::min(line.find_first_not_of(blanks, word.size()), line.size()));
    const std::size_t axis = std::ranges::find(columns, column) - columns.begin();
    // Assimp also takes a plus sign and a decimal comma.
    std::string digits(word.substr(word.starts_with('+') ? 1 : 0));
    std::ranges::replace(digits, ',', '.');
    double number = 0;
    const bool isCoordinate =
        axis < 3 && std::from_chars(digits.data(), digits.data() + digits.size(), number).ec == std::errc();
    shifted += isCoordinate ? fmt::format("{} ", float(number - origin[axis])) : fmt::format("{} ", word);
  }
  shifted.pop_back();
  return shifted;
}

std::string shiftedAfter(std::string_view keyword, const std::string& text, const Triple& origin) {
  return editedLines(text, [&](std::string_view line) {
    const bool isVertex = line.substr(0, line.find_first_of(blanks)) == keyword;
    return isVertex ? shiftedLine(line, {1, 2, 3}, origin) : std::string(line);
  });
}

bool isBinaryStl(const std::string& bytes) {
  std::uint32_t faces = 0;
  if (bytes.size() >= 84) std::memcpy(&faces, &bytes[80], sizeof faces);
  return bytes.size() == 84 + 50 * std::uintmax_t{faces};
}

/// Of a PLY file whose first element is its vertices.
struct PlyVertices {
  std::string format;
  std::size_t count = 0;
  std::size_t bytes = 0;                 ///< Of each.
  std::array<std::size_t, 3> columns{};  ///< Of x, y and z.
  std::array<std::optional<std::size_t>, 3> offsetsOfDoubles;
};

PlyVertices plyVerticesOf(const std::string& header) {
  const std::map<std::string, std::size_t> sizes{{"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},
                                                 {"short", 2}, {"ushort", 2},  {"int16", 2},  {"uint16", 2},
                                                 {"int", 4},   {"uint", 4},    {"int32", 4},  {"uint32", 4},
                                                 {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
  PlyVertices vertices;
  std::istringstream lines(header);
  std::size_t column = 0;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string keyword;
    std::string kind;
    words >> keyword >> kind;
    if (keyword == "format") vertices.format = kind;
    if (keyword == "element" && column > 0) break;
    if (keyword == "element") words >> vertices.count;
    if ((keyword == "element" && kind != "vertex") || (keyword == "property" && !sizes.contains(kind)))
      throw InputError(
          "it lies far from zero, where its vertices must come first and hold no lists; export it again");
    if (keyword != "property") continue;
    std::string name;
    words >> name;
    if (name == "x" || name == "y" || name == "z") {
      vertices.columns.at(name[0] - 'x') = column;
      if (sizes.at(kind) == sizeof(double)) vertices.offsetsOfDoubles.at(name[0] - 'x') = vertices.bytes;
    }
    ++column;
    vertices.bytes += sizes.at(kind);
  }
  return vertices;
}

std::optional<std::string> shiftedPly(std::string bytes, const Triple& origin) {
  const std::size_t body = bytes.find('\n', bytes.find("end_header")) + 1;
  const PlyVertices vertices = plyVerticesOf(bytes.substr(0, body));
  if (vertices.format == "ascii") {
    std::size_t number = 0;
    return bytes.substr(0, body) +
           editedLines(std::string_view(bytes).substr(body), [&](std::string_view line) {
             return number++ < vertices.count ? shiftedLine(line, vertices.columns, origin)
                                              : std::string(line);
           });
  }
  if (std::ranges::count(vertices.offsetsOfDoubles, std::optional<std::size_t>()) > 0) return std::nullopt;
  if (vertices.count > (bytes.size() - body) / vertices.bytes) throw InputError("it is cut short");
  const bool isBigEndian = vertices.format == "binary_big_endian";
  for (std::size_t number = 0; number < 3 * vertices.count; ++number) {
    char* const at =
        &bytes[body + number / 3 * vertices.bytes + vertices.offsetsOfDoubles[number % 3].value_or(0)];
    double value = 0;
    if (isBigEndian) std::reverse(at, at + sizeof value);
    std::memcpy(&value, at, sizeof value);
    value -= origin[number % 3];
    std::memcpy(at, &value, sizeof value);
    if (isBigEndian) std::reverse(at, at + sizeof value);
  }
  return bytes;
}

}  // namespace

std::string tidiedMesh(std::string bytes, const std::string& ending) {
  if (ending == ".stl" && isBinaryStl(bytes)) return bytes;
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  if (ending == ".stl") return lowerCase(bytes);
  if (ending != ".obj" || bytes.find('\0') != std::string::npos) return bytes;  // Assimp reads UTF-16 itself.
  return editedLines(bytes, [](std::string_view line) {
    const bool hasNumbers = line.find_first_of("vflp") == 0;  // A name may hold the sign.
    return hasNumbers ? line.substr(0, line.find('#')) : line;
  });
}

std::optional<std::string> shiftedMesh(const std::string& bytes, const std::string& ending,
                                       const Vec3& origin) {
  const Triple shift{origin.x, origin.y, origin.z};
  if (ending == ".ply") return shiftedPly(bytes, shift);
  if (ending == ".stl" && isBinaryStl(bytes)) return std::nullopt;
  if (bytes.find('\0') != std::string::npos)
    throw InputError("it lies far from zero, where it must be in UTF-8; save it again");
  return shiftedAfter(ending == ".stl" ? "vertex" : "v", bytes, shift);
}

}  // namespace meniscus
