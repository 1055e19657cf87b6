#include "io/export/geometry_files.h"

#include <fmt/format.h>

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

/// The columns of a PLY file's vertices.
struct PlyVertices {
  std::vector<std::pair<const char*, const Vectors*>> vectors;  ///< By the letter before x, y and z.
  std::vector<std::pair<const char*, const std::vector<std::uint32_t>*>> numbers;
};

std::string plyOf(const PlyVertices& vertices, const Triangles* triangles) {
  const std::size_t count = vertices.vectors.front().second->size();
  std::string bytes =
      fmt::format("ply\nformat binary_little_endian 1.0\ncomment {}\nelement vertex {}\n", units, count);
  for (const auto& [letter, vectors] : vertices.vectors)
    bytes += fmt::format("property float {0}x\nproperty float {0}y\nproperty float {0}z\n", letter);
  for (const auto& [name, numbers] : vertices.numbers) bytes += fmt::format("property uint {}\n", name);
  if (triangles != nullptr)
    bytes += fmt::format("element face {}\nproperty list uchar int vertex_indices\n", triangles->size());
  bytes += "end_header\n";

  for (std::size_t i = 0; i < count; ++i) {
    for (const auto& [letter, vectors] : vertices.vectors) append(bytes, (*vectors)[i]);
    for (const auto& [name, numbers] : vertices.numbers) append(bytes, (*numbers)[i]);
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

void appendVtkNumbers(std::string& bytes, const char* name, const std::vector<std::uint32_t>& numbers) {
  bytes += fmt::format("\n{} 1 {} unsigned_int\n", name, numbers.size());
  for (const std::uint32_t number : numbers) appendBigEndian(bytes, number);
}

}  // namespace

std::string plyOf(const SurfaceMesh& mesh) {
  return plyOf({{{"", &mesh.positions}, {"n", &mesh.normals}, {"v", &mesh.velocities}}}, &mesh.triangles);
}

std::string plyOf(const Mesh& mesh) { return plyOf({{{"", &mesh.vertices}}}, &mesh.triangles); }

std::string plyOf(const Points& points) {
  PlyVertices vertices{{{"", &points.positions}, {"v", &points.velocities}}, {{"id", &points.ids}}};
  if (points.kinds) vertices.numbers.emplace_back("kind", &*points.kinds);
  return plyOf(vertices, nullptr);
}

std::string objOf(const SurfaceMesh& mesh) {
  std::string text = fmt::format("# {}; vt is the velocity\n", units);
  const auto out = std::back_inserter(text);
  for (const auto& [word, vectors] :
       {std::pair{"v", &mesh.positions}, {"vt", &mesh.velocities}, {"vn", &mesh.normals}}) {
    for (const auto& [x, y, z] : *vectors) fmt::format_to(out, "{} {} {} {}\n", word, x, y, z);
  }
  for (const auto& [a, b, c] : mesh.triangles)
    fmt::format_to(out, "f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", a + 1, b + 1, c + 1);
  return text;
}

std::string vtkOf(const Points& points) {
  constexpr std::uint32_t vertexCell = 1;
  const std::size_t count = points.ids.size();
  std::string bytes = fmt::format("# vtk DataFile Version 4.2\n{}\nBINARY\nDATASET UNSTRUCTURED_GRID", units);
  appendVtkVectors(bytes, fmt::format("\nPOINTS {} float\n", count), points.positions);
  bytes += fmt::format("\nCELLS {} {}\n", count, 2 * count);
  for (std::uint32_t point = 0; point < count; ++point) {
    for (const std::uint32_t word : {1u, point}) appendBigEndian(bytes, word);
  }
  bytes += fmt::format("\nCELL_TYPES {}\n", count);
  for (std::size_t point = 0; point < count; ++point) appendBigEndian(bytes, vertexCell);

  appendVtkVectors(bytes, fmt::format("\nPOINT_DATA {}\nVECTORS velocity float\n", count), points.velocities);
  bytes += fmt::format("\nFIELD numbers {}", points.kinds ? 2 : 1);
  appendVtkNumbers(bytes, "id", points.ids);
  if (points.kinds) appendVtkNumbers(bytes, "kind", *points.kinds);
  return bytes + '\n';
}

}  // namespace meniscus
