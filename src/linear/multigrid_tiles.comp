// The bodies of the kernels for large levels in multigrid_group_kernels.h.

/// A window holds a tile and this many cells around it. The outer one comes first in `windows`.
const int outerHalo = 2;
const int innerHalo = 1;
const uint outerCells = 12u * 12u * 12u;
const uint innerCells = 10u * 10u * 10u;
shared float windows[outerCells + innerCells];

ivec3 windowSize(int halo) { return ivec3(tileSide + 2 * halo); }
ivec3 offsetInWindow(int halo, uint number) { return cellOfBox(windowSize(halo), number) - halo; }

uint placeInWindow(int halo, ivec3 offset) {
  return (halo == innerHalo ? outerCells : 0u) + numberInBox(windowSize(halo), offset + halo);
}

/// b − A x, for the x in a window. `offset` is the cell's from the tile's first.
float residualInWindow(Equation equation, uint cell, int halo, ivec3 offset) {
  Laplacian matrix = equation.matrix;
  float residual =
      equation.rightSide.at[cell] - matrix.diagonal.at[cell] * windows[placeInWindow(halo, offset)];
  float couplings[6] = {1.0f, 1.0f, 1.0f, 1.0f, 1.0f, 1.0f};
  if (!isInBulk(matrix, cell)) {
    UNROLL for (int face = 0; face < 6; ++face) couplings[face] =
        loadSide(matrix.grid, matrix.couplings, face / 2, cell, face % 2);
  }
  UNROLL for (int face = 0; face < 6; ++face) {
    residual += couplings[face] * windows[placeInWindow(halo, offset + acrossFace(face / 2, face % 2))];
  }
  return residual;
}

/// A row's mark is less to read than its diagonal, and about half of a tile's rows are dry.
bool isInMatrix(TiledLevel level, uint cell) {
  return level.marks.at[rowOf(cell)] != 0u && level.equation.matrix.diagonal.at[cell] > 0.0f;
}

float sweepInWindow(TiledLevel level, uint cell, int halo, ivec3 offset, float weight) {
  if (!isInMatrix(level, cell)) return 0.0f;
  Equation equation = level.equation;
  return windows[placeInWindow(halo, offset)] +
         weight * overDiagonal(equation.matrix, cell, residualInWindow(equation, cell, halo, offset));
}

void sweepInwards(TiledLevel level, uint first) {
  barrier();
  FOR_THREADS(number, 0u, innerCells) {
    ivec3 offset = offsetInWindow(innerHalo, number);
    windows[outerCells + number] = sweepInWindow(
        level, neighbourOf(level.equation.matrix.grid, first, offset), outerHalo, offset, boldSweep);
  }
  barrier();
}

void descendTiles(DescendTilesArgs args, uint tile) {
  uvec2 items = itemsOfTile(args.rows, tile);
  if (items.x == items.y) return;
  Equation fine = args.fine.equation;
  uint first = args.rows.slots.at[tile] * tileCells;
  FOR_THREADS(number, 0u, outerCells) {
    uint cell = neighbourOf(fine.matrix.grid, first, offsetInWindow(outerHalo, number));
    windows[number] = isInMatrix(args.fine, cell)
                          ? gentleSweep * overDiagonal(fine.matrix, cell, fine.rightSide.at[cell])
                          : 0.0f;
  }
  sweepInwards(args.fine, first);

  FOR_THREADS(cell, first, first + tileCells) {
    ivec3 offset = placeInTile(cell);
    float residual = 0.0f;
    if (isInMatrix(args.fine, cell)) {
      fine.scratch.at[cell] = windows[placeInWindow(innerHalo, offset)];
      residual = residualInWindow(fine, cell, innerHalo, offset);
    }
    windows[cell - first] = residual;
  }
  barrier();

  FOR_THREADS(parent, 0u, tileCells / 8u) {
    ivec3 low = 2 * cellOfBox(ivec3(tileSide / 2), parent);
    float sum = 0.0f;
    UNROLL for (int child = 0; child < 8; ++child) sum +=
        windows[numberInBox(ivec3(tileSide), low + cornerOfCube(child))];
    storeRightSide(args.coarse, parentOf(fine.matrix.grid, first + numberInBox(ivec3(tileSide), low)), sum);
  }
  barrier();
}

void ascendTiles(AscendTilesArgs args, uint tile) {
  uvec2 items = itemsOfTile(args.product.rows, tile);
  Equation fine = args.fine.equation;
  float product = 0.0f;
  if (items.x < items.y) {
    uint first = args.product.rows.slots.at[tile] * tileCells;
    FOR_THREADS(number, 0u, outerCells) {
      uint cell = neighbourOf(fine.matrix.grid, first, offsetInWindow(outerHalo, number));
      windows[number] = isInMatrix(args.fine, cell)
                            ? fine.scratch.at[cell] + loadParent(fine.matrix.grid, args.coarse.solution, cell)
                            : 0.0f;
    }
    sweepInwards(args.fine, first);

    FOR_THREADS(item, items.x, items.y) {
      uint cell = cellOfItem(fine.matrix.rows, item);
      float solution = sweepInWindow(args.fine, cell, innerHalo, placeInTile(cell), gentleSweep);
      fine.solution.at[cell] = solution;
      product += fine.rightSide.at[cell] * solution;
    }
  }
  if (args.hasProduct != 0u) addToSum(args.product, tile, product);
}
