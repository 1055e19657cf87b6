// Which cells of a tile lie near another rank's, by the partition alone.
#pragma once

#include <map>
#include <unordered_map>

#include "grid/bisection.h"

namespace meniscus {

/// Some of a tile's columns of cells along y: bit x + 8 z.
using ColumnMask = std::uint64_t;

/// How many cells a rank reads beyond its own, toward lower x and z and toward higher.
struct Reach {
  constexpr Reach(int both) : below(both), above(both) {}
  constexpr Reach(int lower, int higher) : below(lower), above(higher) {}
  auto operator<=>(const Reach&) const = default;

  int below;
  int above;
};

class Borders {
 public:
  struct Near {
    uint rank;
    ColumnMask columns;
  };
  struct OfTile {
    uint owner;
    std::vector<Near> others;  ///< The ranks that reach some of it.

    ColumnMask nearTo(uint rank) const;
  };

  explicit Borders(Bisection bisection) : bisection_(std::move(bisection)) {}

  const Bisection& bisection() const { return bisection_; }
  const OfTile& of(ivec3 tile, Reach reach);

 private:
  Bisection bisection_;
  std::map<Reach, std::unordered_map<std::uint64_t, OfTile>> known_;  ///< And by x and z.
};

}  // namespace meniscus
