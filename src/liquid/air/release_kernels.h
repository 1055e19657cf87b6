// Lets liquid leave a wall where air can get in.
//
// At a wall, either the pressure is above the air's and the liquid stays, or it is the air's and the liquid
// may leave (Batty, Bertails and Bridson 2007). Each step makes one round of policy iteration on that (Lai et
// al. 2020): a cell that was under suction is released, and one that no longer opens is taken back. A
// released cell counts as air. Air spreads along a wall only as the liquid makes way, so a pipe can run full;
// under a level ceiling it spreads at once.
#ifndef MENISCUS_LIQUID_AIR_RELEASE_KERNELS_H
#define MENISCUS_LIQUID_AIR_RELEASE_KERNELS_H

#include "liquid/air/labelling_kernels.h"
#include "liquid/boundary/collider_flux.h"
#include "liquid/boundary/sites.h"

BEGIN_KERNELS

const float releasedCell = 1.0f;
const float releasedIfVented = 2.0f;
/// And more, by where the air is among the 3³ cells around.
const float releasedAroundEdge = 3.0f;

struct ReleaseWallCellsArgs {
  CutFields cut;
  Uints rows;
  Floats unreleased;  ///< The fraction.
  Floats velocity;
  Floats pressure;  ///< The last step's.
  Floats released;
  Floats fraction;
  vec3 gravity;
  float adhesion;  ///< The suction that a wall holds anyway.
  uint lids;
  uint ceilingsVent;
};

/// The walls of one cell, and how the liquid moves there.
struct WallContact {
  vec3 normal;    ///< Away from them.
  vec3 velocity;  ///< Of the walls.
  float leaving;  ///< The liquid's speed along the normal.
  bool isAtLid;
};

/// The domain's sides are planes of symmetry, and count only if the liquid is plainly leaving them.
inline WallContact wallContact(IN(ReleaseWallCellsArgs) args, uint index, float plainSpeed) {
  IN(CutFields) cut = args.cut;
  ivec3 cell = cellAt(cut.grid, index);
  bool isAtSolid = colliderCount(cut.container.colliders) > 0u && cut.solidDistance.at[index] < faceReach;
  vec3 velocity = velocityOnOpenFaces(cut, args.velocity, index);
  WallContact wall = {vec3(0.0f), vec3(0.0f), 0.0f, false};
  if (isAtSolid) {
    wall.normal = solidAreaVector(cut, cell);
    wall.velocity = colliderVelocity(cut.container.colliders, cut.nearestSolid.at[index], cellCentre(cell));
  }
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    int side = float(cell[axis]) == cut.container.domain.low[axis]        ? 0
               : float(cell[axis] + 1) >= cut.container.domain.high[axis] ? 1
                                                                          : -1;
    if (side < 0 || ((cut.container.openSides | cut.container.seaSides) >> uint(2 * axis + side) & 1u) != 0u)
      continue;
    bool isLid = (args.lids >> uint(2 * axis + side) & 1u) != 0u;
    wall.isAtLid = wall.isAtLid || isLid;
    if (isLid || float(1 - 2 * side) * velocity[axis] > plainSpeed) wall.normal[axis] += float(1 - 2 * side);
  }
  wall.normal = length(wall.normal) > 0.05f ? normalize(wall.normal) : vec3(0.0f);
  wall.leaving = dot(velocity - wall.velocity, wall.normal);
  return wall;
}

struct AirContact {
  float pressure;
  float release;
};

/// The highest pressure of air that can reach the wall: from a neighbour, from around an edge, or from a gap
/// that is opening. -farAway if there is none.
inline AirContact airAtWall(IN(ReleaseWallCellsArgs) args, uint index, IN(WallContact) wall,
                            float plainSpeed) {
  IN(Grid) grid = args.cut.grid;
  int across = dominantAxis(wall.normal);
  int wallSide = int(wall.normal[across] < 0.0f);
  ivec3 toWall = acrossFace(across, wallSide);
  AirContact air = {wall.isAtLid ? 0.0f : -farAway, releasedCell};
  for (int face = 0; face < 6; ++face) {
    if (!isOpenToward(args.cut, index, face)) continue;
    uint other = neighbourOf(grid, index, acrossFace(face / 2, face % 2));
    bool isAir = !isLiquidAt(args.unreleased.at[other]);
    float release = releasedCell;
    if (!isAir && face / 2 != across && isOpenToward(args.cut, other, 2 * across + wallSide) &&
        !isLiquidAt(cellValue(grid, args.unreleased, other, toWall))) {
      other = neighbourOf(grid, other, toWall);
      isAir = true;
      release =
          releasedAroundEdge + float(numberInBox(ivec3(3), acrossFace(face / 2, face % 2) + toWall + 1));
    }
    isAir = isAir || (args.pressure.at[other] == 0.0f &&
                      dot(velocityOnOpenFaces(args.cut, args.velocity, other) - wall.velocity, wall.normal) >
                          plainSpeed);
    if (!isAir || args.pressure.at[other] < air.pressure ||
        (args.pressure.at[other] == air.pressure && release < air.release))
      continue;
    air.pressure = args.pressure.at[other];
    air.release = release;
  }
  return air;
}

inline float releaseOf(IN(ReleaseWallCellsArgs) args, uint index) {
  float pull = length(args.gravity);
  // By the time that the gap holds the cell's centre, liquid that falls is faster than this.
  float plainSpeed = 0.5f * sqrt(max(pull + args.adhesion, 1.0f));
  WallContact wall = wallContact(args, index, plainSpeed);
  if (wall.normal == vec3(0.0f)) return 0.0f;
  if (!isLiquidAt(args.unreleased.at[index])) return wall.leaving > plainSpeed ? releasedCell : 0.0f;

  AirContact air = airAtWall(args, index, wall, plainSpeed);
  if (air.pressure == -farAway) {
    if (args.ceilingsVent == 0u || dot(wall.normal, args.gravity) <= 0.95f * pull) return 0.0f;
    air.release = releasedIfVented;
    air.pressure = 0.0f;
  }
  float pressure = args.pressure.at[index];
  bool wasAir = pressure == air.pressure;
  return (wasAir ? wall.leaving > 0.02f * plainSpeed : pressure < air.pressure - args.adhesion) ? air.release
                                                                                                : 0.0f;
}

/// After `flagWallCells`.
inline void releaseWallCell(IN(ReleaseWallCellsArgs) args, uint cell) {
  if (args.released.at[cell] == 0.0f) return;
  args.released.at[cell] = releaseOf(args, cell);
  if (args.released.at[cell] != 0.0f) args.fraction.at[cell] = min(args.unreleased.at[cell], surfaceFraction);
}

/// An item is a row.
inline void releaseWallCells(IN(ReleaseWallCellsArgs) args, uint item) {
  uint first = cellOfRow(args.rows.at[item], 0u);
  for (uint cell = first; cell < first + rowLength; ++cell) releaseWallCell(args, cell);
}
KERNEL(releaseWallCells, ReleaseWallCellsArgs, 30)

struct JoinAroundEdgesArgs {
  Grid grid;
  Uints rows;
  Forest forest;
  Floats released;
};

inline void joinAroundEdges(IN(JoinAroundEdgesArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  float place = args.released.at[cell] - releasedAroundEdge;
  if (place >= 0.0f)
    unite(args.forest, cell, neighbourOf(args.grid, cell, cellOfBox(ivec3(3), uint(place)) - 1));
}
KERNEL(joinAroundEdges, JoinAroundEdgesArgs, 1)

struct TakeBackUnventedArgs {
  Uints rows;
  Forest forest;
  Floats unreleased;
  Floats released;
  Floats fraction;
};

inline void takeBackUnvented(IN(TakeBackUnventedArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  if (args.released.at[cell] != releasedIfVented || rootOf(args.forest, cell) == 0u) return;
  args.released.at[cell] = 0.0f;
  args.fraction.at[cell] = args.unreleased.at[cell];
}
KERNEL(takeBackUnvented, TakeBackUnventedArgs, 1)

END_KERNELS

#endif
