// Copies of other ranks' cells, in ghost tiles around a rank's own. Kernels run on its own rows alone, so a
// field is shared between a kernel that writes it and one that reads its neighbours. Alone, nothing here does
// anything.
//
// On the multigrid's coarser grids a rank owns the cells that lie over its finest tiles. Once a cell is as
// large as such a tile, every rank has the whole grid.
#pragma once

#include "grid/borders.h"
#include "grid/exchange.h"

namespace meniscus {

class Tiles;

class Halo {
 public:
  static constexpr uint firstWholeLevel = 3;

  struct Routes {
    Route sends;
    Route receives;
  };

  /// `level` counts from the `finest` grid to that of `tiles`.
  Halo(Device& device, const Tiles* finest, const Tiles* tiles, uint level);

  /// After the tiles or their owners have changed.
  void forgetRoutes();

  /// Gives the ghost cells in reach their owners' values.
  void share(Floats field, uint components, Reach reach);
  void share(Uints field, uint components, Reach reach);
  /// The same for a reach of 1, in two halves with other work between them.
  void beginSharing(Floats field);
  void finishSharing(Floats field);
  /// The reverse, for what kernels have scattered there, which is then zero. See exchange_kernels.h.
  void collect(Uints field, uint components, Reach reach, uint operation);
  void clearGhosts(Uints field, uint components);

  /// These three are for words by slot, in the ring of tiles beside the rank's own.
  void shareByTile(Uints words, uint wordsPerTile);
  void clearByTile(Uints words, uint wordsPerTile);
  void collectFlags(Uints flags, uint flagsPerTile);
  /// For items of `length` words, of which `placesIn(slot)` lists those of a tile of that ring.
  void shareItems(Uints words, uint length, const std::function<std::vector<uint>(uint slot)>& placesIn);

  /// On the first whole level: gives every rank the cells of the others.
  void gather(Floats field, uint components);
  /// On that level: one for each finest tile.
  const std::vector<uint>& cellsOfTiles();

  /// Their places are the lowest cells of columns, each as high as a finest tile; or rows, with `isRow`.
  const Routes& cellsWithin(Reach reach);
  Exchange& exchange() { return exchange_; }

 private:
  struct KeptRoutes : Routes {
    bool isCurrent = false;
  };

  PlacedWords columnsOf(Uints field, uint components) const;
  uint firstCellOf(ivec3 finestTile) const;
  /// `add(tile, columns, places)` appends those of a finest tile.
  template <class Add>
  void findRoutes(Routes& routes, Reach reach, const Add& add);
  const Routes& ring();

  Device* device_;
  const Tiles* finest_;
  const Tiles* tiles_;
  uint level_;
  bool isIdle_;
  Exchange exchange_;
  std::map<Reach, KeptRoutes> byReach_;
  KeptRoutes ring_;
  Routes items_;
  std::optional<std::vector<uint>> cellsOfTiles_;
};

}  // namespace meniscus
