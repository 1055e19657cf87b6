// The surface field a moment earlier or later, for motion blur.
//
// The particles of each cell move in a straight line at their mean velocity, and splat that shift onto a grid
// where they arrive. Each node of the field is then advected semi-Lagrangian, back along the shift found
// there. Looking back along the velocity at the node itself would lose any drop that moves further than its
// own width. Sums are integers, so their order does not matter.
#ifndef MENISCUS_POST_MOTION_BLUR_KERNELS_H
#define MENISCUS_POST_MOTION_BLUR_KERNELS_H

#include "grid/tile_requests.h"
#include "render/camera/cell_velocities.h"
#include "surface/liquid_view.h"

BEGIN_KERNELS

/// Empty unless `particle` is the first of its cell.
inline ParticleRange cellLedBy(IN(Particles) particles, IN(Bins) bins, uint particle) {
  ParticleRange range = particlesOfCell(bins, particles.cell.at[particle]);
  if (range.begin != particle) range.end = range.begin;
  return range;
}

struct AverageCellVelocitiesArgs {
  Particles particles;
  CellVelocities cellVelocities;
};

inline void averageCellVelocities(IN(AverageCellVelocitiesArgs) args, uint particle) {
  ParticleRange range = cellLedBy(args.particles, args.cellVelocities.bins, particle);
  if (range.begin == range.end) return;
  vec3 sum = vec3(0.0f);
  for (uint member = range.begin; member < range.end; ++member) sum += velocityOf(args.particles, member);
  args.cellVelocities.velocities.at[particle] = sum / float(range.end - range.begin);
}
KERNEL(averageCellVelocities, AverageCellVelocitiesArgs, 8)

/// Four words a cell: the weighted shift, and the weight.
struct Arrivals {
  Uints sums;
  TileMap map;
  CellRegion domain;
};
const float shiftUnitsPerCell = 1024.0f;

/// The shift in cells times the weight, and then the weight. Beyond the domain, its nearest cell's.
inline vec4 arrivalsIn(IN(Arrivals) arrivals, ivec3 cell) {
  uint first = 4u * indexInMap(arrivals.map, clampToRegion(arrivals.domain, cell));
  ivec3 shift = ivec3(arrivals.sums.at[first], arrivals.sums.at[first + 1u], arrivals.sums.at[first + 2u]);
  return vec4(vec3(shift) / shiftUnitsPerCell, float(arrivals.sums.at[first + 3u]));
}

struct CellShifts {
  Particles particles;
  CellVelocities cellVelocities;
  CellRegion domain;
  float seconds;
  uint unused;
};

inline vec3 shiftOfCell(IN(CellShifts) shifts, ParticleRange range) {
  return shifts.seconds * shifts.cellVelocities.velocities.at[range.begin];
}

inline vec3 arrivalOfCell(IN(CellShifts) shifts, ParticleRange range) {
  vec3 sum = vec3(0.0f);
  for (uint member = range.begin; member < range.end; ++member) sum += offsetOf(shifts.particles, member);
  vec3 middle = vec3(tileCornerOf(shifts.particles, range.begin)) + sum / float(range.end - range.begin);
  return clamp(middle + shiftOfCell(shifts, range), vec3(shifts.domain.low),
               vec3(shifts.domain.low + shifts.domain.size) - 1e-3f);
}

struct RequestDriftedTilesArgs {
  CellShifts shifts;
  TileRequests tiles;
};

inline void requestDriftedTiles(IN(RequestDriftedTilesArgs) args, uint particle) {
  const int reach = 2;  // Of the splat, and of the nodes that read it.
  ParticleRange range = cellLedBy(args.shifts.particles, args.shifts.cellVelocities.bins, particle);
  if (range.begin == range.end) return;
  ivec3 cell = ivec3(floor(arrivalOfCell(args.shifts, range)));
  requestTiles(args.tiles, cell - reach, cell + reach);
}
KERNEL(requestDriftedTiles, RequestDriftedTilesArgs, 10)

struct SplatCellShiftsArgs {
  CellShifts shifts;
  Arrivals arrivals;
};

inline void splatCellShifts(IN(SplatCellShiftsArgs) args, uint particle) {
  ParticleRange range = cellLedBy(args.shifts.particles, args.shifts.cellVelocities.bins, particle);
  if (range.begin == range.end) return;

  float members = float(range.end - range.begin);
  vec3 shift = shiftOfCell(args.shifts, range);
  vec3 arrival = arrivalOfCell(args.shifts, range);
  ivec3 units = ivec3(floor(shift * shiftUnitsPerCell + 0.5f));

  for (uint neighbour = 0u; neighbour < 27u; ++neighbour) {
    ivec3 cell = ivec3(floor(arrival)) + cellOfBox(ivec3(3), neighbour) - 1;
    if (!isInRegion(args.arrivals.domain, cell)) continue;
    vec3 tent = max(1.5f - abs(cellCentre(cell) - arrival), 0.0f);
    int weight = 1 + int(4.0f * members * tent.x * tent.y * tent.z);
    uint first = 4u * indexInMap(args.arrivals.map, cell);
    for (int axis = 0; axis < 3; ++axis)
      atomicAdd(args.arrivals.sums.at[first + uint(axis)], uint(weight * units[axis]));
    atomicAdd(args.arrivals.sums.at[first + 3u], uint(weight));
  }
}
KERNEL(splatCellShifts, SplatCellShiftsArgs, 80)

struct ChooseDriftedBricksArgs {
  Field source;
  Field target;
  Arrivals arrivals;
  Uints marks;
};

/// A brick needs no nodes if nothing arrives in or beside it, or if all that does is from deep in the liquid.
inline void chooseDriftedBricks(IN(ChooseDriftedBricksArgs) args, uint brick) {
  ivec3 corner = placeOfBrick(args.target, brick) * cellsPerBrick - 1;
  ivec3 box = ivec3(cellsPerBrick + 2);
  bool isReached = false;
  bool isFull = isBrickInDomain(args.target, brick);
  uint cells = isFull ? volumeOf(box) : 0u;
  for (uint number = 0u; number < cells; ++number) {
    ivec3 cell = corner + cellOfBox(box, number);
    vec4 arrived = arrivalsIn(args.arrivals, cell);
    isReached = isReached || arrived.w > 0.0f;
    isFull = isFull && arrived.w > 0.0f &&
             fieldAt(args.source, cellCentre(cell) - vec3(arrived) / arrived.w) < 0.0f;
  }
  args.marks.at[brick] = isReached && !isFull ? 1u : 0u;
  args.target.isFull.at[brick] = isFull ? 1u : 0u;
}
KERNEL(chooseDriftedBricks, ChooseDriftedBricksArgs, 2000)

struct DriftNodesArgs {
  Field source;
  Field target;
  Arrivals arrivals;
  Uints bricks;
};

inline void driftNodes(IN(DriftNodesArgs) args, uint item) {
  vec3 point = vec3(nodeOfItem(args.target, args.bricks, item)) / nodesPerCell;
  vec3 base = floor(point - 0.5f);
  vec4 arrived = vec4(0.0f);
  for (int corner = 0; corner < 8; ++corner) {
    float weight = cornerWeight(corner, point - 0.5f - base);
    if (weight > 0.0f) arrived += weight * arrivalsIn(args.arrivals, ivec3(base) + cornerOfCube(corner));
  }
  args.target.nodes.at[item] =
      arrived.w > 0.0f ? fieldAt(args.source, point - vec3(arrived) / arrived.w) : plainValue;
}
KERNEL(driftNodes, DriftNodesArgs, 60)

END_KERNELS

#endif
