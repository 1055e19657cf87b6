// The CPU's anisotropic reconstruction. Three passes are the shared kernels on vectors; the fourth fills a
// brick at a time, smoothing the body one axis after another and then scattering the ellipsoids into it.
#define MENISCUS_SIMD
#define HWY_TARGET_INCLUDE "surface/anisotropic_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>

#include "device/cpu/parallel.h"
#include "surface/anisotropic_kernels.h"
#include "surface/ellipsoid_kernels.h"

BEGIN_LANE_KERNELS
namespace {

/// Room for a vector that starts at a line's last node.
constexpr int paddedLine = 16;
using BrickLines = float[brickNodeSide][brickNodeSide][paddedLine];

/// Which of the cells around a brick each of its nodes reads, along one axis.
struct Taps {
  int first[brickNodeSide];
  vec3 weights[brickNodeSide];
};

/// `valueOf` takes a cell's index.
template <class ValueOf>
HWY_INLINE void smoothOntoNodes(const LiquidView& liquid, ivec3 lowCell, const Taps (&taps)[3],
                                const ValueOf& valueOf, BrickLines& nodes) {
  constexpr int side = cellsPerBrick + 3;
  const auto combine = [](const Taps& along, int node, const auto& lineAt, float* target) {
    const int first = along.first[node];
    const vec3 weights = along.weights[node];
    for (uint x = 0; x < brickNodeSide; x += laneCount) {
      store(target + x, weights.x * load(lineAt(first) + x) + weights.y * load(lineAt(first + 1) + x) +
                            weights.z * load(lineAt(first + 2) + x));
    }
  };

  const uint corner = cellIndex(liquid.grid, lowCell + 1);
  float layers[side][brickNodeSide][paddedLine];
  for (int z = 0; z < side; ++z) {
    float lines[side][paddedLine] = {};
    for (int y = 0; y < side; ++y) {
      float cells[side];
      for (int x = 0; x < side; ++x) cells[x] = valueOf(neighbourOf(liquid.grid, corner, ivec3(x, y, z) - 1));
      for (int x = 0; x < brickNodeSide; ++x) {
        const float* three = cells + taps[0].first[x];
        lines[y][x] = dot(taps[0].weights[x], vec3(three[0], three[1], three[2]));
      }
    }
    for (int y = 0; y < brickNodeSide; ++y)
      combine(
          taps[1], y, [&](int i) { return lines[i]; }, layers[z][y]);
  }
  for (int z = 0; z < brickNodeSide; ++z) {
    for (int y = 0; y < brickNodeSide; ++y)
      combine(
          taps[2], z, [&](int i) { return layers[i][y]; }, nodes[z][y]);
  }
}

HWY_INLINE void fillWithBody(const LiquidView& body, ivec3 origin, BrickLines& density) {
  const ivec3 lowCell = origin / 2 - 1;
  Taps taps[3];
  for (int node = 0; node < brickNodeSide; ++node) {
    const vec3 point = pointOnGrid(body, origin + node);
    for (int axis = 0; axis < 3; ++axis) {
      taps[axis].first[node] = int(floor(point[axis])) - 1 - lowCell[axis];
      taps[axis].weights[node] = smoothingWeights(fract(point[axis]));
    }
  }
  const auto openIn = [&](uint cell) { return body.openShare.at[cell]; };
  const auto heldIn = [&](uint cell) { return max(openIn(cell), leastOpenShare) * body.fraction.at[cell]; };
  BrickLines space;
  smoothOntoNodes(body, lowCell, taps, openIn, space);
  smoothOntoNodes(body, lowCell, taps, heldIn, density);
  for (int z = 0; z < brickNodeSide; ++z) {
    for (int y = 0; y < brickNodeSide; ++y) {
      for (uint x = 0; x < brickNodeSide; x += laneCount) {
        store(density[z][y] + x, load(density[z][y] + x) / max(load(space[z][y] + x), FloatN(leastSpace)));
      }
    }
  }
}

/// `corner` is the brick's, in cells.
HWY_INLINE void scatterEllipsoid(const Ellipsoids& ellipsoids, uint slot, vec3 corner, BrickLines& density) {
  const vec3 centre = vectorOf(ellipsoids, centreStream, slot) - corner;
  const vec3 extent = vectorOf(ellipsoids, extentStream, slot);
  const ivec3 low = max(ivec3(ceil((centre - extent) * nodesPerCell)), 0);
  const ivec3 high = min(ivec3(floor((centre + extent) * nodesPerCell)), brickSide);
  if (any(greaterThan(low, high))) return;

  const vec3 diagonal = vectorOf(ellipsoids, diagonalStream, slot);
  const vec3 across = 2.0f * vectorOf(ellipsoids, acrossStream, slot);
  const FloatN weight = ellipsoids.streams.at[placeIn(ellipsoids, drawnWeightStream, slot)];
  for (int x = low.x; x <= high.x; x += laneCount) {
    const FloatN offsetX = (laneNumber() + float(x)) * (1 / nodesPerCell) - centre.x;
    for (int z = low.z; z <= high.z; ++z) {
      const float offsetZ = float(z) / nodesPerCell - centre.z;
      const FloatN constant =
          offsetX * (diagonal.x * offsetX + across.y * offsetZ) + diagonal.z * offsetZ * offsetZ;
      const FloatN linear = across.z * offsetX + across.x * offsetZ;
      FloatN offsetY = float(low.y) / nodesPerCell - centre.y;
      for (int y = low.y; y <= high.y; ++y, offsetY += 1 / nodesPerCell) {
        float* line = density[z][y] + x;
        store(line, load(line) + weight * kernelOfForm(constant + offsetY * (linear + diagonal.y * offsetY)));
      }
    }
  }
}

HWY_INLINE void fillBrick(const FillAnisotropicNodesArgs& args, uint slot) {
  const ivec3 origin = nodeOfItem(args.field, args.detailedBricks, slot * brickNodes);
  BrickLines body = {};
  BrickLines thin = {};
  fillWithBody(args.body, origin, body);

  if (args.isReached.at[args.detailedBricks.at[slot]] != 0) {
    const vec3 corner = vec3(origin) / nodesPerCell;
    const uint* slots = args.ellipsoids.slots.at;
    Runs runs = runsBetween(corner - ellipsoidReach, corner + (cellsPerBrick + ellipsoidReach));
    while (nextRun(args.body.bins, runs)) {
      for (uint ellipsoid = slots[runs.range.begin]; ellipsoid < slots[runs.range.end]; ++ellipsoid)
        scatterEllipsoid(args.ellipsoids, ellipsoid, corner, thin);
    }
  }

  float* target = args.field.nodes.at + std::size_t{slot} * brickNodes;
  for (int z = 0; z < brickNodeSide; ++z) {
    for (int y = 0; y < brickNodeSide; ++y) {
      float* line = body[z][y];
      for (uint x = 0; x < brickNodeSide; x += laneCount)
        store(line + x, valueOfDensity(load(line + x), load(thin[z][y] + x)));
      target = std::copy_n(line, brickNodeSide, target);
    }
  }
}

HWY_INLINE void separateRow(const SeparateBodyArgs& args, uint row) {
  for (uint cell = 0; cell < rowLength; cell += laneCount) separateBody(args, row * rowLength + cell);
}

/// As runItems, but compiled for this SIMD target.
template <class Args, void (*body)(const Args&, uint)>
HWY_FLATTEN void runRange(const void* untyped, uint begin, uint end) {
  const Args args = *static_cast<const Args*>(untyped);
  for (uint item = begin; item < end; ++item) body(args, item);
}

void shapeAll(const void* args, uint particles) {
  parallelRanges(particles, 100, args, runRange<ShapeEllipsoidsArgs, shapeEllipsoids>);
}

void separateAll(const void* args, uint cells) {
  parallelRanges(cells / rowLength, 1000, args, runRange<SeparateBodyArgs, separateRow>);
}

void weighAll(const void* args, uint ellipsoids) {
  parallelRanges(ellipsoids, 600, args, runRange<WeighEllipsoidsArgs, weighEllipsoids>);
}

void fillAll(const void* args, uint nodes) {
  parallelRanges(nodes / brickNodes, 15'000, args, runRange<FillAnisotropicNodesArgs, fillBrick>);
}

}  // namespace
END_LANE_KERNELS

#if HWY_ONCE
namespace meniscus {

HWY_EXPORT(shapeAll);
void shapeEllipsoidsSimd(const void* args, uint count) { HWY_DYNAMIC_DISPATCH(shapeAll)(args, count); }

HWY_EXPORT(separateAll);
void separateBodySimd(const void* args, uint count) { HWY_DYNAMIC_DISPATCH(separateAll)(args, count); }

HWY_EXPORT(weighAll);
void weighEllipsoidsSimd(const void* args, uint count) { HWY_DYNAMIC_DISPATCH(weighAll)(args, count); }

HWY_EXPORT(fillAll);
void fillAnisotropicNodesSimd(const void* args, uint count) { HWY_DYNAMIC_DISPATCH(fillAll)(args, count); }

}  // namespace meniscus
#endif
