#include "geometry/mesh/mesh_repair.h"

#include <algorithm>
#include <map>

#include "core/vectors.h"
#include "geometry/mesh/mesh_topology.h"
#include "geometry/mesh/winding_number.h"

namespace meniscus {
namespace {

constexpr float preciseFarRadii = 6;
constexpr float weldingDistance = 1e-5f;  // Of the mesh's diagonal.

// An opening's area over its part's. A hemisphere has 0.5, a tumbler four times as tall as wide 0.06, and a
// wine bottle 0.004.
constexpr double widestHole = 0.04;
constexpr double narrowestMouth = 0.0005;

Bounds boundsOf(const std::vector<vec3>& vertices) {
  Bounds bounds = emptyBounds();
  for (const vec3 vertex : vertices) bounds = mergeBounds(bounds, {vertex, vertex});
  return bounds;
}

/// For each vertex, the one that stands for all those that are within both their tolerances.
std::vector<uint> weld(const std::vector<vec3>& vertices, const std::vector<float>& tolerances) {
  const vec3 corner = boundsOf(vertices).low;

  // Sweeping along a skew line keeps the vertices of a flat side from all being candidates at once.
  const vec3 skew = normalize(vec3(0.47f, 0.59f, 0.66f));
  std::vector<std::pair<float, uint>> sweep;
  sweep.reserve(vertices.size());
  for (const vec3 vertex : vertices) sweep.emplace_back(dot(vertex - corner, skew), sweep.size());
  std::sort(sweep.begin(), sweep.end());

  std::vector<uint> welded(vertices.size());
  std::vector<std::pair<float, uint>> kept;
  for (const auto& [along, vertex] : sweep) {
    welded[vertex] = vertex;
    const float tolerance = tolerances[vertex];
    if (tolerance < 0) continue;
    for (auto other = kept.rbegin(); other != kept.rend() && other->first >= along - tolerance; ++other) {
      if (length(vertices[other->second] - vertices[vertex]) <= min(tolerance, tolerances[other->second]))
        welded[vertex] = other->second;
    }
    if (welded[vertex] == vertex) kept.emplace_back(along, vertex);
  }
  return welded;
}

void weldFaces(RepairedMesh& mesh, const std::vector<float>& tolerances) {
  const std::vector<uint> welded = weld(mesh.vertices, tolerances);
  for (Face& face : mesh.faces) {
    for (uint& corner : face.corners) corner = welded[corner];
  }
  std::erase_if(mesh.faces, [](const Face& face) {
    const auto [a, b, c] = face.corners;
    return a == b || b == c || c == a;
  });
}

/// Liquid meets a thin wall by rays, and would find its way through a hairline between two faces.
void closeCracks(RepairedMesh& mesh) {
  constexpr float widestCrack = 0.05f;
  constexpr float shareOfEdge = 0.1f;  // So that a fine mesh keeps its rim and its small holes.
  std::vector<float> tolerances(mesh.vertices.size(), -1);
  forEachEdge(mesh.faces, [&](std::span<const EdgeUse> uses) {
    if (uses.size() != 1) return;
    const float side = distance(mesh.vertices[uses[0].low], mesh.vertices[uses[0].high]);
    for (const uint end : {uses[0].low, uses[0].high})
      tolerances[end] = min(tolerances[end] < 0 ? widestCrack : tolerances[end], shareOfEdge * side);
  });
  weldFaces(mesh, tolerances);
}

RepairedMesh weldedMesh(const Mesh& source, double scale) {
  RepairedMesh mesh{.anchor = anchorOf(source, scale)};
  const glm::dvec3 shift = toVector(source.origin) * scale - mesh.anchor;
  for (const auto& [x, y, z] : source.vertices) {
    const vec3 vertex = mesh.vertices.emplace_back(glm::dvec3(x, y, z) * scale + shift);
    if (!all(lessThan(abs(vertex), vec3(1e9f)))) throw InputError("a mesh has a vertex that is out of range");
  }
  for (const auto& [a, b, c] : source.triangles) {
    if (std::max({a, b, c}) >= mesh.vertices.size())
      throw InputError("a mesh names a vertex that it does not have");
    mesh.faces.push_back({{a, b, c}});
  }
  const Bounds bounds = boundsOf(mesh.vertices);
  weldFaces(mesh, std::vector(mesh.vertices.size(), weldingDistance * distance(bounds.low, bounds.high)));
  closeCracks(mesh);
  return mesh;
}

void turnOver(Face& face) { std::swap(face.corners[1], face.corners[2]); }

void orientPatches(RepairedMesh& mesh) {
  // Item 2f is face f as it is and 2f + 1 is it turned over; a set is one way to orient a whole patch.
  DisjointSets orientations(2 * mesh.faces.size());
  forEachEdge(mesh.faces, [&](std::span<const EdgeUse> uses) {
    if (uses.size() != 2) return;
    const uint disagree = uses[0].rising == uses[1].rising ? 1 : 0;
    orientations.join(2 * uses[0].face, 2 * uses[1].face + disagree);
    orientations.join(2 * uses[0].face + 1, 2 * uses[1].face + 1 - disagree);
  });

  std::vector<double> support(2 * mesh.faces.size());
  for (uint face = 0; face < mesh.faces.size(); ++face) {
    support[orientations.find(2 * face)] += length(areaVector(mesh.triangle(mesh.faces[face])));
  }
  for (uint face = 0; face < mesh.faces.size(); ++face) {
    const uint kept = orientations.find(2 * face);
    const uint turned = orientations.find(2 * face + 1);
    if (std::pair(support[turned], turned) > std::pair(support[kept], kept)) turnOver(mesh.faces[face]);
    mesh.severalPatches |= kept != orientations.find(0) && turned != orientations.find(0);
  }
}

struct Part {
  bool flat() const { return std::abs(volume) < 1e-6 * area * std::sqrt(area); }

  /// One triangle, two across a crease, or a quad that the faces around it run on into. A box without a lid
  /// is a tank.
  bool lacksOneFace(const Opening& opening) const {
    const bool isFace =
        opening.edges.size() == 3 ||
        (opening.edges.size() == 4 && (opening.smoothness > 0.35f || opening.flatness < 0.9f));
    return isFace && length(opening.area) < 0.9 * area;
  }
  bool wideOpen() const {
    return std::ranges::any_of(openings, [&](const Opening& opening) {
      return length(opening.area) > widestHole * area && !lacksOneFace(opening);
    });
  }
  /// The end of a neck or a pipe. One that faces down is the underside of a figure, which nobody modelled.
  bool isMouth(const Opening& opening) const {
    const float outwardY = directionOrUp(opening.area).y * (volume < 0 ? -1.0f : 1.0f);
    return length(opening.area) > narrowestMouth * area && !lacksOneFace(opening) &&
           opening.smoothness < 0.5f && outwardY > -0.7f;
  }

  std::vector<uint> faces;
  std::vector<Opening> openings;
  double area = 0;
  double volume = 0;  ///< With lids on its openings.
};

/// By a vertex of each. Also finds out whether the mesh is watertight.
std::map<uint, Part> findParts(RepairedMesh& mesh) {
  DisjointSets joined(mesh.vertices.size());
  for (const Face& face : mesh.faces) {
    joined.join(face.corners[0], face.corners[1]);
    joined.join(face.corners[0], face.corners[2]);
  }
  std::map<uint, Part> parts;
  for (uint face = 0; face < mesh.faces.size(); ++face) {
    const uint root = joined.find(mesh.faces[face].corners[0]);
    const Triangle triangle = mesh.triangle(mesh.faces[face]);
    Part& part = parts[root];
    part.faces.push_back(face);
    part.area += length(areaVector(triangle));
    part.volume += dot(areaVector(triangle), triangle.a - mesh.vertices[root]) / 3;
  }
  mesh.watertight = true;
  for (Opening& opening : openingsOf(mesh)) {
    const uint root = joined.find(opening.edges[0].from);
    parts[root].volume += dot(opening.area, opening.centre - mesh.vertices[root]) / 3;
    parts[root].openings.push_back(std::move(opening));
    mesh.watertight = false;
  }
  return parts;
}

/// Winding numbers just in front of faces from all over a part.
std::vector<float> windingsBeside(const RepairedMesh& mesh, const Part& part, const WindingNumber& winding) {
  constexpr std::size_t mostSamples = 32;
  std::vector<float> windings;
  for (std::size_t i = 0; i < part.faces.size(); i += part.faces.size() / mostSamples + 1) {
    const Triangle triangle = mesh.triangle(mesh.faces[part.faces[i]]);
    const vec3 lift = 0.01f * sqrt(length(areaVector(triangle))) * directionOrUp(areaVector(triangle));
    windings.push_back(winding.at(centroid(triangle) + lift, preciseFarRadii));
  }
  return windings;
}

/// Whether a fan from its centre would lie flat across it, and is more than a crack.
bool takesALid(const RepairedMesh& mesh, const Opening& opening) {
  return length(opening.area) > 1e-4f * opening.perimeter * opening.perimeter &&
         std::ranges::all_of(opening.edges, [&](const BoundaryEdge& edge) {
           const Triangle lid{opening.centre, mesh.vertices[edge.to], mesh.vertices[edge.from]};
           return dot(areaVector(lid), opening.area) >= 0;
         });
}

void closeHole(RepairedMesh& mesh, const Opening& opening) {
  const std::vector<BoundaryEdge>& edges = opening.edges;
  const auto diagonalFrom = [&](int corner) {
    return distance(mesh.vertices[edges[corner].from], mesh.vertices[edges[corner + 2].from]);
  };
  uint hub = edges[edges.size() == 4 && diagonalFrom(1) < diagonalFrom(0) ? 1 : 0].from;
  if (edges.size() > 4) {
    hub = mesh.vertices.size();
    mesh.vertices.push_back(opening.centre);
  }
  for (const BoundaryEdge& edge : edges) {
    if (edge.from != hub && edge.to != hub) mesh.faces.push_back({{hub, edge.to, edge.from}});
  }
  ++mesh.holesClosed;
}

/// Marks the sheets, and closes the holes of the other parts.
void judgeParts(RepairedMesh& mesh, const std::map<uint, Part>& parts, const RepairOptions& options) {
  const Bvh tree(
      mesh.trianglesWhere([&](const Face& face) { return !mesh.watertight && hasArea(mesh, face); }));
  const WindingNumber winding(tree);

  // Pieces that close each other across a gap have whole winding numbers beside them.
  const auto staysOpen = [&](const Part& part) {
    const std::vector<float> windings = windingsBeside(mesh, part, winding);
    double strayed = 0;
    for (const float turns : windings) strayed += std::abs(turns - std::round(turns));
    return strayed > widestHole / 4 * windings.size();
  };
  // Half the surface is seen from an opening, unless another part caps it or has it inside.
  const auto isPrimary = [&](const Opening& opening) {
    return std::abs(std::abs(winding.at(opening.centre, preciseFarRadii)) - 0.5f) < 0.25f;
  };
  for (const auto& entry : parts) {
    const Part& part = entry.second;
    const bool isOpen = part.wideOpen() && staysOpen(part);
    if (part.wideOpen() && !isOpen) continue;
    const bool isAutomatic = options.inside == Inside::automatic;
    const bool hasMouth = isAutomatic && options.findsMouths && !isOpen &&
                          std::ranges::any_of(part.openings, [&](const Opening& opening) {
                            return part.isMouth(opening) && isPrimary(opening);
                          });
    mesh.hasMouth |= hasMouth;
    if (hasMouth || part.flat() || (isOpen && isAutomatic)) {
      // Flat pieces of a solid that was asked for close it together.
      for (const uint face : part.faces)
        mesh.faces[face].inSheet = isAutomatic || !isOpen || parts.size() == 1;
      continue;
    }
    for (const Opening& opening : part.openings) {
      if (isOpen || (takesALid(mesh, opening) && isPrimary(opening))) closeHole(mesh, opening);
    }
  }
}

void turnSolidsOutward(RepairedMesh& mesh, const std::map<uint, Part>& parts) {
  double volume = 0;
  for (const Face& face : mesh.faces) {
    const Triangle triangle = mesh.triangle(face);
    if (!face.inSheet)
      volume += dot(areaVector(triangle), triangle.a - mesh.vertices[mesh.faces[0].corners[0]]);
  }
  if (volume < 0) std::ranges::for_each(mesh.faces, turnOver);

  std::vector<const Part*> inward;
  std::vector<Triangle> outward;
  for (const auto& [root, part] : parts) {
    if (mesh.faces[part.faces[0]].inSheet) continue;
    if (!part.wideOpen() && (part.volume < 0) != (volume < 0)) {
      inward.push_back(&part);
    } else {
      for (const uint face : part.faces) {
        if (hasArea(mesh, mesh.faces[face])) outward.push_back(mesh.triangle(mesh.faces[face]));
      }
    }
  }
  if (inward.empty()) return;

  const Bvh tree(outward);
  const WindingNumber winding(tree);
  for (const Part* part : inward) {
    const bool cavity = std::ranges::min(windingsBeside(mesh, *part, winding)) > 0.5f;
    if (cavity) continue;
    for (const uint face : part->faces) turnOver(mesh.faces[face]);
  }
}

}  // namespace

bool hasArea(const RepairedMesh& mesh, const Face& face) {
  return length(areaVector(mesh.triangle(face))) > 1e-15f;
}

glm::dvec3 anchorOf(const Mesh& source, double scale) {
  constexpr double nearCells = 1000;  // A float there is still good to 0.0001 cells.
  glm::dvec3 low(farAway);
  glm::dvec3 high(-farAway);
  for (const auto& [x, y, z] : source.vertices) {
    low = min(low, glm::dvec3(x, y, z));
    high = max(high, glm::dvec3(x, y, z));
  }
  const glm::dvec3 centre = (toVector(source.origin) + 0.5 * (low + high)) * scale;
  return length(centre) > std::max(nearCells, 8 * scale * distance(low, high)) ? centre : glm::dvec3(0);
}

RepairedMesh repairMesh(const Mesh& source, double scale, const RepairOptions& options) {
  RepairedMesh mesh = weldedMesh(source, scale);
  mesh.wasTwoSided = keepOneSide(mesh);
  orientPatches(mesh);
  if (options.inside == Inside::shell) {
    for (Face& face : mesh.faces) face.inSheet = true;
  } else {
    std::map<uint, Part> parts = findParts(mesh);
    judgeParts(mesh, parts, options);
    if (mesh.holesClosed > 0) parts = findParts(mesh);
    turnSolidsOutward(mesh, parts);
  }

  // Slivers go last, because they join the faces beside them.
  std::erase_if(mesh.faces, [&](const Face& face) { return !hasArea(mesh, face); });
  if (mesh.faces.empty()) throw InputError("a mesh has no triangle with an area");
  return mesh;
}

}  // namespace meniscus
