#pragma once

#include <array>
#include <utility>

#include "device/index_set.h"
#include "grid/row_set.h"
#include "liquid/particles/particles.h"

namespace meniscus {

class Record;
enum class Saved;

/// The particles, twice: a step reads the sorted set and writes the moved one, which `sort` turns into
/// the next sorted set.
class ParticleStore {
 public:
  ParticleStore(Device& device, uint capacity, ivec3 cells, bool withAffine);

  uint capacity() const { return order_.size(); }
  uint count() const { return count_; }
  /// Makes room at the end of the moved set, for the caller to fill, and returns its first place.
  uint append(uint particles) { return std::exchange(count_, count_ + particles); }
  Particles sorted() const { return {positions_[0], velocities_[0], ids_[0], stride_}; }
  /// Moving keeps the order, so both sets share their ids.
  Particles moved() const { return {positions_[1], velocities_[1], ids_[0], stride_}; }

  /// APIC's velocity gradients, row by row, or null. They are read once, so they are never sorted:
  /// that of sorted particle p is at `order()[p]`.
  Floats affine() const { return affine_; }
  Uints order() const { return order_; }

  Bins bins() const { return {occupied_.slots(), starts_, bricks_}; }
  Uints occupiedBricks() const { return occupied_.members(); }
  Count occupiedBrickCount(uint itemsEach = 1) const;

  void sort();
  /// After a sort, if any particle may have been removed. Waits for the device.
  void dropRemoved();
  /// The box around the bricks that hold particles. Waits for the device.
  CellRegion occupiedRegion() const;
  /// Makes `rows` those in which the sorted particles give weight to a face or a cell. `region` holds them
  /// all.
  void selectActiveRows(RowSet& rows, const CellRegion& region) const;

  void save(Record& record, Saved saved) const;
  /// Into the moved set.
  void restore(const Record& record);

 private:
  uint readOccupiedBrickCount() const;

  Device* device_;
  uint count_ = 0;
  uint sortedCount_ = 0;  ///< Before the removed ones were dropped.
  uint stride_;
  ivec3 bricks_;
  std::array<Buffer<float>, 2> positions_;
  std::array<Buffer<float>, 2> velocities_;
  std::array<Buffer<uint>, 2> ids_;
  Buffer<float> affine_;
  Buffer<uint> order_;
  IndexSet occupied_;
  Buffer<uint> starts_;
};

}  // namespace meniscus
