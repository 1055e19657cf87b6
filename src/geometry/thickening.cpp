#include "geometry/thickening.h"

#include <algorithm>
#include <optional>

#include "device/cpu/parallel.h"
#include "geometry/mesh/mesh_rays.h"
#include "geometry/mesh/winding_number.h"
#include "geometry/shape_sdf.h"

namespace meniscus {
namespace {

constexpr float lift = 2e-3f;  // Keeps a ray from hitting the face that it leaves.

class WallThickener {
 public:
  WallThickener(const RepairedMesh& mesh, float thickness)
      : all_(mesh.trianglesWhere([](const Face&) { return true; })),
        solid_(mesh.trianglesWhere([](const Face& face) { return !face.inSheet; })),
        winding_(solid_),
        hasBuriedFaces_(mesh.severalPatches),
        thickness_(thickness) {}

  /// Appends the thickened wall of a triangle, in pieces where the wall changes along it.
  void thicken(const Triangle& triangle, bool inSheet, std::vector<Triangle>& thickening) {
    const vec3 normal = normalize(areaVector(triangle));
    if (const std::optional<float> offset = thickenInPieces(triangle, normal, inSheet, thickening))
      append(triangle, *offset, normal, thickening);
  }

 private:
  static constexpr float notThin = 1e30f;

  static void append(const Triangle& piece, float offset, vec3 normal, std::vector<Triangle>& thickening) {
    const vec3 shift = offset * normal;
    if (offset != notThin) thickening.push_back({piece.a + shift, piece.b + shift, piece.c + shift});
  }

  /// Returns the offset if one serves the whole piece, and otherwise appends its parts.
  std::optional<float> thickenInPieces(Triangle piece, vec3 normal, bool inSheet,
                                       std::vector<Triangle>& thickening) {
    piece = withLongestEdgeFirst(piece);
    if (isWithinSize(piece, 3 * thickness_)) return offsetAt(centroid(piece), normal, inSheet);

    const auto [left, right] = halvesOf(piece);
    const std::optional<float> ofLeft = thickenInPieces(left, normal, inSheet, thickening);
    const std::optional<float> ofRight = thickenInPieces(right, normal, inSheet, thickening);
    if (ofLeft && ofRight && abs(*ofLeft - *ofRight) < lift) return ofLeft;
    append(left, ofLeft.value_or(notThin), normal, thickening);
    append(right, ofRight.value_or(notThin), normal, thickening);
    return std::nullopt;
  }

  /// How far the middle of the thickened wall is in front of a point of a face.
  float offsetAt(vec3 point, vec3 normal, bool inSheet) {
    const float wall = inSheet ? 0 : wallBehind(point, normal);
    if (wall >= thickness_ || (hasBuriedFaces_ && winding_.encloses(point + lift * normal))) return notThin;
    const int moreInFront = escapingRays(point, normal) - escapingRays(point - wall * normal, -normal);
    if (abs(moreInFront) < 2) return -wall / 2;
    return moreInFront > 0 ? thickness_ / 2 - wall : -thickness_ / 2;
  }

  float wallBehind(vec3 point, vec3 normal) {
    float depth = 0;
    do {
      depth += lift + firstHit(solid_, point - (depth + lift) * normal, -normal, thickness_);
    } while (depth < thickness_ && hasBuriedFaces_ && winding_.encloses(point - (depth + lift) * normal));
    return depth;
  }

  /// Of a spiral over the hemisphere, whose lowest rays find even the rim of a shallow dish.
  int escapingRays(vec3 point, vec3 normal) {
    constexpr int rays = 16;
    constexpr float goldenAngle = 2.39996323f;
    const mat3 frame = frameAlongRay(normal);
    int escaping = 0;
    for (int ray = 0; ray < rays; ++ray) {
      const float rise = (ray + 0.5f) * (ray + 0.5f) / (rays * rays);
      const vec2 across = sqrt(1 - rise * rise) * vec2(cos(ray * goldenAngle), sin(ray * goldenAngle));
      if (firstHit(all_, point + lift * normal, frame * vec3(across, rise), 1e18f) == 1e18f) ++escaping;
    }
    return escaping;
  }

  static float firstHit(Bvh& tree, vec3 origin, vec3 direction, float limit) {
    BakedMesh whole{};
    const Shapes view{.meshes = {&whole}, .nodes = {tree.nodes.data()}, .triangles = {tree.triangles.data()}};
    return intersectMesh(view, 0, origin, direction, limit).distance;
  }

  Bvh all_;
  Bvh solid_;
  WindingNumber winding_;
  bool hasBuriedFaces_;
  float thickness_;
};

bool isThin(const PlacedShape& shape) {
  return (shape.kind == boxShape || shape.kind == cylinderShape) &&
         any(lessThan(shape.halfSize, vec3(thinnestWall / 2)));
}

bool isSideWet(const PlacedShape& shape, int axis, float side, const std::function<bool(vec3)>& isWet) {
  constexpr int across = 16;
  for (int sample = 0; sample < across * across; ++sample) {
    const vec2 share = (vec2(sample % across, sample / across) + 0.5f) * (2.0f / across) - 1.0f;
    if (shape.kind == cylinderShape && length(share) > 1) continue;
    vec3 local = shape.halfSize;
    local[axis] = side * (local[axis] + 0.25f);
    local[(axis + 1) % 3] *= share.x;
    local[(axis + 2) % 3] *= share.y;
    if (isWet(pointInWorld(shape, local))) return true;
  }
  return false;
}

void growSide(PlacedShape& shape, int axis, float side, float growth) {
  shape.thickenedHalfSize[axis] += growth / 2;
  shape.thickenedCentre[axis] += side * growth / 2;
}

bool touchesAnotherPlate(std::span<const PlacedShape> shapes, const PlacedShape& own, vec3 point) {
  return std::ranges::any_of(shapes, [&](const PlacedShape& other) {
    return &other != &own && other.kind == boxShape && isThin(other) &&
           distanceFromExcess(abs(pointInShape(other, point)) - other.halfSize) < thinnestWall / 2;
  });
}

}  // namespace

std::vector<Triangle> thickeningOf(const RepairedMesh& mesh, float thickness) {
  WallThickener thickener(mesh, thickness);
  std::vector<std::vector<Triangle>> pieces(mesh.faces.size());
  parallelRanges(pieces.size(), 5000, [&](uint begin, uint end) {
    for (uint i = begin; i < end; ++i)
      thickener.thicken(mesh.triangle(mesh.faces[i]), mesh.faces[i].inSheet, pieces[i]);
  });
  std::vector<Triangle> thickening;
  for (const std::vector<Triangle>& some : pieces)
    thickening.insert(thickening.end(), some.begin(), some.end());
  return thickening;
}

void thickenPrimitives(std::span<PlacedShape> shapes, const std::function<bool(vec3)>& isWet) {
  for (PlacedShape& shape : shapes) {
    if (!isThin(shape)) continue;
    for (int axis = 0; axis < 3; ++axis) {
      const float missing = thinnestWall - 2 * shape.halfSize[axis];
      const bool isFlat = shape.kind == boxShape || axis == 1;
      for (const float side : {-1.0f, 1.0f}) {
        if (missing > 0) {
          const int wetterBehind =
              isFlat ? isSideWet(shape, axis, -side, isWet) - isSideWet(shape, axis, side, isWet) : 0;
          growSide(shape, axis, side, missing * (1 + wetterBehind) / 2);
        } else if (shape.kind == boxShape) {
          const vec3 outward = side * shape.worldFromShape[axis];
          const vec3 edge = shape.position + shape.halfSize[axis] * outward;
          if (touchesAnotherPlate(shapes, shape, edge) && !isWet(edge + thinnestWall * outward))
            growSide(shape, axis, side, thinnestWall);
        }
      }
    }
  }
}

}  // namespace meniscus
