// The force and torque of pressure on a solid's true surface, by quadrature over its surfels.
//
// A gap under a cell wide holds no pressure of its own, as under a block on the floor. Real liquid seeps into
// it, so its surfels take the pressure from where the gap opens on either hand, weighted by nearness. That is
// linear along the gap, and exact at rest.
#ifndef MENISCUS_LIQUID_PRESSURE_SURFEL_LOAD_KERNELS_H
#define MENISCUS_LIQUID_PRESSURE_SURFEL_LOAD_KERNELS_H

#include "grid/partition.h"
#include "liquid/pressure/pressure_field.h"

BEGIN_KERNELS

/// Some surfels of one solid, which one item sums.
struct SurfelBatch {
  uint solid;
  uint first;
  uint end;
  uint moves;
};
BUFFER(SurfelBatches, SurfelBatch)

/// About the motion's centre.
struct SurfelLoad {
  vec3 force;
  vec3 torque;
  mat3 linear;  ///< These three are the layer's inertia, as in SpatialMatrix.
  mat3 coupling;
  mat3 angular;
};
BUFFER(SurfelLoads, SurfelLoad)

inline SurfelLoad noSurfelLoad() {
  SurfelLoad load = {vec3(0.0f), vec3(0.0f), mat3(0.0f), mat3(0.0f), mat3(0.0f)};
  return load;
}

/// Bodies in contact overlap by less than this.
const float contactDepth = 0.15f;

/// From a point, along a unit direction.
inline float distanceToWalls(IN(Bounds) walls, vec3 point, vec3 direction) {
  vec3 reciprocal = reciprocalDirection(direction);
  return leastOf(max((walls.low - point) * reciprocal, (walls.high - point) * reciprocal));
}

/// How far the next boundary is before a point just off a solid's surface, up to 1. Negative inside another
/// solid or a wall.
inline float gapBefore(IN(Container) container, uint solid, vec3 point, vec3 normal) {
  ColliderList near =
      narrowedTo(container.colliders, collidersNear(container.colliders, point, allColliders), point, 1.0f);
  // The walls are taken a little further out, so that a side that slides along one is not inside it.
  float gap =
      min(distanceToWalls(growBounds(wallsOf(container), contactDepth), point, normal) - contactDepth, 1.0f);
  if (!isThinCollider(container.colliders, solid)) near.leftOut = solid;
  ColliderHit hit = firstHit(container.colliders, near, point, normal, 1.0f);
  if (isEntry(hit, normal)) gap = min(gap, hit.distance);
  near.leftOut = solid;
  float depth = depthInColliders(container.colliders, near, point);
  return depth > 0.0f ? min(gap, -depth) : gap;
}

const uint wholePass = 0u;  ///< For a process that is alone.
const uint askingPass = 1u;
const uint answeredPass = 2u;
const uint summingPass = 3u;

/// See shared_surfels.h.
struct SurfelSharing {
  Partition owners;
  Floats readings;  ///< Two for each surfel.
  Uints questions;  ///< A count; and then for each way from each surfel, the number of its point and sample.
  Vec3s points;
  PressureSamples samples;
  uint pass;
  uint unused;
};

/// While it is only asked for, it has no trust.
inline PressureSample sampleAtOpening(IN(PressureField) field, IN(SurfelSharing) sharing, uint question,
                                      vec3 opening) {
  if (sharing.pass == wholePass || ownsPoint(sharing.owners, opening))
    return pressureAt(field, opening, opening);
  if (sharing.pass == answeredPass) return sharing.samples.at[sharing.questions.at[1u + question]];
  uint number = atomicAdd(sharing.questions.at[0], 1u);
  sharing.questions.at[1u + question] = number;
  sharing.points.at[number] = opening;
  PressureSample none = {0.0f, vec3(0.0f), 0.0f, 0.0f, 0.0f};
  return none;
}

struct SampleOpeningsArgs {
  PressureField field;
  Partition owners;
  Vec3s points;
  PressureSamples samples;
};

inline void sampleOpenings(IN(SampleOpeningsArgs) args, uint item) {
  vec3 point = args.points.at[item];
  if (ownsPoint(args.owners, point)) args.samples.at[item] = pressureAt(args.field, point, point);
}
KERNEL(sampleOpenings, SampleOpeningsArgs, 100)

/// Follows a gap from `point` along `way`. Returns the pressure where it opens, carried back to the point,
/// times its weight; and then that weight, which is zero if the way is barred.
OUT_OF_LINE vec2 pressureAtOpening(IN(PressureField) field, IN(SurfelSharing) sharing, uint question,
                                   uint solid, vec3 point, vec3 normal, vec3 way) {
  const int mostStrides = 32;
  const float room = 0.6f;
  IN(ColliderSet) colliders = field.cut.container.colliders;
  Bounds walls = wallsOf(field.cut.container);
  float limit = distanceToWalls(growBounds(walls, contactDepth), point, way) - 2.0f * contactDepth;
  float along = 0.0f;
  for (int stride = 0; stride < mostStrides && along < limit; ++stride) {
    vec3 from = point + along * way;
    float further = min(0.5f * along + 0.75f, 3.0f);
    ColliderList near = collidersNear(colliders, from, allColliders);
    ColliderList others = near;
    others.leftOut = solid;
    // Each ray keeps clear of the surface that it runs along.
    ColliderHit other = firstHit(colliders, others, from - contactDepth * normal, way, further);
    ColliderHit own = hitOnCollider(colliders, solid, from + contactDepth * normal, way, further);
    if (isEntry(other, way)) limit = min(limit, along + other.distance - contactDepth);
    if (isEntry(own, way)) limit = min(limit, along + own.distance - contactDepth);
    along = min(along + further, limit);

    vec3 at = point + along * way;
    for (int side = -1; side <= 1 && along > 0.0f; side += 2) {
      vec3 across = float(side) * normal;
      vec3 opening = at + room * across;
      if (!isWithin(walls, opening) ||
          nearestInList(colliders, ofKinds(near, thickColliders), opening).distance < contactDepth)
        continue;
      ColliderHit hit = firstHit(colliders, near, at, across, room);
      if (side > 0 ? hit.distance < farAway : isEntry(hit, across)) continue;
      PressureSample found = sampleAtOpening(field, sharing, question, opening);
      float carried = found.pressure + found.wetness * dot(field.gravity, point - opening);
      return vec2(max(carried, min(found.pressure, found.air)), 1.0f) * found.trust / along;
    }
  }
  return vec2(0.0f);
}

/// `ways` has two directions along the gap in x and y, and the normal in z.
inline float pressureInGap(IN(PressureField) field, IN(SurfelSharing) sharing, uint surfel, uint solid,
                           vec3 point, IN(mat3) ways, float otherwise) {
  vec2 sum = vec2(0.0f);
  for (int way = 0; way < 4 && (way != 2 || sum.y == 0.0f); ++way)
    sum += pressureAtOpening(field, sharing, 4u * surfel + uint(way), solid, point, ways[2],
                             (way % 2 == 0 ? 1.0f : -1.0f) * ways[way / 2]);
  return sum.y > 0.0f ? sum.x / sum.y : otherwise;
}

/// Cuts a surfel that stands across a wall down to its part in the domain, and returns that part's area.
inline float clipToWalls(IN(Bounds) walls, INOUT(vec3) point, vec3 normal, float area) {
  for (int axis = 0; axis < 3 && area > 0.0f; ++axis) {
    float inside = min(point[axis] - walls.low[axis], walls.high[axis] - point[axis]);
    vec3 along = vec3(axisStep(axis)) - normal[axis] * normal;
    if (along[axis] < 0.1f) {  // It lies against the wall, and may be a little into it.
      if (inside < -0.25f) return 0.0f;
      continue;
    }
    float extent = sqrt(area * along[axis]);
    float share = clamp(0.5f + inside / extent, 0.0f, 1.0f);
    float inward = 2.0f * point[axis] < walls.low[axis] + walls.high[axis] ? 1.0f : -1.0f;
    point += inward * 0.5f * (1.0f - share) * extent / along[axis] * along;
    area *= share;
  }
  return area;
}

/// Linear between the faces of the point's cell. A face that no particle reaches holds zero, and is left out.
inline vec3 velocityInCell(IN(Grid) grid, Floats velocity, vec3 point) {
  uint cell = cellIndex(grid, ivec3(floor(point)));
  vec3 found;
  for (int axis = 0; axis < 3; ++axis) {
    float low = faceValue(grid, velocity, axis, cell, ivec3(0));
    float high = faceValue(grid, velocity, axis, cell, axisStep(axis));
    found[axis] = mix(low != 0.0f ? low : high, high != 0.0f ? high : low, fract(point[axis]));
  }
  return found;
}

/// The normal curvature of a shape along a tangent, from its SDF half a cell out. It is the lesser of the two
/// one-sided values, and so zero beside an edge, which the liquid does not follow.
OUT_OF_LINE float curvatureAlong(IN(Shapes) shapes, uint solid, vec3 outside, vec3 tangent) {
  float here = distanceToShape(shapes, solid, outside);
  float ahead = distanceToShape(shapes, solid, outside + tangent) - here;
  float behind = distanceToShape(shapes, solid, outside - tangent) - here;
  return 2.0f * clamp(0.0f, min(ahead, behind), max(ahead, behind));
}

struct TallySurfelsArgs {
  PressureField field;
  Floats velocity;
  SolidMotions motions;  ///< Of the same time as `velocity`.
  Surfels surfels;
  SurfelBatches batches;
  SurfelLoads tallies;
  SurfelSharing sharing;
};

/// Liquid that turns with a curved surface has the normal pressure gradient κ u².
inline float centripetalGradient(IN(TallySurfelsArgs) args, uint solid, vec3 point, vec3 normal) {
  vec3 outside = point + 0.5f * normal;
  vec3 flow = velocityInCell(args.field.cut.grid, args.velocity, outside) -
              velocityAt(args.motions.at[solid], outside);
  if (isDeformingCollider(args.field.cut.container.colliders, solid))
    flow -= deformationVelocity(args.field.cut.container.colliders.shapes, solid, outside);
  flow -= dot(flow, normal) * normal;
  return dot(flow, flow) *
         curvatureAlong(args.field.cut.container.colliders.shapes, solid, outside, directionOrUp(flow));
}

/// The pressure on a surfel, and the mass of the layer that it carries. `ways` is as for `pressureInGap`.
inline vec2 readSurfel(IN(TallySurfelsArgs) args, IN(SurfelBatch) batch, uint index, vec3 point, vec3 eye,
                       IN(mat3) ways, float area) {
  // With this layer, a body of no mass still bobs more slowly than the longest step can follow.
  const float thinnestLayer = 0.1f;
  IN(Container) container = args.field.cut.container;
  vec3 normal = ways[2];
  float gap = gapBefore(container, batch.solid, eye, normal);
  // A fixed solid that touches is built in, and nothing seeps under it.
  if (gap < (batch.moves != 0u ? -contactDepth : 0.0f)) return vec2(0.0f);
  PressureSample found = pressureAt(args.field, point, eye);
  uint kind = container.colliders.shapes.placed.at[batch.solid].kind;
  if (kind != boxShape && kind != planeShape && gap >= 1.0f && found.pressure != found.air) {
    found.pressure -=
        found.wetness * dot(found.toCells, normal) * centripetalGradient(args, batch.solid, point, normal);
  }
  if (gap >= 1.0f && found.wetness < 1.0f)
    found.pressure += (1.0f - found.wetness) * pressureOfPuddle(args.field, eye, normal);
  if (gap < 1.0f) {
    float seeping = pressureInGap(args.field, args.sharing, index, batch.solid, eye, ways, found.pressure);
    if (seeping != found.air) seeping += dot(args.field.gravity, point - eye);
    // Liquid that the grid does hold there is squeezed as the gap closes, and cushions the body.
    float inGap = found.wetness > 0.0f ? max(seeping, found.pressure) : seeping;
    found.pressure = mix(seeping, mix(inGap, found.pressure, smoothstep(0.5f, 1.0f, gap)), found.trust);
  }
  float wetness = found.pressure != found.air ? 1.0f : found.wetness;
  // Above the surface there is no liquid to carry.
  float depth = found.pressure != found.air ? dot(found.toCells, normal) : 0.0f;
  return vec2(found.pressure, wetness * area * max(depth, thinnestLayer));
}

inline void tallySurfels(IN(TallySurfelsArgs) args, uint item) {
  IN(Container) container = args.field.cut.container;
  IN(SurfelSharing) sharing = args.sharing;
  SurfelBatch batch = args.batches.at[item];
  PlacedShape shape = container.colliders.shapes.placed.at[batch.solid];
  vec3 centre = container.colliders.motions.at[batch.solid].centre;
  SurfelLoad load = noSurfelLoad();
  for (uint index = batch.first; index < batch.end; ++index) {
    Surfel surfel = args.surfels.at[index];
    vec3 point = pointInWorld(shape, surfel.centre);
    mat3 ways = shape.worldFromShape * frameAlongRay(directionOrUp(surfel.area));
    vec3 normal = ways[2];
    float area = clipToWalls(wallsOf(container), point, normal, length(surfel.area));
    if (area == 0.0f) continue;

    // A curved mesh's surfel is the mean of its pieces, and may lie just under the surface.
    vec3 eye = point + (shape.kind == meshShape ? 3.0f : 2.0f) * colliderSkin * normal;
    bool onlyReads = sharing.pass == askingPass || sharing.pass == answeredPass;
    if (onlyReads && !ownsPoint(sharing.owners, eye)) continue;
    vec2 reading = sharing.pass == summingPass
                       ? vec2(sharing.readings.at[2u * index], sharing.readings.at[2u * index + 1u])
                       : readSurfel(args, batch, index, point, eye, ways, area);
    if (onlyReads) {
      sharing.readings.at[2u * index] = reading.x;
      sharing.readings.at[2u * index + 1u] = reading.y;
    }
    if (onlyReads || reading == vec2(0.0f)) continue;

    vec3 lever = cross(point - centre, normal);
    load.force -= area * reading.x * normal;
    load.torque -= area * reading.x * lever;
    load.linear += reading.y * outerProduct(normal, normal);
    load.coupling += reading.y * outerProduct(normal, lever);
    load.angular += reading.y * outerProduct(lever, lever);
  }
  args.tallies.at[item] = load;
}
KERNEL(tallySurfels, TallySurfelsArgs, 5000)

struct SumSurfelLoadsArgs {
  SurfelLoads tallies;
  Uints starts;  ///< Of each solid's batches, and then the end.
  SurfelLoads sums;
};

inline void sumSurfelLoads(IN(SumSurfelLoadsArgs) args, uint solid) {
  SurfelLoad sum = noSurfelLoad();
  for (uint tally = args.starts.at[solid]; tally < args.starts.at[solid + 1u]; ++tally) {
    sum.force += args.tallies.at[tally].force;
    sum.torque += args.tallies.at[tally].torque;
    sum.linear += args.tallies.at[tally].linear;
    sum.coupling += args.tallies.at[tally].coupling;
    sum.angular += args.tallies.at[tally].angular;
  }
  args.sums.at[solid] = sum;
}
KERNEL(sumSurfelLoads, SumSurfelLoadsArgs, 200)

END_KERNELS

#endif
