// The bytes of mesh and point files.
#pragma once

#include <optional>
#include <string>

#include "liquid/particles/attribute_table.h"
#include "meniscus/export.h"

namespace meniscus {

struct Positions {
  std::vector<std::array<double, 3>> points;
  bool needsDoubles = false;  ///< Otherwise a file has floats.
};

struct Points {
  Positions positions;
  std::vector<std::array<float, 3>> velocities;
  std::vector<AttributeColumn> attributes;
  SurfaceMesh traits;  ///< Of the liquid's particles. Its motion and faces are empty.
};

/// `positions` stand in for a mesh's own.
std::string plyOf(const Positions& positions, const SurfaceMesh& mesh);
std::string plyOf(const Mesh& mesh);
std::string plyOf(const Points& points);
/// OBJ has no velocities, so they go in the three texture coordinates.
std::string objOf(const Positions& positions, const SurfaceMesh& mesh);
/// The legacy format, in binary.
std::string vtkOf(const Points& points);

}  // namespace meniscus
