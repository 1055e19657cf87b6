// Surface tension in sheets thinner than a cell, which have no pressure to take a jump.
//
// Such a sheet is a membrane: its two sides pull along it with 2σ for each length. That is spread over its
// cells as the stress 2σ (I − n nᵀ) f / h, where f is the liquid's fraction, h the thickness and n the normal
// (after Lafaurie et al. 1994). Its divergence straightens the sheet, and draws a free edge in at Taylor and
// Culick's speed, which gathers a rim. It keeps momentum.
#ifndef MENISCUS_LIQUID_TENSION_SHEET_KERNELS_H
#define MENISCUS_LIQUID_TENSION_SHEET_KERNELS_H

#include "grid/bins.h"
#include "grid/stencil.h"
#include "liquid/boundary/cut_fields.h"
#include "liquid/particles/particles.h"
#include "liquid/step_state.h"

BEGIN_KERNELS

/// A cell with more is part of a body that has pressure.
const float fullestSheetCell = 0.7f;
const float emptiestSheetCell = 0.002f;
/// Of a cell's stress: one cell each for the divergence, its spreading, and the particles' kernel.
const uint sheetReach = 3u;

inline bool mayBeSheet(IN(Grid) grid, Floats fraction, uint cell) {
  float own = fraction.at[cell];
  if (own < emptiestSheetCell || own > fullestSheetCell) return false;
  // Only the faint fringe of a body lies two cells out from it.
  for (int side = 0; side < (own < 0.04f ? 12 : 6); ++side) {
    if (cellValue(grid, fraction, cell, (1 + side / 6) * acrossFace(side % 3, side / 3 % 2)) >
        fullestSheetCell)
      return false;
  }
  return true;
}

struct MarkSheetRowsArgs {
  Grid grid;
  Floats fraction;
  Uints activeRows;
  Uints marks;
};

inline void markSheetRows(IN(MarkSheetRowsArgs) args, uint item) {
  uint row = args.activeRows.at[item];
  uint found = 0u;
  for (uint place = 0u; place < rowLength; ++place)
    found |= uint(mayBeSheet(args.grid, args.fraction, cellOfRow(row, place))) << place;
  if (found == 0u) return;
  uvec3 reaches = uvec3(found % (1u << sheetReach) != 0u, 1u, found >> (rowLength - sheetReach) != 0u)
                  << row % 8u;
  for (int side = 0; side < 3; ++side)
    markRowsAround(args.grid, args.marks, cellOfRow(row - row % 8u, 0u), reaches[side], side - 1,
                   int(sheetReach));
}
KERNEL(markSheetRows, MarkSheetRowsArgs, 40)

/// The direction in which the fraction varies most around a cell, by its structure tensor.
inline vec3 sheetNormal(IN(Grid) grid, Floats fraction, uint cell) {
  float values[27];
  for (int number = 0; number < 27; ++number)
    values[number] = cellValue(grid, fraction, cell, ivec3(number % 3, number / 3 % 3, number / 9) - 1);
  mat3 tensor = mat3(1e-12f);
  UNROLL for (int cube = 0; cube < 8; ++cube) {
    vec3 slope = vec3(0.0f);
    UNROLL for (int corner = 0; corner < 8; ++corner) {
      ivec3 place = cornerOfCube(cube) + cornerOfCube(corner);
      slope += values[place.x + 3 * place.y + 9 * place.z] * vec3(2 * cornerOfCube(corner) - 1);
    }
    tensor += mat3(slope.x * slope, slope.y * slope, slope.z * slope);
  }
  tensor /= tensor[0].x + tensor[1].y + tensor[2].z;
  tensor = tensor * tensor;
  vec3 column = tensor[0].x > max(tensor[1].y, tensor[2].z) ? tensor[0]
                : tensor[1].y > tensor[2].z                 ? tensor[1]
                                                            : tensor[2];
  return normalize(tensor * column);
}

/// Of the six components of a symmetric tensor.
inline int componentOf(int row, int column) { return row == column ? row : 2 + row + column; }

struct StressSheetsArgs {
  CutFields cut;
  Floats fraction;
  Uints rows;
  Floats stress;  ///< Over σ; and in a seventh component, how far the cell counts as a sheet.
};

inline void stressSheets(IN(StressSheetsArgs) args, uint item) {
  // Of one particle to a cell's side. What is thinner has torn, and pulls the less for it.
  const float thinnest = 0.125f;
  IN(Grid) grid = args.cut.grid;
  uint cell = cellOfItem(args.rows, item);
  float pull = 0.0f;
  float share = 0.0f;
  vec3 normal = vec3(0.0f);
  if (mayBeSheet(grid, args.fraction, cell)) {
    vec3 centre = cellCentre(cellAt(grid, cell));
    normal = sheetNormal(grid, args.fraction, cell);
    float thickness = 0.0f;
    for (int step = -2; step <= 2; ++step)
      thickness += sampleCells(grid, args.fraction, centre + float(step) * normal);
    // A film on a wall or a solid is held by it.
    Bounds walls = wallsOf(args.cut.container);
    vec3 toWalls = min(centre - walls.low, walls.high - centre);
    float room = min(toWalls.x, min(toWalls.y, toWalls.z));
    if (colliderCount(args.cut.container.colliders) > 0u) room = min(room, args.cut.solidDistance.at[cell]);
    share = (1.0f - smoothstep(0.65f, 1.0f, thickness)) * smoothstep(1.5f, 2.0f, room);
    pull = 2.0f * share * args.fraction.at[cell] / max(thickness, thinnest);
  }
  args.stress.at[faceIndex(grid, 6, cell)] = share;
  UNROLL for (int row = 0; row < 3; ++row) {
    UNROLL for (int column = row; column < 3; ++column)
        args.stress.at[faceIndex(grid, componentOf(row, column), cell)] =
        pull * (float(row == column) - normal[row] * normal[column]);
  }
}
KERNEL(stressSheets, StressSheetsArgs, 60)

inline float meanAround(IN(Grid) grid, Floats field, int component, uint cell) {
  float sum = 0.0f;
  for (uint number = 0u; number < 27u; ++number)
    sum += faceValue(grid, field, component, cell, cellOfBox(ivec3(3), number) - 1);
  return sum / 27.0f;
}

struct FindSheetForcesArgs {
  Grid grid;
  Floats fraction;
  Uints rows;
  Floats stress;
  Floats forces;
};

/// A cell's force is shared by all the liquid around it. Where a sheet meets a rim or a pool, it then pulls
/// on that, and not only on its own neck, which would tear.
inline void findSheetForces(IN(FindSheetForcesArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  vec3 force = vec3(0.0f);
  UNROLL for (int row = 0; row < 3; ++row) {
    UNROLL for (int column = 0; column < 3; ++column) force[row] +=
        0.5f * (faceValue(args.grid, args.stress, componentOf(row, column), cell, axisStep(column)) -
                faceValue(args.grid, args.stress, componentOf(row, column), cell, -axisStep(column)));
  }
  if (force != vec3(0.0f)) force /= max(meanAround(args.grid, args.fraction, 0, cell), 1e-4f);
  UNROLL for (int axis = 0; axis < 3; ++axis) args.forces.at[faceIndex(args.grid, axis, cell)] = force[axis];
}
KERNEL(findSheetForces, FindSheetForcesArgs, 30)

struct FindSheetKicksArgs {
  Grid grid;
  Floats fraction;
  Uints rows;
  Floats stress;
  Floats forces;
  Floats velocity;
  Floats kicks;  ///< Four components. A particle's velocity v gains the first three, less the last times v.
  StepLengths step;
  float tension;  ///< Over density.
};

/// Particles in flight would pass through each other, where a rim swallows the sheet. So they are also drawn
/// to the grid's velocity, about as fast as a capillary wave crosses a cell.
inline void findSheetKicks(IN(FindSheetKicksArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  float mass = args.fraction.at[cell];
  float duration = args.step.at[0].kickDuration;
  vec4 kick = vec4(0.0f);
  if (mass > 0.0f) {
    UNROLL for (int axis = 0; axis < 3; ++axis) kick[axis] =
        args.tension * duration * meanAround(args.grid, args.forces, axis, cell);
    float blend =
        args.stress.at[faceIndex(args.grid, 6, cell)] * min(2.0f * sqrt(args.tension) * duration, 1.0f);
    if (blend > 0.0f)
      kick +=
          blend * vec4(vectorAtCentre(args.grid, args.velocity, cell) + args.step.at[0].gravityKick, 1.0f);
  }
  UNROLL for (int part = 0; part < 4; ++part) args.kicks.at[faceIndex(args.grid, part, cell)] = kick[part];
}
KERNEL(findSheetKicks, FindSheetKicksArgs, 30)

struct KickSheetsArgs {
  Grid grid;
  Uints rows;
  Bins bins;
  Particles source;
  Particles target;
  Floats kicks;
  StepLengths step;
  Bounds walls;
};

/// With the quadratic B-spline that made the fractions, so that the particles get all of a cell's force.
inline void kickSheets(IN(KickSheetsArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  ParticleRange range = particlesOfCell(args.bins, cell);
  if (range.begin == range.end) return;
  vec4 kicks[27];
  bool isKicked = false;
  for (uint number = 0u; number < 27u; ++number) {
    uint other = neighbourOf(args.grid, cell, cellOfBox(ivec3(3), number) - 1);
    UNROLL for (int part = 0; part < 4; ++part) kicks[number][part] =
        args.kicks.at[faceIndex(args.grid, part, other)];
    isKicked = isKicked || kicks[number] != vec4(0.0f);
  }
  for (uint particle = range.begin; particle < range.end && isKicked; ++particle) {
    vec3 place = positionOf(args.source, particle) - cellCentre(cellAt(args.grid, cell));
    vec3 weights[3] = {0.5f * (0.5f - place) * (0.5f - place), 0.75f - place * place,
                       0.5f * (0.5f + place) * (0.5f + place)};
    vec4 kick = vec4(0.0f);
    for (int number = 0; number < 27; ++number)
      kick += weights[number % 3].x * weights[number / 3 % 3].y * weights[number / 9].z * kicks[number];
    vec3 velocity = velocityOf(args.target, particle);
    vec3 change = vec3(kick) - kick.w * velocity;
    storeVector(args.target.velocity, args.target.stride, particle, velocity + change);
    setPosition(args.target, particle,
                clamp(positionOf(args.target, particle) + args.step.at[0].duration * change, args.walls.low,
                      args.walls.high));
  }
}
KERNEL(kickSheets, KickSheetsArgs, 100)

END_KERNELS

#endif
