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
};

inline void classifyBricks(IN(ClassifyBricksArgs) args, uint brick) {
  ivec3 first = cellOfBox(args.field.bricks, brick) * cellsPerBrick - 1;
  ivec3 last = min(first + cellsPerBrick + 1, args.liquid.cells);
  bool isNearParticles = false;
  for (int corner = 0; corner < 8; ++corner) {
    ivec3 cell =
        clamp(first - 1 + cornerOfCube(corner) * (cellsPerBrick + 3), ivec3(0), args.liquid.cells - 1);
    uint occupied = brickOf(args.liquid.bins.bricks, cell);
    isNearParticles = isNearParticles || args.liquid.bins.brickSlots.at[occupied + 1u] !=
                                             args.liquid.bins.brickSlots.at[occupied];
  }

  float least = 1.0f;
  float most = 0.0f;
  for (int z = first.z; z <= last.z && isNearParticles; ++z) {
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        uint cell = cellIndex(args.liquid.grid, ivec3(x, y, z));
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
