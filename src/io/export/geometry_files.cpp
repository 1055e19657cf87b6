#include "io/export/geometry_files.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <bit>

namespace meniscus {
namespace {

using Vectors = std::vector<std::array<float, 3>>;
using Triangles = std::vector<std::array<std::uint32_t, 3>>;

constexpr const char* units = "Meniscus: metres and seconds, Y up";

template <class Value>
void append(std::string& bytes, const Value& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

const char* typeOf(const Positions& positions) { return positions.needsDoubles ? "double" : "float"; }

bool isReal(const AttributeColumn& column) {
  return std::holds_alternative<std::vector<float>>(column.values);
}

/// Other programs take a dot for a separator.
std::string propertyName(const AttributeColumn& column) {
  std::string name = column.name;
  std::ranges::replace(name, '.', '_');
  return name;
}

/// The columns of a PLY file's vertices.
struct PlyVertices {
  const Positions& positions;
  std::vector<std::pair<const char*, const Vectors*>> vectors;  ///< By the letter before x, y and z.
  std::span<const AttributeColumn> numbers;
};

std::string plyOf(const PlyVertices& vertices, const Triangles* triangles) {
  const std::size_t count = vertices.positions.points.size();
  std::string bytes =
      fmt::format("ply\nformat binary_little_endian 1.0\ncomment {}\nelement vertex {}\n", units, count);
  bytes += fmt::format("property {0} x\nproperty {0} y\nproperty {0} z\n", typeOf(vertices.positions));
  for (const auto& [letter, vectors] : vertices.vectors)
    bytes += fmt::format("property float {0}x\nproperty float {0}y\nproperty float {0}z\n", letter);
  for (const AttributeColumn& column : vertices.numbers)
    bytes += fmt::format("property {} {}\n", isReal(column) ? "float" : "uint", propertyName(column));
  if (triangles != nullptr)
    bytes += fmt::format("element face {}\nproperty list uchar int vertex_indices\n", triangles->size());
  bytes += "end_header\n";

  for (std::size_t i = 0; i < count; ++i) {
    for (const double value : vertices.positions.points[i])
      vertices.positions.needsDoubles ? append(bytes, value) : append(bytes, float(value));
    for (const auto& [letter, vectors] : vertices.vectors) append(bytes, (*vectors)[i]);
    for (const AttributeColumn& column : vertices.numbers)
      std::visit([&](const auto& values) { append(bytes, values[i]); }, column.values);
  }
  for (std::size_t i = 0; triangles != nullptr && i < triangles->size(); ++i)
    append(bytes += '\3', (*triangles)[i]);
  return bytes;
}

template <class Word>
void appendBigEndian(std::string& bytes, Word word) {
  append(bytes, __builtin_bswap32(std::bit_cast<std::uint32_t>(word)));
}

void appendVtkVectors(std::string& bytes, const std::string& heading, const Vectors& vectors) {
  bytes += heading;
  for (const auto& vector : vectors) {
    for (const float component : vector) appendBigEndian(bytes, component);
  }
}

void appendVtkNumbers(std::string& bytes, const AttributeColumn& column) {
  const auto appendAll = [&](const auto& values) {
    bytes += fmt::format("\n{} 1 {} {}\n", propertyName(column), values.size(),
                         isReal(column) ? "float" : "unsigned_int");
    for (const auto value : values) appendBigEndian(bytes, value);
  };
  std::visit(appendAll, column.values);
}

std::vector<AttributeColumn> traitColumnsOf(const SurfaceMesh& mesh) {
  std::vector<AttributeColumn> columns;
  const auto add = [&](const Vectors& vectors, std::array<const char*, 3> names) {
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<float> values(vectors.size());
      std::ranges::transform(vectors, values.begin(), [&](const auto& vector) { return vector[axis]; });
      columns.push_back({names[axis], std::move(values)});
    }
  };
  if (mesh.ages.empty()) return columns;
  if (!mesh.colors.empty()) add(mesh.colors, {"red", "green", "blue"});
  columns.insert(columns.end(), {{"age", mesh.ages}, {"source", mesh.sources}});
  add(mesh.vorticities, {"vorticity.x", "vorticity.y", "vorticity.z"});
  return columns;
}

std::vector<AttributeColumn> columnsOf(const Points& points) {
  std::vector<AttributeColumn> columns = points.attributes;
  std::ranges::move(traitColumnsOf(points.traits), std::back_inserter(columns));
  return columns;
}

}  // namespace

std::string plyOf(const Positions& positions, const SurfaceMesh& mesh) {
  return plyOf({positions, {{"n", &mesh.normals}, {"v", &mesh.velocities}}, traitColumnsOf(mesh)},
               &mesh.triangles);
}

std::string plyOf(const Mesh& mesh) {
  Positions positions;
  for (const auto& [x, y, z] : mesh.vertices) positions.points.push_back({x, y, z});
  return plyOf({positions}, &mesh.triangles);
}

std::string plyOf(const Points& points) {
  return plyOf({points.positions, {{"v", &points.velocities}}, columnsOf(points)}, nullptr);
}

std::string objOf(const Positions& positions, const SurfaceMesh& mesh) {
  std::string text = fmt::format("# {}; vt is the velocity\n", units);
  const auto out = std::back_inserter(text);
  for (std::size_t vertex = 0; const auto& [x, y, z] : positions.points) {
    positions.needsDoubles ? fmt::format_to(out, "v {} {} {}", x, y, z)
                           : fmt::format_to(out, "v {} {} {}", float(x), float(y), float(z));
    if (!mesh.colors.empty()) fmt::format_to(out, " {:.4f}", fmt::join(mesh.colors[vertex++], " "));
    text += '\n';
  }
  for (const auto& [word, vectors] : {std::pair{"vt", &mesh.velocities}, {"vn", &mesh.normals}}) {
    for (const auto& [x, y, z] : *vectors) fmt::format_to(out, "{} {} {} {}\n", word, x, y, z);
  }
  for (const auto& [a, b, c] : mesh.triangles)
    fmt::format_to(out, "f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", a + 1, b + 1, c + 1);
  return text;
}

std::string vtkOf(const Points& points) {
  constexpr std::uint32_t vertexCell = 1;
  const std::size_t count = points.positions.points.size();
  std::string bytes = fmt::format("# vtk DataFile Version 4.2\n{}\nBINARY\nDATASET UNSTRUCTURED_GRID", units);
  bytes += fmt::format("\nPOINTS {} {}\n", count, typeOf(points.positions));
  for (const auto& point : points.positions.points) {
    for (const double value : point)
      points.positions.needsDoubles ? append(bytes, __builtin_bswap64(std::bit_cast<std::uint64_t>(value)))
                                    : appendBigEndian(bytes, float(value));
  }
  bytes += fmt::format("\nCELLS {} {}\n", count, 2 * count);
  for (std::uint32_t point = 0; point < count; ++point) {
    for (const std::uint32_t word : {1u, point}) appendBigEndian(bytes, word);
  }
  bytes += fmt::format("\nCELL_TYPES {}\n", count);
  for (std::size_t point = 0; point < count; ++point) appendBigEndian(bytes, vertexCell);

  appendVtkVectors(bytes, fmt::format("\nPOINT_DATA {}\nVECTORS velocity float\n", count), points.velocities);
  const std::vector<AttributeColumn> columns = columnsOf(points);
  bytes += fmt::format("\nFIELD numbers {}", columns.size());
  for (const AttributeColumn& column : columns) appendVtkNumbers(bytes, column);
  return bytes + '\n';
}

}  // namespace meniscus
