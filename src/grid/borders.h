// Which cells of a tile lie near another rank's, by the partition alone.
#pragma once

#include <map>
#include <unordered_map>

#include "grid/bisection.h"

namespace meniscus {

/// Some of a tile's columns of cells along y: bit x + 8 z.
using ColumnMask = std::uint64_t;

class Borders {
 public:
  struct Near {
    uint rank;
    ColumnMask columns;
  };
  struct OfTile {
    uint owner;
    std::vector<Near> others;  ///< The ranks that own a cell within the depth, along both x and z.

    ColumnMask nearTo(uint rank) const;
  };

  explicit Borders(Bisection bisection) : bisection_(std::move(bisection)) {}

  const Bisection& bisection() const { return bisection_; }
  /// `depth` is in cells.
  const OfTile& of(ivec3 tile, int depth);

 private:
  Bisection bisection_;
  std::map<int, std::unordered_map<std::uint64_t, OfTile>> known_;  ///< By depth, and by x and z.
};

}  // namespace meniscus
