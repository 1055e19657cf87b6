#include "geometry/mesh/mesh_sdf.h"

#include <algorithm>
#include <optional>

#include "device/cpu/parallel.h"
#include "geometry/mesh/winding_number.h"
#include "geometry/shape_sdf.h"

namespace meniscus {
namespace {

constexpr int blockSize = 4;  // Spacings between the nodes that are exact everywhere.
constexpr float unlimited = 1e18f;

/// A sheet's shell must hold a node wherever it passes.
float shellRadius(float spacing) { return max(0.5f, spacing); }

SdfGrid gridAround(const Bounds& bounds) {
  const vec3 size = bounds.high - bounds.low;
  float spacing = clamp(max(size.x, max(size.y, size.z)) / 32, 0.2f, 0.5f);
  while (true) {
    const vec3 blocks = ceil((size + 2 * (exactBand + shellRadius(spacing))) / (blockSize * spacing));
    const vec3 spacings = blocks * float{blockSize};
    if ((spacings.x + 1) * (spacings.y + 1) * (spacings.z + 1) <= mostSdfNodes) {
      return {0.5f * (bounds.low + bounds.high - spacings * spacing), spacing, ivec3(spacings) + 1};
    }
    spacing *= 1.05f;
  }
}

/// Appends the pieces of `triangle` that have the outside before them, and says whether that was all of it.
bool keepExposed(Triangle triangle, const WindingNumber& winding, float finest, std::vector<Triangle>& kept) {
  triangle = withLongestEdgeFirst(triangle);
  const std::size_t keptBefore = kept.size();
  bool whole = false;
  if (isWithinSize(triangle, finest)) {
    const vec3 lift = 0.01f * finest * directionOrUp(areaVector(triangle));
    for (const vec3 point : {centroid(triangle), triangle.a, triangle.b, triangle.c}) {
      whole = whole || !winding.encloses(mix(point, centroid(triangle), 0.05f) + lift);
    }
  } else {
    const auto [left, right] = halvesOf(triangle);
    whole = keepExposed(left, winding, finest, kept);
    whole &= keepExposed(right, winding, finest, kept);
  }
  if (whole) {
    kept.resize(keptBefore);
    kept.push_back(triangle);
  }
  return whole;
}

std::vector<Triangle> exposedTriangles(const Bvh& solid, const WindingNumber& winding, float finest) {
  std::vector<std::vector<Triangle>> pieces(solid.triangles.size());
  parallelRanges(pieces.size(), 2000, [&](uint begin, uint end) {
    for (uint i = begin; i < end; ++i) keepExposed(solid.triangles[i], winding, finest, pieces[i]);
  });
  std::vector<Triangle> exposed;
  for (const std::vector<Triangle>& some : pieces) exposed.insert(exposed.end(), some.begin(), some.end());
  return exposed;
}

/// Everything within `radius` of some triangles.
struct Shell {
  std::vector<Triangle> middle;
  float radius;
};

Shell shellOf(const RepairedMesh& mesh, float spacing, ShapeRole role) {
  return {mesh.trianglesWhere([](const Face& face) { return face.inSheet; }),
          role == ShapeRole::region ? shellRadius(spacing) : 0};
}

class ExactDistance {
 public:
  /// What one query tells the next. Answers depend on it only in their last bit.
  struct Trail {
    uint solidTriangle = 0;
    uint shellTriangle = 0;
    vec3 point{0};
    float toSolid = 0;
    bool inside = false;
  };

  ExactDistance(const RepairedMesh& mesh, const Shell& shell, float spacing)
      : solid_(mesh.trianglesWhere([](const Face& face) { return !face.inSheet; })),
        shell_(shell.middle),
        winding_(solid_),
        watertight_(mesh.watertight),
        shellRadius_(shell.radius) {
    if (mesh.severalPatches) exposed_.emplace(exposedTriangles(solid_, winding_, 2 * spacing));
  }

  float at(vec3 point, Trail& trail) const {
    const float toSolid = (exposed_ ? *exposed_ : solid_).distanceTo(point, unlimited, trail.solidTriangle);
    // Where the empty balls about two points overlap, no closed surface runs between them.
    const bool sameSide =
        watertight_ && trail.toSolid > 0 && trail.toSolid + toSolid > 1.01f * length(point - trail.point);
    if (!sameSide) trail.inside = winding_.encloses(point);
    trail.point = point;
    trail.toSolid = toSolid;
    const float toShell =
        shell_.distanceTo(point, toSolid + shellRadius_, trail.shellTriangle) - shellRadius_;
    return min(trail.inside ? -toSolid : toSolid, toShell);
  }

 private:
  Bvh solid_;
  Bvh shell_;
  std::optional<Bvh> exposed_;
  WindingNumber winding_;
  bool watertight_;
  float shellRadius_;
};

/// Evaluates `distance(point, trail)` at every node. Each row has its own trail, so threads change nothing.
template <class Distance>
std::vector<float> sampleGrid(const SdfGrid& grid, const Distance& distance) {
  const uint rows = grid.nodes.y * grid.nodes.z;
  std::vector<float> distances(std::size_t{rows} * grid.nodes.x);
  parallelRanges(rows, 50'000, [&](uint begin, uint end) {
    for (uint row = begin; row < end; ++row) {
      ExactDistance::Trail trail;
      for (int x = 0; x < grid.nodes.x; ++x) {
        const vec3 node(x, row % grid.nodes.y, row / grid.nodes.y);
        distances[row * grid.nodes.x + x] = distance(grid.origin + grid.spacing * node, trail);
      }
    }
  });
  return distances;
}

/// A lower bound on the unsigned distance, which changes by no more than the way from a nearby node.
float leastDistance(const SdfGrid& grid, const std::vector<float>& distances, vec3 point) {
  const vec3 inNodes = (point - grid.origin) / grid.spacing;
  const ivec3 first = clamp(ivec3(inNodes), ivec3(0), grid.nodes - 2);
  float least = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const ivec3 node = first + ivec3(corner & 1, corner >> 1 & 1, corner >> 2);
    const float atNode = distances[node.x + grid.nodes.x * (node.y + grid.nodes.y * node.z)];
    least = max(least, abs(atNode) - grid.spacing * length(inNodes - vec3(node)));
  }
  return least;
}

}  // namespace

MeshSdf bakeSdf(const RepairedMesh& mesh, ShapeRole role) {
  Bounds bounds = emptyBounds();
  for (const Face& face : mesh.faces) bounds = mergeBounds(bounds, boundsOf(mesh.triangle(face)));
  const Shell shell = shellOf(mesh, gridAround(bounds).spacing, role);
  for (const Triangle& triangle : shell.middle)
    bounds = mergeBounds(bounds, growBounds(boundsOf(triangle), shell.radius));
  const SdfGrid grid = gridAround(bounds);
  const ExactDistance exact(mesh, shell, grid.spacing);

  const BakedMesh coarse{bounds, {grid.origin, blockSize * grid.spacing, grid.nodes / blockSize + 1}};
  std::vector<float> coarseDistances = sampleGrid(
      coarse.grid, [&](vec3 point, ExactDistance::Trail& trail) { return exact.at(point, trail); });

  const float band = exactBand + sqrt(3.0f) * grid.spacing;  // Every node that a point in the band reads.
  std::vector<float> distances = sampleGrid(grid, [&](vec3 point, ExactDistance::Trail& trail) {
    const float rough = distanceToMesh(coarse, {coarseDistances.data()}, point);
    const bool far = abs(rough) > band && leastDistance(coarse.grid, coarseDistances, point) > band;
    return far ? rough : exact.at(point, trail);
  });

  return {bounds, grid, std::move(distances)};
}

}  // namespace meniscus
