#pragma once

#include <array>
#include <utility>

#include "device/index_set.h"
#include "grid/row_set.h"
#include "liquid/particles/attribute_table.h"

namespace meniscus {

class Record;
enum class Saved;

/// The liquid's particles. A step reads the sorted set and writes the moved one, which `sort` turns into the
/// next sorted set by a stable counting sort on brick and cell.
class ParticleStore {
 public:
  ParticleStore(Device& device, uint capacity, ivec3 cells, bool withAffine);

  uint capacity() const { return order_.size(); }
  uint count() const { return count_; }
  /// Makes room at the end of the moved set, and returns its first place. The caller writes the positions,
  /// velocities and ids.
  uint append(uint particles);

  const AttributeTable& attributes() const { return attributes_; }
  /// Does nothing if there is one of that name.
  void declare(AttributeDeclaration attribute);
  /// Attributes that few scenes need: "share" (see `shareOf`), and "id_high", the high word of ids from 2³²
  /// on.
  void declareShares() {
    declare({.name = "share", .initial = 1.0f, .isCached = false, .isExported = false});
  }
  void declareHighIds() { declare({.name = "id_high", .initial = 0u}); }
  /// Of either set; null until declared.
  Uints highIds() const;

  /// For scenes whose sources differ in it. It is kinematic, in cells²/s.
  void declareViscosities(float usual) {
    declare({.name = "viscosity", .initial = usual, .lengthDimension = 2});
  }
  Floats viscosities() const;

  Particles sorted() const { return attributes_.view(AttributeTable::Set::current); }
  Particles moved() const { return attributes_.view(AttributeTable::Set::advected); }

  /// APIC's velocity gradients, row by row, or null. They are read once, so they are never sorted:
  /// that of sorted particle p is at `order()[p]`.
  Floats affine() const { return affine_; }
  Uints order() const { return order_; }

  Bins bins() const { return {occupied_.slots(), starts_, bricks_}; }
  Uints occupiedBricks() const { return occupied_.members(); }
  Count occupiedBrickCount(uint itemsEach = 1) const;

  void sort();
  /// After a sort, which has put those marked with `removedX` last.
  void dropRemoved(uint particles) { count_ -= particles; }
  /// The box around the bricks that hold particles. Waits for the device.
  CellRegion occupiedRegion() const;
  /// Makes `rows` those in which the sorted particles give weight to a face or a cell. `region` holds them
  /// all.
  void selectActiveRows(RowSet& rows, const CellRegion& region) const;

  void save(Record& record, Saved saved) const;
  /// Into the moved set.
  void restore(const Record& record);

 private:
  void saveShares(Record& record) const;
  void restoreShares(const Record& record);

  Device* device_;
  uint count_ = 0;
  uint sortedCount_ = 0;  ///< Before the removed ones were dropped.
  ivec3 bricks_;
  AttributeTable attributes_;
  Buffer<float> affine_;
  Buffer<uint> order_;
  IndexSet occupied_;
  Buffer<uint> starts_;
};

}  // namespace meniscus
