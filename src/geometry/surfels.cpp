#include "geometry/surfels.h"

#include <algorithm>
#include <array>
#include <map>

#include "geometry/mesh/mesh_rays.h"
#include "geometry/mesh/winding_number.h"

namespace meniscus {
namespace {

constexpr float mostPieces = 1e6f;

float spacingOver(float area, float wanted) { return max(wanted, sqrt(area / mostPieces)); }
int piecesAlong(float length, float spacing) { return max(int(ceil(length / spacing)), 1); }

/// One side of a box: `face` has no extent along `axis`.
void addRectangle(Bounds face, int axis, float outward, const Bounds& window, std::vector<Surfel>& surfels) {
  if (!boundsOverlap(face, growBounds(window, 0.01f))) return;
  const float plane = face.low[axis];
  face = {max(face.low, window.low), min(face.high, window.high)};
  face.low[axis] = face.high[axis] = plane;
  const int first = (axis + 1) % 3;
  const int second = (axis + 2) % 3;
  const vec3 size = max(face.high - face.low, 0.0f);
  const float spacing = max(spacingOver(size[first] * size[second], surfelSide), length(size) / mostPieces);
  const ivec2 pieces(piecesAlong(size[first], spacing), piecesAlong(size[second], spacing));

  Surfel surfel{face.low, vec3(0)};
  surfel.area[axis] = outward * size[first] * size[second] / float(pieces.x * pieces.y);
  for (int piece = 0; piece < pieces.x * pieces.y && surfel.area[axis] != 0; ++piece) {
    const ivec2 place(piece % pieces.x, piece / pieces.x);
    surfel.centre[first] = face.low[first] + size[first] * (float(place.x) + 0.5f) / float(pieces.x);
    surfel.centre[second] = face.low[second] + size[second] * (float(place.y) + 0.5f) / float(pieces.y);
    surfels.push_back(surfel);
  }
}

/// Bands about Y. Points and normals are given as (radius, height).
class Lathe {
 public:
  Lathe(float spacing, const Bounds& window) : spacing_(spacing), window_(growBounds(window, spacing)) {}

  void addLine(vec2 from, vec2 to) {
    const int bands = piecesAlong(distance(from, to), spacing_);
    const vec2 step = (to - from) / float(bands);
    for (int band = 0; band < bands && from != to; ++band) {
      const vec2 middle = from + (float(band) + 0.5f) * step;
      addBand(middle, 2 * pi * middle.x * vec2(step.y, -step.x));
    }
  }

  /// Half a ball, above `centre` or with `side` = -1 below it.
  void addCap(float centre, float radius, float side) {
    const int bands = max(piecesAlong(pi / 2 * radius, spacing_), 8);
    for (int band = 0; band < bands; ++band) {
      const float low = pi / 2 * float(band) / float(bands);
      const float high = pi / 2 * float(band + 1) / float(bands);
      const vec2 normal(cos((low + high) / 2), side * sin((low + high) / 2));
      addBand(vec2(0, centre) + radius * normal, 2 * pi * radius * radius * (sin(high) - sin(low)) * normal);
    }
  }

  std::vector<Surfel> surfels;

 private:
  void addBand(vec2 point, vec2 area) {
    const int pieces = 4 * max(piecesAlong(pi / 2 * point.x, spacing_), 2);
    for (int piece = 0; piece < pieces; ++piece) {
      const float angle = 2 * pi * (float(piece) + 0.5f) / float(pieces);
      const vec3 around(cos(angle), 1, sin(angle));
      const vec3 centre = around * vec3(point.x, point.y, point.x);
      if (boundsOverlap({centre, centre}, window_))
        surfels.push_back({centre, around * vec3(area.x, area.y, area.x) / float(pieces)});
    }
  }

  float spacing_;
  Bounds window_;
};

/// Joins pieces that are near each other and face much the same way, so that a fine mesh costs no more than a
/// coarse one.
class Clusters {
 public:
  explicit Clusters(float spacing) : spacing_(spacing) {}

  void add(vec3 centre, vec3 area) {
    // The lattice is off zero, where round figures would put faces on its planes.
    const ivec3 place(floor(centre / spacing_ + 0.37f));
    const ivec3 facing(round(2.0f * directionOrUp(area)));
    Cluster& cluster = clusters_[{place.z, place.y, place.x, facing.x, facing.y, facing.z}];
    cluster.area += area;
    cluster.weight += length(area);
    cluster.moment += glm::dvec3(centre) * double(length(area));
  }

  std::vector<Surfel> surfels() const {
    std::vector<Surfel> surfels;
    for (const auto& [key, cluster] : clusters_) {
      if (cluster.weight > 0) surfels.push_back({cluster.moment / cluster.weight, cluster.area});
    }
    return surfels;
  }

 private:
  struct Cluster {
    glm::dvec3 moment{0};
    vec3 area{0};
    double weight = 0;
  };

  float spacing_;
  std::map<std::array<int, 6>, Cluster> clusters_;
};

/// A piece that runs into another part of the mesh is split. Any area that is miscounted there leaves the
/// surface open, and gives a force that grows with depth.
void addExposedPart(const Triangle& whole, const Shapes& mesh, const WindingNumber& winding,
                    Clusters& clusters) {
  constexpr int mostSplits = 4;
  const vec3 lift = 2e-3f * directionOrUp(areaVector(whole));
  for (std::vector waiting{std::pair(whole, 0)}; !waiting.empty();) {
    const auto [piece, splits] = waiting.back();
    waiting.pop_back();
    const vec3 centre = centroid(piece);
    const auto isClear = [&](vec3 corner) {
      const float length = 0.98f * distance(corner, centre);
      return intersectMesh(mesh, 0, centre + lift, directionOrUp(corner - centre), length).distance >= length;
    };
    if (splits == mostSplits || std::ranges::all_of(std::array{piece.a, piece.b, piece.c}, isClear)) {
      if (!winding.encloses(centre + lift)) clusters.add(centre, areaVector(piece));
      continue;
    }
    const Triangle inner{0.5f * (piece.a + piece.b), 0.5f * (piece.b + piece.c), 0.5f * (piece.c + piece.a)};
    for (const Triangle& part :
         {inner, {piece.a, inner.a, inner.c}, {inner.a, piece.b, inner.b}, {inner.c, inner.b, piece.c}})
      waiting.emplace_back(part, splits + 1);
  }
}

}  // namespace

float spacingFor(std::span<const Triangle> triangles, float wanted) {
  float area = 0;
  for (const Triangle& triangle : triangles) area += length(areaVector(triangle));
  return spacingOver(8 * area, wanted);
}

std::vector<Surfel> surfelsOf(const PlacedShape& primitive, const Bounds& window) {
  const vec3 half = primitive.halfSize;
  std::vector<Surfel> surfels;
  if (primitive.kind == planeShape) {
    addRectangle({{-farAway, 0, -farAway}, {farAway, 0, farAway}}, 1, 1, window, surfels);
    return surfels;
  }
  if (primitive.kind == boxShape) {
    for (int side = 0; side < 6; ++side) {
      const float outward = side % 2 == 0 ? -1 : 1;
      Bounds face{-half, half};
      face.low[side / 2] = face.high[side / 2] = outward * half[side / 2];
      addRectangle(face, side / 2, outward, window, surfels);
    }
    return surfels;
  }
  Lathe lathe(spacingOver(4 * pi * max(half.x, 1.0f) * (half.x + half.y), surfelSide), window);
  lathe.addLine({half.x, -half.y}, {half.x, half.y});
  if (primitive.kind == cylinderShape) {
    lathe.addLine({0, -half.y}, {half.x, -half.y});
    lathe.addLine({half.x, half.y}, {0, half.y});
  } else {
    for (const float side : {-1.0f, 1.0f}) lathe.addCap(side * half.y, half.x, side);
  }
  return std::move(lathe.surfels);
}

std::vector<Surfel> surfelsOf(const RepairedMesh& mesh, const Bounds& window) {
  const std::vector<Triangle> solid = mesh.trianglesWhere([](const Face& face) { return !face.inSheet; });
  const std::vector<Triangle> sheets = mesh.trianglesWhere([](const Face& face) { return face.inSheet; });
  Bvh tree(mesh.severalPatches ? solid : std::vector<Triangle>());
  const WindingNumber winding(tree);
  BakedMesh whole{};
  const Shapes view{.meshes = {&whole}, .nodes = {tree.nodes.data()}, .triangles = {tree.triangles.data()}};

  const float spacing = max(spacingFor(solid, surfelSide), spacingFor(sheets, surfelSide));
  Clusters clusters(spacing);
  const auto add = [&](const Triangle& piece) {
    if (tree.nodes.empty())
      clusters.add(centroid(piece), areaVector(piece));
    else
      addExposedPart(piece, view, winding, clusters);
  };
  forEachPiece(solid, spacing, window, add);
  forEachPiece(sheets, spacing, window, [&](const Triangle& piece) {
    add(piece);
    add({piece.a, piece.c, piece.b});
  });
  return clusters.surfels();
}

}  // namespace meniscus
