// Choosing a Partition, on the host.
#pragma once

#include <cstdint>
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
  explicit Bisection(uint ranks = 1) : cuts_(ranks, ivec3(2, 0, 0)) {}
  explicit Bisection(std::vector<ivec3> cuts) : cuts_(std::move(cuts)) {}
  bool operator==(const Bisection&) const = default;

  /// With equal loads. A cut keeps its axis unless the other is much the longer, so that little moves.
  Bisection balanced(std::span<const TileLoad> loads) const;
  /// The largest load of a rank, over the mean.
  double imbalance(std::span<const TileLoad> loads) const;

  const std::vector<ivec3>& cuts() const { return cuts_; }
  uint ownerOf(ivec3 tile) const {
    return ownerOfTile({{const_cast<ivec3*>(cuts_.data())}, uint(cuts_.size()), 0}, tile);
  }

 private:
  struct Column {
    ivec3 tile;
    std::uint64_t load;
  };

  void cut(std::span<Column> columns, uint first, uint end);

  std::vector<ivec3> cuts_;
};

}  // namespace meniscus
