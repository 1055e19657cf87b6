// Turns triangles as found in a file into outward-facing solids and two-sided sheets.
//
// Vertices are welded, two-sided faces are taken once, and faces that meet two to an edge are turned to agree
// with the greater area of their patch. A part (faces joined by vertices) is a sheet if it has no volume, a
// wide opening that no other part closes, or a mouth. Its other openings are holes, and are closed. A solid
// part with negative volume is turned inside out, unless the rest of the mesh encloses it, which makes it a
// cavity. docs/scenes.md gives the rules for openings.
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

  /// The point of the shape's frame from which the vertices are measured. It is zero unless the mesh lies so
  /// far from the shape's origin that floats would blur it.
  glm::dvec3 anchor{0};
  std::vector<vec3> vertices;
  std::vector<Face> faces;  ///< All have an area.
  bool watertight = false;
  bool severalPatches = false;  ///< Some faces may then be buried in the solid.
  bool wasTwoSided = false;
  bool hasMouth = false;
  int holesClosed = 0;
};

bool hasArea(const RepairedMesh& mesh, const Face& face);

struct RepairOptions {
  Inside inside = Inside::automatic;
  /// A bottle that is a solid has room in it. One that outlines a fill or a region stands for that room.
  bool findsMouths = false;
};

/// RepairedMesh::anchor, without the repair.
glm::dvec3 anchorOf(const Mesh& source, double scale);

/// Multiplies lengths by `scale`. Throws InputError if there is no surface.
RepairedMesh repairMesh(const Mesh& source, double scale, const RepairOptions& options = {});

}  // namespace meniscus
