// Connected-component labelling of the space that is shut off from the atmosphere.
#pragma once

#include "grid/row_set.h"
#include "liquid/air/shared_components.h"
#include "liquid/boundary/cut_fields.h"

namespace meniscus {

struct LabellingPasses;

/// How the atmosphere gets in, besides from wherever there are no tiles.
struct Enclosure {
  uint lids = 0;  ///< Walls at which air is the atmosphere; a bit for each Side. The top must be one.
  Shapes drains{};
};

class Labelling {
 public:
  enum class Of { air, airAndLiquid };

  /// The rows also carry `extraFields` fields for the caller.
  Labelling(Device& device, const Tiles& tiles, Of what, uint extraFields);

  /// Finds the rows that have a sheltered cell. What it returns is for a chain if `suitsOneGroup`; otherwise
  /// for `label`, or for its three parts.
  LabellingPasses prepare(const CutFields& cut, Floats fraction, const Enclosure& enclosure);
  /// Returns false if it knows, without a wait, that there is no component; `components` must then not be
  /// read.
  bool label(const LabellingPasses& passes);
  void connect(const LabellingPasses& passes);
  /// After the caller has united any further cells.
  void connectRanks(const LabellingPasses& passes);
  /// Leaves out cells that have become liquid since then.
  bool number(const LabellingPasses& passes);

  /// Costs no dispatch beside another transfer. The next step's `suitsOneGroup` goes by it.
  void readBackSize();
  bool suitsOneGroup() const;

  /// One more than the highest of `nameOf`, for a rank.
  uint nameCount() const { return shared_->nameCount(); }
  Components components() const;
  /// At least as many items as there are chunks.
  Count chunkCount() const { return hasRuns_ ? runCount_ : rows_.rowCount(); }
  Count numberCount() const { return {numberCount_, 1, componentsPerTile * rows_.tiles().capacity()}; }
  void sumTallies(uint terms) const;
  /// Into term 0.
  void sumField(Floats field) const;

  /// They hold every component.
  RowSet& rows() { return rows_; }
  const RowSet& rows() const { return rows_; }
  Floats extraField(uint number) const;

 private:
  void findRuns(uint numbers);

  Device* device_;
  Of what_;
  bool hasRuns_;
  uint runCount_ = 0;

  RowSet rows_;
  TileArray parents_;
  TileArray skyline_;
  TileArray keys_;
  TileArray order_;
  TileArray starts_;
  Buffer<uint> numberCount_;
  TileArray tallies_;  ///< Of chunks of one size, or else of runs.
  Buffer<float> talliesOfRuns_;
  TileArray sums_;
  TileArray sortScratch_;  ///< On a GPU.
  std::optional<Readback<uint>> lastRowCount_;
  std::optional<SharedComponents> shared_;
  Buffer<uint> tileCount_;  ///< By which a rank limits its components.
};

}  // namespace meniscus
