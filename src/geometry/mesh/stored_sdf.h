// A baked SDF as bytes: a Header, and then the distances as little-endian floats.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "geometry/mesh/mesh_sdf.h"

namespace meniscus {

/// Of all that a solid's SDF is baked from. `repaired` is its mesh, with sheets thickened as its role asks.
std::uint64_t fingerprintOf(const Shape& shape, double cell, const RepairedMesh& repaired);

std::vector<std::byte> bytesOf(const MeshSdf& sdf, std::uint64_t fingerprint);
/// Throws InputError if they are damaged, or have another fingerprint.
MeshSdf sdfFrom(std::span<const std::byte> bytes, std::uint64_t fingerprint);

}  // namespace meniscus
