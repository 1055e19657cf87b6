// Components that span ranks. Each rank labels its own cells and the ghosts beside them; then the roots that
// meet at a border are united, alike on every rank.
#pragma once

#include "grid/row_set.h"
#include "liquid/air/components.h"

namespace meniscus {

struct Forest;

class SharedComponents {
 public:
  /// `rows` must outlive this.
  SharedComponents(Device& device, const RowSet& rows) : device_(&device), rows_(&rows) {}

  // The steps of a labelling, in their order.

  /// Before cells are united.
  void plantGhosts(const Forest& forest);
  /// After that. The rank then has one root for each component, and 0 for any that is open elsewhere.
  void unite(const Forest& forest);
  /// From the roots' flags, once they are scanned.
  void findNumbers(Uints rootsBefore, uint numberCount);
  /// Once the cells are in order.
  void name(const Components& set);

  Uints ofAllRanks() const { return ofAllRanks_; }
  /// One more than the highest name.
  uint nameCount() const { return nameCount_; }
  /// Replaces the rank's own sums over the shared components.
  void sumTallies(const Components& set, uint terms) const;

 private:
  /// Of one rank's cells.
  struct Part {
    uint root;
    uint group;  ///< The component, among the shared ones.
    uint number = 0;
  };
  struct Run {
    uint group;
    ivec3 tile;
    uint rank;
    uint firstTally;
  };

  std::vector<uvec4> findMeetings(const Forest& forest) const;
  void listRuns(const Components& set, const std::vector<uint>& starts);

  Device* device_;
  const RowSet* rows_;
  uint ownNodes_ = 0;
  uint groupCount_ = 0;
  uint numberCount_ = 0;
  uint nameCount_ = 0;
  std::vector<Part> parts_;
  std::vector<Run> runs_;  ///< Of all ranks, by group and in the order of the tiles.
  Buffer<uint> ofAllRanks_;
};

}  // namespace meniscus
