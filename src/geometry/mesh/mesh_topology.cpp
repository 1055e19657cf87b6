#include "geometry/mesh/mesh_topology.h"

#include <map>
#include <unordered_map>

#include "geometry/mesh/bvh.h"

namespace meniscus {
namespace {

Opening openingOf(const RepairedMesh& mesh, std::vector<BoundaryEdge> edges) {
  Opening opening{std::move(edges)};
  glm::dvec3 moment(0);
  for (const BoundaryEdge& edge : opening.edges) {
    const float edgeLength = distance(mesh.vertices[edge.from], mesh.vertices[edge.to]);
    opening.perimeter += edgeLength;
    moment += 0.5f * edgeLength * (mesh.vertices[edge.from] + mesh.vertices[edge.to]);
  }
  opening.centre = moment / double(opening.perimeter);
  float fanArea = 1e-30f;
  for (const BoundaryEdge& edge : opening.edges) {
    const vec3 along = mesh.vertices[edge.to] - mesh.vertices[edge.from];
    const vec3 ofLid = areaVector({opening.centre, mesh.vertices[edge.to], mesh.vertices[edge.from]});
    const vec3 ofFace = areaVector(mesh.triangle(mesh.faces[edge.face]));
    opening.area += ofLid;
    fanArea += length(ofLid);
    opening.smoothness +=
        length(along) / opening.perimeter * dot(directionOrUp(ofLid), directionOrUp(ofFace));
  }
  opening.flatness = length(opening.area) / fanArea;
  return opening;
}

/// The sides of a surface, as a two-colouring of its faces. Item 2f is face f on the front and 2f + 1 is it
/// on the back; a set is one way to colour a whole patch.
class Sides {
 public:
  explicit Sides(const RepairedMesh& mesh)
      : colourings_(2 * mesh.faces.size()), isThickened_(mesh.faces.size()), isOnSolid_(mesh.faces.size()) {
    for (const Face& face : mesh.faces) areas_.push_back(areaVector(mesh.triangle(face)));
    forEachEdge(mesh.faces, [&](std::span<const EdgeUse> uses) { colourAcross(uses); });
  }

  /// The lesser side of each patch that has two, or where they are alike, the one that comes later in the
  /// file.
  std::vector<bool> backFaces() {
    struct Side {
      double area = 0;
      uint firstFace = ~0u;
      bool isThickened = false;
      bool isOnSolid = false;
    };
    std::vector<bool> isBack(areas_.size());
    if (std::ranges::count(isThickened_, true) == 0) return isBack;
    std::unordered_map<uint, Side> sides;
    for (uint face = 0; face < areas_.size(); ++face) {
      Side& side = sides[colourings_.find(2 * face)];
      side = {side.area + length(areas_[face]), min(side.firstFace, face),
              side.isThickened || isThickened_[face], side.isOnSolid || isOnSolid_[face]};
    }
    for (uint face = 0; face < areas_.size(); ++face) {
      const Side own = sides[colourings_.find(2 * face)];
      const Side other = sides[colourings_.find(2 * face + 1)];
      const bool areAlike = std::abs(own.area - other.area) < 0.1 * own.area;
      isBack[face] = own.isThickened && !own.isOnSolid &&
                     (areAlike ? own.firstFace > other.firstFace : own.area < other.area);
    }
    return isBack;
  }

 private:
  float cosine(const EdgeUse& a, const EdgeUse& b) const {
    return dot(directionOrUp(areas_[a.face]), directionOrUp(areas_[b.face]));
  }

  void link(const EdgeUse& a, const EdgeUse& b, bool isSameSide) {
    colourings_.join(2 * a.face, 2 * b.face + (isSameSide ? 0 : 1));
    colourings_.join(2 * a.face + 1, 2 * b.face + (isSameSide ? 1 : 0));
    if (!isSameSide) isThickened_[a.face] = isThickened_[b.face] = true;
  }

  void colourAcross(std::span<const EdgeUse> uses) {
    constexpr std::size_t mostUses = 16;
    // The two sides of a bent quad may be cut along different diagonals, and then lie only roughly back to
    // back. At an edge of two faces that would be a blade, so there they must lie exactly so.
    const float backToBack = uses.size() == 2 ? -0.9999f : -0.7f;
    if (uses.size() > mostUses) return;
    std::array<std::size_t, mostUses> behind{};
    for (std::size_t i = 0; i < uses.size(); ++i) {
      behind[i] = i;
      float least = backToBack;
      for (std::size_t j = 0; j < uses.size(); ++j) {
        if (uses[j].rising == uses[i].rising || cosine(uses[i], uses[j]) >= least) continue;
        least = cosine(uses[i], uses[j]);
        behind[i] = j;
      }
    }
    const auto isPaired = [&](std::size_t i) { return behind[i] != i && behind[behind[i]] == i; };
    std::size_t paired = 0;
    for (std::size_t i = 0; i < uses.size(); ++i) paired += isPaired(i) ? 1 : 0;

    // A fin on a solid, or the faces where two solids touch, cancel as they are.
    if (uses.size() > 2 && uses.size() - paired > 1) {
      for (const EdgeUse& use : uses) isOnSolid_[use.face] = true;
      return;
    }
    const bool isManifold = uses.size() - paired / 2 == 2;
    for (std::size_t i = 0; i < uses.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const bool arePair = isPaired(i) && behind[i] == j;
        if (arePair || (isManifold && uses[i].rising != uses[j].rising)) link(uses[i], uses[j], !arePair);
      }
    }
  }

  std::vector<vec3> areas_;
  DisjointSets colourings_;
  std::vector<bool> isThickened_;
  std::vector<bool> isOnSolid_;
};

}  // namespace

std::vector<BoundaryEdge> boundaryOf(const std::vector<Face>& faces) {
  std::vector<BoundaryEdge> boundary;
  forEachEdge(faces, [&](std::span<const EdgeUse> uses) {
    std::ptrdiff_t excess = 2 * std::ranges::count(uses, true, &EdgeUse::rising) - std::ssize(uses);
    for (const auto& [low, high, face, rising] : uses) {
      if (excess == 0 || rising != (excess > 0)) continue;
      boundary.push_back({rising ? low : high, rising ? high : low, face});
      excess -= rising ? 1 : -1;
    }
  });
  return boundary;
}

// As many boundary edges leave each vertex as reach it, so a walk along them ends only where it began.
std::vector<Opening> openingsOf(const RepairedMesh& mesh) {
  std::multimap<uint, BoundaryEdge> unwalked;
  for (const BoundaryEdge& edge : boundaryOf(mesh.faces)) unwalked.emplace(edge.from, edge);
  std::vector<Opening> openings;
  std::vector<BoundaryEdge> walk;
  std::unordered_map<uint, std::size_t> placeInWalk;
  while (!unwalked.empty()) {
    const auto next = walk.empty() ? unwalked.begin() : unwalked.lower_bound(walk.back().to);
    const BoundaryEdge edge = unwalked.extract(next).mapped();
    placeInWalk[edge.from] = walk.size();
    walk.push_back(edge);
    if (!placeInWalk.contains(edge.to)) continue;
    const auto start = walk.begin() + std::ptrdiff_t(placeInWalk[edge.to]);
    openings.push_back(openingOf(mesh, {start, walk.end()}));
    for (const BoundaryEdge& walked : openings.back().edges) placeInWalk.erase(walked.from);
    walk.erase(start, walk.end());
  }
  return openings;
}

bool keepOneSide(RepairedMesh& mesh) {
  const std::vector<bool> isBack = Sides(mesh).backFaces();
  std::vector<Face> kept;
  for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
    if (!isBack[face]) kept.push_back(mesh.faces[face]);
  }
  mesh.faces.swap(kept);
  return mesh.faces.size() < kept.size();
}

}  // namespace meniscus
