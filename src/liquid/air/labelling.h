// Connected-component labelling of the space that is shut off from the atmosphere.
#pragma once

#include "geometry/shape_set.h"
#include "grid/row_set.h"
#include "liquid/air/components.h"
#include "liquid/boundary/cut_fields.h"

namespace meniscus {

struct Passage;

/// Where to look, and how the atmosphere gets in. It lies all around the region, but for the domain's walls.
struct Enclosure {
  CellRegion region{};
  uint lids = 0;  ///< Walls at which air is the atmosphere; a bit for each Side. The top must be one.
  Shapes drains{};
};

/// The liquid's bounds, with those of the solids that may enclose air together with it.
CellRegion regionOfEnclosures(const CellRegion& liquid, const ShapeSet& solids, vec3 extent);

class Labelling {
 public:
  enum class Of { air, airAndLiquid };

  /// The rows also carry `extraFields` fields for the caller.
  Labelling(Device& device, const Grid& grid, Of what, uint extraFields);

  void connect(const CutFields& cut, Floats fraction, const Enclosure& enclosure);
  /// After `connect`; read it with `rootOf`.
  Uints parents() const;
  /// Leaves out cells that have become liquid since `connect`. Returns false if it knows, without a wait,
  /// that there is no component; `components` must then not be read.
  bool number(const CutFields& cut, Floats fraction);

  /// Where reading a result costs no wait.
  bool isOnCpu() const { return isOnCpu_; }
  Components components() const;
  /// At least as many items as there are chunks.
  Count chunkCount() const { return rows_.rowCount(); }
  Count numberCount() const { return {numberCount_, 1, mostNumbers_}; }
  void sumTallies(uint terms) const;
  /// Into term 0.
  void sumField(Floats field) const;

  /// They hold every component.
  RowSet& rows() { return rows_; }
  const RowSet& rows() const { return rows_; }
  Floats extraField(uint number) const;

 private:
  Passage passage(const CutFields& cut, Floats fraction) const;

  Device* device_;
  Of what_;
  bool isOnCpu_;
  uint mostNumbers_;
  CellRegion region_{};
  RowSet rows_;
  Buffer<float> skyline_;
  Buffer<uint> keys_;
  Buffer<uint> order_;
  Buffer<uint> starts_;
  Buffer<uint> numberCount_;
  Buffer<float> tallies_;
  Buffer<float> sums_;
};

}  // namespace meniscus
