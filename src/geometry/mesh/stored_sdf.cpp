#include "geometry/mesh/stored_sdf.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "grid/boxes.h"
#include "meniscus/error.h"

namespace meniscus {
namespace {

constexpr std::array<char, 8> formatName{'M', 'n', 'S', 'd', 'f', '0', '0', '1'};

struct Header {
  std::array<char, 8> format;
  std::uint64_t checksum;  ///< Of all that follows.
  std::uint64_t fingerprint;
  Bounds bounds;
  SdfGrid grid;
  uint unused;
};

/// FNV-1a.
std::uint64_t hashOf(std::span<const std::byte> bytes, std::uint64_t hash = 0xcbf29ce484222325) {
  for (const std::byte byte : bytes) hash = (hash ^ std::uint64_t(byte)) * 0x100000001b3;
  return hash;
}

std::uint64_t checksumOf(std::span<const std::byte> bytes) {
  return hashOf(bytes.subspan(offsetof(Header, fingerprint)));
}

}  // namespace

std::uint64_t fingerprintOf(const Shape& shape, double cell, const RepairedMesh& repaired) {
  const Mesh& mesh = *shape.mesh;
  const std::array settings{float(shape.scale / cell),
                            float(shape.thickness.value_or(0) / cell),
                            float(shape.inside),
                            float(mesh.origin.x),
                            float(mesh.origin.y),
                            float(mesh.origin.z),
                            float(std::ranges::any_of(repaired.faces, &Face::inSheet))};
  return hashOf(as_bytes(std::span(settings)),
                hashOf(as_bytes(std::span(mesh.triangles)), hashOf(as_bytes(std::span(mesh.vertices)))));
}

std::vector<std::byte> bytesOf(const MeshSdf& sdf, std::uint64_t fingerprint) {
  const Header header{formatName, 0, fingerprint, sdf.bounds, sdf.grid, 0};
  std::vector<std::byte> bytes(sizeof(Header) + sdf.distances.size() * sizeof(float));
  std::memcpy(bytes.data(), &header, sizeof(Header));
  std::ranges::copy(as_bytes(std::span(sdf.distances)), bytes.begin() + sizeof(Header));
  const std::uint64_t checksum = checksumOf(bytes);
  std::memcpy(&bytes[offsetof(Header, checksum)], &checksum, sizeof(checksum));
  return bytes;
}

MeshSdf sdfFrom(std::span<const std::byte> bytes, std::uint64_t fingerprint) {
  Header header{};
  if (bytes.size() >= sizeof(Header)) std::memcpy(&header, bytes.data(), sizeof(Header));
  const glm::dvec3 nodes = header.grid.nodes;
  if (header.format != formatName || header.checksum != checksumOf(bytes) ||
      any(lessThan(nodes, glm::dvec3(2))) ||
      nodes.x * nodes.y * nodes.z * sizeof(float) != double(bytes.size() - sizeof(Header)))
    throw InputError("the stored distance field is damaged or cut short; bake it again");
  if (header.fingerprint != fingerprint)
    throw InputError(
        "the stored distance field is of another mesh, scale, cell or kind of solid; bake it again");
  MeshSdf sdf{header.bounds, header.grid, std::vector<float>(volumeOf(header.grid.nodes))};
  std::ranges::copy(bytes.subspan(sizeof(Header)), as_writable_bytes(std::span(sdf.distances)).begin());
  return sdf;
}

}  // namespace meniscus
