// How the faces of a welded mesh join: its edges, and the loops around its openings.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>

#include "geometry/mesh/mesh_repair.h"

namespace meniscus {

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
    visit(std::span<const EdgeUse>(first, last));
  }
}

/// An edge along which `face` runs one way, and no face runs back.
struct BoundaryEdge {
  uint from;
  uint to;
  uint face;
};

/// A boundary loop that passes no vertex twice.
struct Opening {
  std::vector<BoundaryEdge> edges;
  vec3 centre{0};
  vec3 area{0};  ///< The area vector of a lid that would close it, facing as the faces around it do.
  float perimeter = 0;
  /// The mean cosine between the way that the faces around it run on, and the way to its centre: 1 for a hole
  /// in a plane, 0 for the end of a tube, and less for a flare.
  float smoothness = 0;
  float flatness = 0;  ///< `area` over the area of a fan from its centre: 1 if it lies in a plane.
};

std::vector<BoundaryEdge> boundaryOf(const std::vector<Face>& faces);
std::vector<Opening> openingsOf(const RepairedMesh& mesh);

/// Where faces lie back to back, as an exporter's "two-sided" leaves them, drops those of one side.
/// Returns whether there were any.
bool keepOneSide(RepairedMesh& mesh);

}  // namespace meniscus
