// Friction where the boundary layer is too thin for the grid: the law of the wall (Schlichting, chapter 20).
//
// At a height y above a wall of sand roughness k, turbulent flow has the speed (u* / κ) ln(1 + y / z₀), with
// z₀ = k / 30 + ν / (9 u*). The mean speed of the layer beside the wall gives the friction velocity u*, and
// the wall's stress is u*².
#ifndef MENISCUS_LIQUID_FRICTION_WALL_LAW_KERNELS_H
#define MENISCUS_LIQUID_FRICTION_WALL_LAW_KERNELS_H

#include "liquid/boundary/collider_flux.h"
#include "liquid/boundary/sites.h"
#include "liquid/boundary/wrench_kernels.h"
#include "liquid/friction/impulse_kernels.h"
#include "liquid/level_set/free_surface.h"
#include "liquid/particles/particles.h"
#include "liquid/step_state.h"
#include "liquid/thin_walls/visibility.h"

BEGIN_KERNELS

struct WallFlow {
  CutFields cut;
  Floats fraction;
  Floats velocity;
  StepLengths step;
  float viscosity;
  float floorRoughness;  ///< Negative where the law does not apply.
};

/// The stress over the speed, for the mean speed of a layer this thick.
inline float wallDrag(float speed, float thickness, float roughness, float viscosity) {
  const float leastRatio = 2.0f;  // Of the speed to u*, for a layer among the grains.
  float ratio = 20.0f;
  for (int pass = 0; pass < 2; ++pass) {
    float height = thickness / max(roughness / 30.0f + viscosity * ratio / (9.0f * speed + 1e-20f), 1e-12f);
    ratio = max((log(1.0f + height) - height / (1.0f + height)) / karmanConstant, leastRatio);
    if (height < 1.0f && roughness < thickness) ratio = 20.0f;  // The layer is laminar.
  }
  return max(speed / (ratio * ratio), 2.0f * viscosity / thickness);
}

/// The part of a wall that one cell touches.
struct WallPatch {
  vec3 normal;
  vec3 velocity;
  float area;
  float roughness;
};

inline float floorAreaOf(IN(CutFields) cut, ivec3 cell, uint index) {
  bool isOnFloor = float(cell.y) == wallsOf(cut.container).low.y;
  return isOnFloor ? faceValue(cut.grid, cut.openArea, 1, index, axisStep(1)) : 0.0f;
}

/// A solid that lies on the floor, and is less than a cell high, takes the floor's place.
inline bool isFloorCovered(IN(CutFields) cut, ivec3 cell, uint index) {
  return colliderCount(cut.container.colliders) > 0u && cut.solidDistance.at[index] < 0.49f &&
         colliderDistance(cut.container.colliders, cut.nearestSolid.at[index],
                          faceCentre(cell, 1) + vec3(0.0f, colliderSkin, 0.0f)) < colliderSkin;
}

inline WallPatch floorPatch(IN(WallFlow) flow, ivec3 cell, uint index) {
  WallPatch wall = {vec3(0.0f, 1.0f, 0.0f), vec3(0.0f), floorAreaOf(flow.cut, cell, index),
                    flow.floorRoughness};
  if (wall.roughness < 0.0f || (wall.area > 0.0f && isFloorCovered(flow.cut, cell, index))) wall.area = 0.0f;
  return wall;
}

inline WallPatch solidPatch(IN(CutFields) cut, ivec3 cell, uint index) {
  IN(ColliderSet) colliders = cut.container.colliders;
  WallPatch wall = {vec3(0.0f), vec3(0.0f), 0.0f, -1.0f};
  if (colliderCount(colliders) == 0u || cut.solidDistance.at[index] >= faceReach) return wall;
  uint solid = cut.nearestSolid.at[index];
  wall.roughness = colliderSurface(colliders, solid).roughness;
  if (wall.roughness < 0.0f) return wall;
  vec3 area = solidAreaVector(cut, cell);
  float floorArea = floorAreaOf(cut, cell, index);
  if (floorArea > 0.0f && isFloorCovered(cut, cell, index)) area.y = floorArea;
  // A thin wall's closed faces are a staircase.
  wall.normal =
      isThinCollider(colliders, solid) ? vectorOfCell(cut.grid, cut.thin.normal, index) : directionOrUp(area);
  wall.area = max(dot(area, wall.normal), 0.0f);
  wall.velocity = colliderVelocity(colliders, solid, cellCentre(cell));
  return wall;
}

/// What a wall takes in this step from a layer of liquid, per mass. It is implicit, so it never reverses.
inline vec3 frictionKick(IN(WallFlow) flow, IN(WallPatch) wall, vec3 velocity, float thickness, float mass) {
  vec3 slip = velocity - wall.velocity;
  slip -= dot(slip, wall.normal) * wall.normal;
  float braking = flow.step.at[0].kickDuration * wall.area *
                  wallDrag(length(slip), thickness, wall.roughness, flow.viscosity);
  return -braking / (mass + braking) * slip;
}

/// The share of a cell that is open, as its faces tell it.
inline float massOfCell(IN(CutFields) cut, uint cell) {
  return 0.5f *
         max(openAreaAlong(cut, cell, 0), max(openAreaAlong(cut, cell, 1), openAreaAlong(cut, cell, 2)));
}

/// The liquid between a wall and some cells out, and what the wall takes from it.
struct WallLayer {
  vec3 kick;
  float firstMass;  ///< The other cells count as whole.
  ivec3 outward;
  int cells;
};

/// From a liquid cell. The transfers blur the first cell's speed with the next ones', and do not keep the
/// momentum of shear at a wall. So the law reads the mean of several cells, and brakes them alike (after
/// Kawai and Larsson 2012).
inline WallLayer layerOn(IN(WallFlow) flow, IN(WallPatch) wall, uint cell) {
  IN(CutFields) cut = flow.cut;
  WallLayer layer = {vec3(0.0f), 0.0f, ivec3(0), 0};
  if (wall.area == 0.0f) return layer;
  int axis = dominantAxis(wall.normal);
  int side = wall.normal[axis] > 0.0f ? 1 : 0;
  layer.outward = acrossFace(axis, side);
  layer.firstMass = max(massOfCell(cut, cell), 1e-6f);
  vec4 sum = vec4(0.0f);
  do {
    vec3 velocity = velocityOnOpenFaces(cut, flow.velocity, cell);
    UNROLL for (int i = 0; i < 3; ++i) velocity[i] =
        openAreaAlong(cut, cell, i) > 0.0f ? velocity[i] : wall.velocity[i];
    sum += (layer.cells++ == 0 ? layer.firstMass : 1.0f) * vec4(velocity, 1.0f);
    if (!isOpenToward(cut, cell, 2 * axis + side)) break;
    cell = neighbourOf(cut.grid, cell, layer.outward);
  } while (layer.cells < wallLayerCells && isLiquidAt(flow.fraction.at[cell]));
  layer.kick = frictionKick(flow, wall, vec3(sum) / sum.w, max(sum.w * abs(wall.normal[axis]), 0.5f), sum.w);
  return layer;
}

inline vec3 impulseOn(IN(WallLayer) layer) { return (layer.firstMass + float(layer.cells - 1)) * layer.kick; }

struct FindFrictionArgs {
  WallFlow flow;
  Uints rows;
  Particles particles;
  Bins bins;
  Uints impulses;  ///< A vector on cells, in `impulseUnit`s. Zero on entry.
};

inline void brakeLayer(IN(FindFrictionArgs) args, IN(WallLayer) layer, uint cell) {
  IN(Grid) grid = args.flow.cut.grid;
  vec3 units = layer.kick / impulseUnit(args.flow.step);
  for (int i = 0; i < layer.cells; ++i, cell = neighbourOf(grid, cell, layer.outward)) {
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      int amount = int(units[axis] * (i == 0 ? layer.firstMass : 1.0f));
      if (amount != 0) atomicAdd(args.impulses.at[faceIndex(grid, axis, cell)], uint(amount));
    }
  }
}

/// A film too thin to have pressure is braked particle by particle.
inline void brakeFilm(IN(FindFrictionArgs) args, IN(WallPatch) wall, uint cell) {
  if (wall.area == 0.0f) return;
  ParticleRange range = particlesOfCell(args.bins, cell);
  float mass = float(range.end - range.begin) / particlesPerCell;
  for (uint particle = range.begin; particle < range.end; ++particle) {
    vec3 velocity = velocityOf(args.particles, particle);
    storeVector(args.particles.velocity, args.particles.stride, particle,
                velocity + frictionKick(args.flow, wall, velocity, min(mass / wall.area, 1.0f), mass));
  }
}

inline void findFrictionOfCell(IN(FindFrictionArgs) args, ivec3 cell, uint index) {
  IN(CutFields) cut = args.flow.cut;
  WallPatch ofFloor = floorPatch(args.flow, cell, index);
  WallPatch ofSolid = solidPatch(cut, cell, index);
  if (isLiquidAt(args.flow.fraction.at[index])) {
    brakeLayer(args, layerOn(args.flow, ofFloor, index), index);
    brakeLayer(args, layerOn(args.flow, ofSolid, index), index);
    return;
  }
  brakeFilm(args, ofFloor, index);
  // A free body would not feel the reaction.
  if (ofSolid.area > 0.0f &&
      cut.container.colliders.motions.at[cut.nearestSolid.at[index]].inverseMass == 0.0f)
    brakeFilm(args, ofSolid, index);
}

/// An item is a row.
inline void findFriction(IN(FindFrictionArgs) args, uint item) {
  IN(CutFields) cut = args.flow.cut;
  uint first = cellOfRow(args.rows.at[item], 0u);
  ivec3 cell = cellAt(cut.grid, first);
  bool isOnFloor = float(cell.y) == cut.container.domain.low.y;
  if (!isOnFloor && colliderCount(cut.container.colliders) == 0u) return;
  for (uint index = first; index < first + rowLength; ++index, ++cell.x) {
    if (args.flow.fraction.at[index] > 0.0f && (isOnFloor || abs(cut.solidDistance.at[index]) < faceReach))
      findFrictionOfCell(args, cell, index);
  }
}
KERNEL(findFriction, FindFrictionArgs, 40)

struct TallyFrictionArgs {
  WallFlow flow;
  WrenchParts parts;
  Wrenches tallies;  ///< Impulses.
};

inline void tallyFriction(IN(TallyFrictionArgs) args, uint tally) {
  IN(CutFields) cut = args.flow.cut;
  WrenchPart part = args.parts.at[tally];
  uint solid = part.solid;
  Wrench sum = {vec3(0.0f), vec3(0.0f)};
  for (int number = 0; number < cellsOfPart(part); ++number) {
    uint index = cellOfPart(part, number);

    if (!isLiquidAt(args.flow.fraction.at[index]) || cut.nearestSolid.at[index] != solid) continue;
    ivec3 cell = cellAt(cut.grid, index);
    addForce(sum, cellCentre(cell) - cut.container.colliders.motions.at[solid].centre,
             -impulseOn(layerOn(args.flow, solidPatch(cut, cell, index), index)));
  }
  args.tallies.at[tally] = sum;
}
KERNEL(tallyFriction, TallyFrictionArgs, 500)

END_KERNELS

#endif
