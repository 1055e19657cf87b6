// What each sealed room holds: a room is a connected part of the container that the atmosphere cannot reach.
#ifndef MENISCUS_LIQUID_AIR_ROOM_KERNELS_H
#define MENISCUS_LIQUID_AIR_ROOM_KERNELS_H

#include "liquid/air/components.h"
#include "liquid/boundary/collider_flux.h"
#include "liquid/level_set/free_surface.h"

BEGIN_KERNELS

const uint capacityTerm = 0u;
const uint excessTerm = 1u;   ///< Of liquid over the capacity.
const uint squeezeTerm = 2u;  ///< The rate at which keyframed solids take room.
const uint airCellsTerm = 3u;
const uint pistonTerms =
    4u;  ///< The area vector of free bodies, which is zero for one that is wholly inside.
const uint roomTerms = 7u;

struct TallyRoomsArgs {
  Components set;
  CutFields cut;
  Floats density;
  Floats fraction;
};

inline void tallyRooms(IN(TallyRoomsArgs) args, uint chunk) {
  IN(ColliderSet) colliders = args.cut.container.colliders;
  uvec2 places = placesOfChunk(args.set, chunk);
  for (uint place = places.x; place < places.y; ++place) {
    uint cell = cellInOrder(args.set, place);
    uint number = args.set.numbers.at[cell];
    float share = args.cut.openShare.at[cell];
    vec3 piston = vec3(0.0f);
    bool isAtBody = colliderCount(colliders) > 0u && args.cut.solidDistance.at[cell] < faceReach &&
                    colliders.motions.at[args.cut.nearestSolid.at[cell]].inverseMass > 0.0f;
    if (isAtBody) piston = solidAreaVector(args.cut, cellAt(args.cut.grid, cell));
    for (int axis = 0; axis < 3; ++axis)
      addToTally(args.set, place, number, pistonTerms + uint(axis), piston[axis]);
    addToTally(args.set, place, number, capacityTerm, share);
    addToTally(args.set, place, number, excessTerm, share * (args.density.at[cell] - 1.0f));
    addToTally(
        args.set, place, number, squeezeTerm,
        isAtBody ? 0.0f
                 : -colliderOutflow(args.cut, colliders.motions, cell) - deformationOutflow(args.cut, cell));
    addToTally(args.set, place, number, airCellsTerm, !isLiquidAt(args.fraction.at[cell]) ? 1.0f : 0.0f);
  }
}
KERNEL(tallyRooms, TallyRoomsArgs, 50)

const uint fullRoom = 1u;
const uint rigidRoom = 2u;  ///< Nothing in it can give way.

struct JudgeRoomsArgs {
  Components set;
  Uints states;
  Uints isCrushed;
};

inline void judgeRooms(IN(JudgeRoomsArgs) args, uint number) {
  // Above the noise of the fraction, also where two solids close on a few cells.
  const float crushedShare = 0.02f;
  const float crushedCells = 8.0f;
  float excess = sumOver(args.set, number, excessTerm);
  float capacity = sumOver(args.set, number, capacityTerm);
  vec3 piston;
  for (int axis = 0; axis < 3; ++axis) piston[axis] = sumOver(args.set, number, pistonTerms + uint(axis));
  bool isRigid = number > 0u && sumOver(args.set, number, airCellsTerm) == 0.0f && length(piston) < 0.5f;
  args.states.at[number] = (excess > -0.002f * capacity ? fullRoom : 0u) | (isRigid ? rigidRoom : 0u);
  if (excess > crushedShare * capacity + crushedCells &&
      sumOver(args.set, number, squeezeTerm) > 1e-4f * capacity)
    atomicWrite(args.isCrushed.at[0], 1u);
}
KERNEL(judgeRooms, JudgeRoomsArgs, 5)

struct FindFullRoomsArgs {
  Components set;
  Uints states;
  Vec3s points;
  Uints areFull;
};

inline void findFullRooms(IN(FindFullRoomsArgs) args, uint item) {
  args.areFull.at[item] =
      args.states.at[args.set.numbers.at[cellAround(args.set.grid, args.points.at[item])]] & fullRoom;
}
KERNEL(findFullRooms, FindFullRoomsArgs, 5)

struct LimitMeansArgs {
  Components set;
  Uints states;
  Floats field;
  float largest;
  uint unused;
};

/// Shifts the field in each rigid room.
inline void limitMeans(IN(LimitMeansArgs) args, uint item) {
  uint cell = cellOfItem(args.set.rows, item);
  uint number = args.set.numbers.at[cell];
  if ((args.states.at[number] & rigidRoom) == 0u) return;
  float mean = sumOver(args.set, number, 0u) / float(cellsIn(args.set, number));
  args.field.at[cell] -= mean - clamp(mean, -args.largest, args.largest);
}
KERNEL(limitMeans, LimitMeansArgs, 2)

END_KERNELS

#endif
