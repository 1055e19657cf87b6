#include "render/caustics/photon_aiming.h"

#include <algorithm>
#include <array>

#include "grid/grid.h"

namespace meniscus {
namespace {

constexpr int mostPointsAcrossLamp = 8;
constexpr uint photonsAcrossLaser = 16;

/// Uses x and y alone.
using Rectangle = Bounds;

void extend(Rectangle& rectangle, vec2 point) {
  rectangle = mergeBounds(rectangle, {vec3(point, 0), vec3(point, 0)});
}

vec3 cornerOf(const Bounds& box, int corner) { return mix(box.low, box.high, vec3(cornerOfCube(corner))); }

/// In whole steps, and joined where they overlap, so that no direction is sent two photons.
std::vector<Rectangle> apart(const std::vector<Rectangle>& rectangles, float step) {
  std::vector<Rectangle> joined;
  for (Rectangle next : rectangles) {
    if (next.low.x >= next.high.x || next.low.y >= next.high.y) continue;
    next = {floor(next.low / step), ceil(next.high / step - 1e-3f)};
    const auto joins = [&](const Rectangle& other) {
      const vec3 overlap = min(next.high, other.high) - max(next.low, other.low);
      if (overlap.x > 0 && overlap.y > 0) next = mergeBounds(next, other);
      return overlap.x > 0 && overlap.y > 0;
    };
    while (std::erase_if(joined, joins) > 0) {
    }
    joined.push_back(next);
  }
  return joined;
}

Aperture gridOver(const Rectangle& inSteps, const mat3& axes, float step) {
  return {
      .alongRow = step * axes[0], .alongColumn = step * axes[1], .size = vec2(inSteps.high - inSteps.low)};
}

void aimParallel(const mat3& axes, const Targets& targets, float gap, vec2 shift,
                 std::vector<Aperture>& apertures) {
  std::vector<Rectangle> shadows(targets.refractors.size(), emptyBounds());
  float start = farAway;
  for (int corner = 0; corner < 8; ++corner) {
    start = min(start, dot(cornerOf(targets.everything, corner), axes[2]) - 1);
    for (std::size_t box = 0; box < shadows.size(); ++box)
      extend(shadows[box], vec2(cornerOf(targets.refractors[box], corner) * axes));
  }
  for (const Rectangle& inSteps : apart(shadows, gap)) {
    Aperture& aperture = apertures.emplace_back(gridOver(inSteps, axes, gap));
    aperture.origin = axes * vec3((vec2(inSteps.low) + shift) * gap, start);
    aperture.direction = axes[2];
  }
}

/// On the plane one unit along the last axis, within `reach` of its middle.
Rectangle seenThrough(const mat3& axes, vec3 origin, const Bounds& box, float reach) {
  constexpr float nearest = 1e-3f;
  Rectangle seen = emptyBounds();
  for (int corner = 0; corner < 8; ++corner) {
    const vec3 ahead = (cornerOf(box, corner) - origin) * axes;
    if (ahead.z < nearest) continue;
    extend(seen, vec2(ahead) / ahead.z);
    for (const int edge : {1, 2, 4}) {
      const vec3 other = (cornerOf(box, corner ^ edge) - origin) * axes;
      if (other.z < nearest)
        extend(seen, vec2(mix(ahead, other, (ahead.z - nearest) / (ahead.z - other.z))) / nearest);
    }
  }
  return {max(seen.low, -reach), min(seen.high, reach)};
}

/// Through the faces of a cube around the origin, whose grids meet edge to edge.
void aimAround(const Lamp& lamp, vec3 origin, const Targets& targets, float angle,
               std::vector<Aperture>& apertures) {
  const float step = 1 / ceil(1 / angle);
  const bool isNarrow = lamp.kind == spotLamp && lamp.cone.x > sqrt(0.5f);
  const int faces = isNarrow ? 1 : lamp.kind == areaLamp ? 5 : 6;
  const float reach = isNarrow ? std::tan(acos(lamp.cone.x)) : 1;
  const vec3 x = lamp.axes[0];
  const vec3 y = lamp.axes[1];
  const vec3 z = lamp.axes[2];
  const std::array<mat3, 6> frames{{{x, y, z}, {y, z, x}, {y, z, -x}, {x, z, y}, {x, z, -y}, {x, y, -z}}};
  for (const mat3& axes : std::span(frames).first(faces)) {
    std::vector<Rectangle> seen(targets.refractors.size());
    std::ranges::transform(targets.refractors, seen.begin(), [&](const Bounds& box) {
      return seenThrough(axes, origin, box, reach - 0.01f * step);
    });
    for (const Rectangle& inSteps : apart(seen, step)) {
      Aperture& aperture = apertures.emplace_back(gridOver(inSteps, axes, step));
      aperture.origin = origin;
      aperture.direction = axes * vec3((vec2(inSteps.low) + 0.5f) * step, 1);
    }
  }
}

Aperture acrossLaser(const Lamp& laser) {
  const float step = 2 * radiusOf(laser) / photonsAcrossLaser;
  return {laser.position + laser.axes * vec3(vec2(0.5f * step - radiusOf(laser)), 0), laser.axes[2],
          step * laser.axes[0], step * laser.axes[1], uvec2(photonsAcrossLaser)};
}

}  // namespace

std::vector<PhotonBatch> aimPhotons(const Lamp& lamp, const Targets& targets, float gap, vec2 shift) {
  if (lamp.kind == laserLamp) return {{acrossLaser(lamp), 1}};
  if (targets.refractors.empty()) return {};

  // Caustics form about as far beyond a refractor as it is thick.
  const auto surfaceOf = [](const Bounds& box) { return dot(box.high - box.low, box.high - box.low); };
  const Bounds largest = std::ranges::max(targets.refractors, {}, surfaceOf);
  const vec3 sides = largest.high - largest.low;
  const float depth = 0.75f * std::min({sides.x, sides.y, sides.z});
  const float distance =
      lamp.kind == sunLamp ? 1 : sqrt(squaredDistanceToBounds(largest, lamp.position)) + depth;
  // A large lamp blurs its caustics, so that a finer grid would show nothing more.
  gap = max(gap, 0.5f * min(lamp.halfSize.x, lamp.halfSize.y) / distance * depth);
  const ivec2 points(
      clamp(floor(2.0f * lamp.halfSize / distance * depth / gap + 0.5f), 1.0f, float(mostPointsAcrossLamp)));

  const vec3 toward = directionOrUp(0.5f * (largest.low + largest.high) - lamp.position);
  std::vector<Aperture> apertures;
  for (int point = 0; point < points.x * points.y; ++point) {
    const vec3 offset =
        offsetOnLamp(lamp, toward, (vec2(point % points.x, point / points.x) + 0.5f) / vec2(points));
    if (lamp.kind == sunLamp) {
      const vec2 ownShift = fract(shift + float(point) * vec2(0.7548777f, 0.5698403f));
      aimParallel(frameAlongRay(normalize(lamp.axes[2] + offset)), targets, gap, ownShift, apertures);
    } else {
      aimAround(lamp, lamp.position + offset, targets, gap / distance, apertures);
    }
  }
  std::vector<PhotonBatch> batches(apertures.size());
  std::ranges::transform(apertures, batches.begin(), [&](const Aperture& aperture) {
    return PhotonBatch{aperture, 1 / float(points.x * points.y)};
  });
  return batches;
}

double powerBound(const Lamp& lamp, const PhotonBatch& batch) {
  const Aperture& grid = batch.aperture;
  const double area = double(length(grid.alongRow)) * length(grid.alongColumn) * grid.size.x * grid.size.y;
  const double size = lamp.kind == laserLamp ? 1 : lamp.kind == areaLamp ? area * areaOf(lamp) : area;
  return batch.share * size * std::max({lamp.color.x, lamp.color.y, lamp.color.z});
}

}  // namespace meniscus
