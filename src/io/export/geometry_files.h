// The bytes of mesh and point files.
#pragma once

#include <optional>
#include <string>

#include "liquid/particles/attribute_table.h"
#include "meniscus/export.h"

namespace meniscus {

struct Points {
  std::vector<std::array<float, 3>> positions;
  std::vector<std::array<float, 3>> velocities;
  std::vector<AttributeColumn> attributes;
};

std::string plyOf(const SurfaceMesh& mesh);
std::string plyOf(const Mesh& mesh);
std::string plyOf(const Points& points);
/// OBJ has no velocities, so they go in the three texture coordinates.
std::string objOf(const SurfaceMesh& mesh);
/// The legacy format, in binary.
std::string vtkOf(const Points& points);

}  // namespace meniscus
