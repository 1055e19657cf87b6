// Choosing a Partition, on the host.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "grid/partition.h"

namespace meniscus {

struct TileLoad {
  ivec3 tile;
  uint load;
};

/// In a Record that holds one rank's share: the cuts by which that was chosen.
constexpr const char* cutsName = "ranks.cut";

class Bisection {
 public:
  explicit Bisection(uint ranks = 1) : cuts_(ranks, unchosen) {}
  explicit Bisection(std::vector<ivec3> cuts) : cuts_(std::move(cuts)) {}
  bool operator==(const Bisection&) const = default;

  /// With equal loads. A cut keeps its axis unless the other is much the longer, since turning it moves half
  /// of what it parts.
  Bisection balanced(std::span<const TileLoad> loads) const;
  /// The largest load of a rank, over the mean.
  double imbalance(std::span<const TileLoad> loads) const;

  const std::vector<ivec3>& cuts() const { return cuts_; }
  uint ownerOf(ivec3 tile) const {
    return ownerOfTile({{const_cast<ivec3*>(cuts_.data())}, uint(cuts_.size()), 0}, tile);
  }

 private:
  static constexpr ivec3 unchosen{0, 0, std::numeric_limits<int>::min()};

  struct Column {
    ivec3 tile;
    std::uint64_t load;
  };

  void cut(std::span<Column> columns, uint first, uint end);

  std::vector<ivec3> cuts_;
};

}  // namespace meniscus
