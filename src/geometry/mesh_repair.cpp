#include "geometry/mesh_repair.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "geometry/winding_number.h"

namespace meniscus {
namespace {

constexpr float weldingDistance = 1e-5f;  // Of the mesh's diagonal.

// An opening's area over its part's. A hemisphere has 0.5, a tumbler four times as tall as wide 0.06.
constexpr double widestHole = 0.04;

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }
  uint find(uint item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }
  void join(uint a, uint b) { parents_[find(a)] = find(b); }

 private:
  std::vector<uint> parents_;
};

/// For each vertex, the one that stands for all those beside it.
std::vector<uint> weld(const std::vector<vec3>& vertices) {
  Bounds bounds = emptyBounds();
  for (const vec3 vertex : vertices) bounds = mergeBounds(bounds, {vertex, vertex});
  const float tolerance = weldingDistance * length(bounds.high - bounds.low);

  // Sweeping along a skew line keeps the vertices of a flat side from all being candidates at once.
  const vec3 skew = normalize(vec3(0.47f, 0.59f, 0.66f));
  std::vector<std::pair<float, uint>> sweep;
  sweep.reserve(vertices.size());
  for (const vec3 vertex : vertices) sweep.emplace_back(dot(vertex - bounds.low, skew), sweep.size());
  std::sort(sweep.begin(), sweep.end());

  std::vector<uint> welded(vertices.size());
  std::vector<std::pair<float, uint>> kept;
  for (const auto& [along, vertex] : sweep) {
    welded[vertex] = vertex;
    for (auto other = kept.rbegin(); other != kept.rend() && other->first >= along - tolerance; ++other) {
      if (length(vertices[other->second] - vertices[vertex]) <= tolerance) welded[vertex] = other->second;
    }
    if (welded[vertex] == vertex) kept.emplace_back(along, vertex);
  }
  return welded;
}

RepairedMesh weldedMesh(const Mesh& source, double scale) {
  RepairedMesh mesh;
  for (const auto& [x, y, z] : source.vertices) {
    const vec3 vertex = mesh.vertices.emplace_back(x * scale, y * scale, z * scale);
    if (!all(lessThan(abs(vertex), vec3(1e9f)))) throw InputError("a mesh has a vertex that is out of range");
  }
  const std::vector<uint> welded = weld(mesh.vertices);
  for (const auto& [a, b, c] : source.triangles) {
    if (std::max({a, b, c}) >= welded.size()) throw InputError("a mesh names a vertex that it does not have");
    const Face face{{welded[a], welded[b], welded[c]}};
    if (welded[a] != welded[b] && welded[b] != welded[c] && welded[c] != welded[a])
      mesh.faces.push_back(face);
  }
  return mesh;
}

bool hasArea(const RepairedMesh& mesh, const Face& face) {
  return length(areaVector(mesh.triangle(face))) > 1e-15f;
}

void turnOver(Face& face) { std::swap(face.corners[1], face.corners[2]); }

struct EdgeUse {
  uint low;
  uint high;
  uint face;
  bool rising;  ///< The face runs from `low` to `high`.
};

/// Calls `visit` with all the uses of each edge.
template <class Visit>
void forEachEdge(const std::vector<Face>& faces, const Visit& visit) {
  std::vector<EdgeUse> uses;
  uses.reserve(3 * faces.size());
  for (uint face = 0; face < faces.size(); ++face) {
    for (int side = 0; side < 3; ++side) {
      const uint from = faces[face].corners[side];
      const uint to = faces[face].corners[(side + 1) % 3];
      uses.push_back({min(from, to), max(from, to), face, from < to});
    }
  }
  const auto key = [](const EdgeUse& use) { return std::uint64_t{use.low} << 32 | use.high; };
  std::ranges::sort(uses, {}, key);
  for (auto first = uses.begin(), last = first; first != uses.end(); first = last) {
    while (last != uses.end() && key(*last) == key(*first)) ++last;
    visit(std::span(first, last));
  }
}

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
  bool wideOpen() const { return widestOpening > widestHole * area; }
  bool flat() const { return std::abs(volume) < 1e-6 * area * std::sqrt(area); }

  std::vector<uint> faces;
  double area = 0;
  double volume = 0;
  double widestOpening = 0;
};

/// By a vertex of each. Also finds out whether the mesh is watertight.
std::map<uint, Part> findParts(RepairedMesh& mesh) {
  DisjointSets joined(mesh.vertices.size());
  DisjointSets rims(mesh.vertices.size());
  std::vector<std::pair<uint, uint>> openEdges;
  forEachEdge(mesh.faces, [&](std::span<const EdgeUse> uses) {
    const auto [low, high, face, rising] = uses[0];
    joined.join(low, high);
    const std::size_t risingUses = std::ranges::count(uses, true, &EdgeUse::rising);
    if (2 * risingUses == uses.size()) return;
    rims.join(low, high);
    openEdges.push_back(2 * risingUses > uses.size() ? std::pair(low, high) : std::pair(high, low));
  });
  mesh.watertight = openEdges.empty();

  std::map<uint, Part> parts;
  for (uint face = 0; face < mesh.faces.size(); ++face) {
    const uint root = joined.find(mesh.faces[face].corners[0]);
    const Triangle triangle = mesh.triangle(mesh.faces[face]);
    Part& part = parts[root];
    part.faces.push_back(face);
    part.area += length(areaVector(triangle));
    part.volume += dot(areaVector(triangle), triangle.a - mesh.vertices[root]) / 3;
  }

  std::map<uint, vec3> openings;
  for (const auto& [from, to] : openEdges) {
    const vec3 hub = mesh.vertices[rims.find(from)];
    openings.try_emplace(rims.find(from), 0).first->second +=
        areaVector({hub, mesh.vertices[from], mesh.vertices[to]});
  }
  for (const auto& [vertex, opening] : openings) {
    double& widest = parts[joined.find(vertex)].widestOpening;
    widest = std::max<double>(widest, length(opening));
  }
  return parts;
}

/// Winding numbers just in front of faces from all over a part.
std::vector<float> windingsBeside(const RepairedMesh& mesh, const Part& part, const WindingNumber& winding) {
  constexpr std::size_t mostSamples = 32;
  constexpr float preciseFarRadii = 6;
  std::vector<float> windings;
  for (std::size_t i = 0; i < part.faces.size(); i += part.faces.size() / mostSamples + 1) {
    const Triangle triangle = mesh.triangle(mesh.faces[part.faces[i]]);
    const vec3 lift = 0.01f * sqrt(length(areaVector(triangle))) * directionOrUp(areaVector(triangle));
    windings.push_back(winding.at(centroid(triangle) + lift, preciseFarRadii));
  }
  return windings;
}

void markSheets(RepairedMesh& mesh, const std::map<uint, Part>& parts) {
  const bool anyOpen = std::ranges::any_of(parts, [](const auto& part) { return part.second.wideOpen(); });
  const TriangleTree tree(
      mesh.trianglesWhere([&](const Face& face) { return anyOpen && hasArea(mesh, face); }));
  const WindingNumber winding(tree);

  // Pieces that close each other across a gap have whole winding numbers beside them.
  const auto staysOpen = [&](const Part& part) {
    const std::vector<float> windings = windingsBeside(mesh, part, winding);
    double strayed = 0;
    for (const float turns : windings) strayed += std::abs(turns - std::round(turns));
    return strayed > widestHole / 4 * windings.size();
  };
  for (const auto& entry : parts) {
    const Part& part = entry.second;
    const bool sheet = part.wideOpen() ? staysOpen(part) : part.flat();
    for (const uint face : part.faces) mesh.faces[face].inSheet = sheet;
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

  const TriangleTree tree(outward);
  const WindingNumber winding(tree);
  for (const Part* part : inward) {
    const bool cavity = std::ranges::min(windingsBeside(mesh, *part, winding)) > 0.5f;
    if (cavity) continue;
    for (const uint face : part->faces) turnOver(mesh.faces[face]);
  }
}

}  // namespace

RepairedMesh repairMesh(const Mesh& source, double scale) {
  RepairedMesh mesh = weldedMesh(source, scale);
  orientPatches(mesh);
  const std::map<uint, Part> parts = findParts(mesh);
  markSheets(mesh, parts);
  turnSolidsOutward(mesh, parts);

  // Slivers go last, because they join the faces beside them.
  std::erase_if(mesh.faces, [&](const Face& face) { return !hasArea(mesh, face); });
  if (mesh.faces.empty()) throw InputError("a mesh has no triangle with an area");
  return mesh;
}

}  // namespace meniscus
