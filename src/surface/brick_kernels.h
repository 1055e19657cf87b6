// Which of the field's bricks need nodes.
#ifndef MENISCUS_SURFACE_BRICK_KERNELS_H
#define MENISCUS_SURFACE_BRICK_KERNELS_H

#include "surface/liquid_view.h"

BEGIN_KERNELS

struct ClassifyBricksArgs {
  LiquidView liquid;
  Field field;
  Uints isReached;  ///< By brick: 1 if an ellipsoid reaches one of its nodes.
  Uints marks;
  int margin;  ///< Further cells to look at, above and below.
};

inline void classifyBricks(IN(ClassifyBricksArgs) args, uint brick) {
  ivec3 corner = placeOfBrick(args.field, brick) * cellsPerBrick;
  uint own = cellIndex(args.liquid.grid, corner);
  ivec3 first = ivec3(-1, -1 - args.margin, -1);
  ivec3 last = min(args.liquid.high - corner, cellsPerBrick + args.margin * axisStep(1));

  bool isNearParticles = false;
  for (int way = 0; way < 8 && isBrickInDomain(args.field, brick); ++way) {
    uint cell = neighbourOf(args.liquid.grid, own, cornerOfCube(way) * (cellsPerBrick + 3) - 2);
    isNearParticles = isNearParticles || binOf(args.liquid.bins, cell) >= tileCells;
  }

  float least = 1.0f;
  float most = 0.0f;
  for (int z = first.z; z <= last.z && isNearParticles; ++z) {
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        uint cell = neighbourOf(args.liquid.grid, own, ivec3(x, y, z));
        float fraction = args.liquid.fraction.at[cell];
        most = max(most, fraction);
        if (args.liquid.openShare.at[cell] > 0.1f) least = min(least, fraction);
      }
    }
  }
  bool isFull = most > 0.0f && least > 0.8f;
  args.field.isFull.at[brick] = isFull ? 1u : 0u;
  args.marks.at[brick] = (most > 0.02f || args.isReached.at[brick] != 0u) && !isFull ? 1u : 0u;
}
KERNEL(classifyBricks, ClassifyBricksArgs, 100)

END_KERNELS

#endif
