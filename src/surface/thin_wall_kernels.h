// The surface field beside thin walls, so that liquid meets such a wall and never shows through it.
//
// A node takes its value from its own side alone. Within a field cell of the wall, its size is then the
// lesser of the two sides' values, times its distance from the wall's middle. That is linear across the wall,
// so interpolation puts the crossing between a wet and a dry side in the middle, however thin the wall is.
#ifndef MENISCUS_SURFACE_THIN_WALL_KERNELS_H
#define MENISCUS_SURFACE_THIN_WALL_KERNELS_H

#include "surface/anisotropic_kernels.h"
#include "surface/isotropic_kernels.h"

BEGIN_KERNELS

struct PartNodesAtThinWallsArgs {
  LiquidView body;
  Ellipsoids ellipsoids;  ///< Read if hasEllipsoids.
  Field field;
  Uints detailedBricks;
  Uints isReached;
  uint hasEllipsoids;
};

/// As thinDensityAt, of the ellipsoids whose particles can be seen from `eye`.
inline float thinDensitySeen(IN(PartNodesAtThinWallsArgs) args, ColliderList walls, vec3 eye, vec3 point) {
  IN(Ellipsoids) ellipsoids = args.ellipsoids;
  float density = 0.0f;
  Runs runs = runsBetween(point - ellipsoidReach, point + ellipsoidReach);
  while (nextRun(args.body.bins, runs)) {
    if (ellipsoids.slots.at[runs.range.begin] == ellipsoids.slots.at[runs.range.end]) continue;
    for (uint particle = runs.range.begin; particle < runs.range.end; ++particle) {
      uint slot = ellipsoids.slots.at[particle];
      if (slot == ellipsoids.slots.at[particle + 1u]) continue;
      vec3 offset = point - vectorOf(ellipsoids, centreStream, slot);
      float weight =
          kernelOfForm(dot(vectorOf(ellipsoids, diagonalStream, slot), offset * offset) +
                       2.0f * dot(vectorOf(ellipsoids, acrossStream, slot),
                                  vec3(offset.y * offset.z, offset.z * offset.x, offset.x * offset.y)));
      if (weight > 0.0f && firstHitBetween(args.body.cut.container.colliders, walls, eye,
                                           positionOf(args.body.particles, particle))
                                   .distance == farAway)
        density += weight * ellipsoids.streams.at[placeIn(ellipsoids, drawnWeightStream, slot)];
    }
  }
  return density;
}

OUT_OF_LINE float valueSeen(IN(PartNodesAtThinWallsArgs) args, ColliderList walls, vec3 eye, vec3 point,
                            bool isReached) {
  SmoothFraction fraction = smoothFractionSeen(
      args.body, visibilityAt(args.body.cut, clampToCells(args.body, eye)), clampToCells(args.body, point));
  if (args.hasEllipsoids == 0u) return isotropicValue(args.body, fraction, point, walls, eye);
  return valueOfDensity(fraction.value, isReached ? thinDensitySeen(args, walls, eye, point) : 0.0f);
}

inline void partNodesAtThinWalls(IN(PartNodesAtThinWallsArgs) args, uint item) {
  const float diagonal = 0.87f;    // Of a field cell.
  const float leastInset = 0.03f;  // A curved sheet must stay outside the flat pieces of the surface.
  IN(Container) container = args.body.cut.container;
  vec3 node = pointOnGrid(args.body, nodeOfItem(args.field, args.detailedBricks, item));
  if (!isNearThinWall(args.body.cut, cellAround(args.body.grid, node))) return;
  bool isReached =
      args.hasEllipsoids != 0u && args.isReached.at[args.detailedBricks.at[item / brickNodes]] != 0u;
  // A plate ends at the domain's walls, but parts the nodes on and behind them too.
  Bounds room = growBounds(wallsOf(container), -2.0f * colliderSkin);
  vec3 point = clamp(node, room.low, room.high);
  ColliderList walls = narrowedTo(
      container.colliders, collidersNear(container.colliders, point, thinColliders), point, colliderReach);
  ColliderHit wall = nearestThinWall(container.colliders, walls, point, diagonal);
  float thickness = wall.distance < diagonal ? wallThickness(container.colliders, wall, point, 1.0f) : 1.0f;
  float fromMiddle = wall.distance + 0.5f * thickness;

  vec2 values = vec2(0.0f);
  int sides = thickness < 1.0f && fromMiddle < diagonal ? 2 : 1;
  for (int side = 0; side < sides; ++side) {
    float toEye = side == 0 ? max(2.0f * colliderSkin - wall.distance, 0.0f)
                            : -(wall.distance + thickness + 2.0f * colliderSkin);
    values[side] = valueSeen(args, walls, point + toEye * wall.normal,
                             side == 0 ? node : node - 2.0f * fromMiddle * wall.normal, isReached);
  }
  float side = values.x < 0.0f ? -1.0f : 1.0f;
  float reach = max(fromMiddle, 1e-3f) +
                (values.x * values.y < 0.0f ? side * max(leastInset - 0.5f * thickness, 0.0f) : 0.0f);
  args.field.nodes.at[item] =
      sides == 1 ? values.x : side * min(abs(values.x), abs(values.y)) * reach / diagonal;
}
KERNEL(partNodesAtThinWalls, PartNodesAtThinWallsArgs, 200)

END_KERNELS

#endif
