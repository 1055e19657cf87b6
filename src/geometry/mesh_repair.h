// Turns triangles as found in a file into outward-facing solids and two-sided sheets.
//
// Vertices are welded, and faces that meet two to an edge are turned to agree with the greater area of
// their patch. A part (faces joined by vertices) with negative volume is turned inside out, unless the
// rest of the mesh encloses it, which makes it a cavity. A part is a sheet if it has no volume, or a
// wide opening that no other part closes. A narrow opening, such as a bottle's, counts as a hole to be
// bridged, so the bottle is solid.
#pragma once

#include <array>
#include <vector>

#include "geometry/shape_data.h"
#include "meniscus/scene.h"

namespace meniscus {

struct Face {
  std::array<uint, 3> corners;
  bool inSheet = false;
};

struct RepairedMesh {
  Triangle triangle(const Face& face) const {
    return {vertices[face.corners[0]], vertices[face.corners[1]], vertices[face.corners[2]]};
  }
  template <class Predicate>
  std::vector<Triangle> trianglesWhere(const Predicate& wanted) const {
    std::vector<Triangle> triangles;
    for (const Face& face : faces) {
      if (wanted(face)) triangles.push_back(triangle(face));
    }
    return triangles;
  }

  std::vector<vec3> vertices;
  std::vector<Face> faces;  ///< All have an area.
  bool watertight = false;
  bool severalPatches = false;  ///< Some faces may then be buried in the solid.
};

/// Multiplies lengths by `scale`. Throws InputError if there is no surface.
RepairedMesh repairMesh(const Mesh& source, double scale);

}  // namespace meniscus
