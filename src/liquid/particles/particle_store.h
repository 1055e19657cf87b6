#pragma once

#include <array>
#include <utility>

#include "grid/row_set.h"
#include "liquid/particles/attribute_kernels.h"
#include "liquid/particles/attribute_table.h"
#include "liquid/particles/cell_lists.h"
#include "liquid/particles/flow_fields.h"
#include "liquid/particles/ghost_particles.h"
#include "liquid/particles/migration.h"
#include "liquid/particles/source_attributes.h"

namespace meniscus {

class Record;
enum class Saved;
struct Arrivals;
struct LastOrder;
struct Newcomer;
struct TileBins;

struct TopSpeeds {
  double ofAll = 0;
  double ofCarried = 0;  ///< Without the drops in free flight.
  double ofGuided = 0;   ///< Of the carried ones beside a solid.
};

/// A tile that holds particles.
struct WetTile {
  ivec3 tile;
  uint octants = 0;    ///< A bit for each that holds some.
  uint particles = 0;  ///< Roughly, for the balance of ranks.
};

/// The liquid's particles. A step reads the sorted set and writes the moved one, which `sort` turns into the
/// next sorted set by a stable counting sort on tile and cell. A rank has those in its own tiles.
class ParticleStore {
 public:
  /// `tiles` must outlive this. See AttributeTable::Settings.
  ParticleStore(Device& device, Tiles& tiles, uint capacity, bool withAffine,
                bool keepsOldVelocities = false);

  /// It follows the count, up and down.
  uint capacity() const { return attributes_.capacity(); }
  void reserve(uint capacity);
  uint count() const { return count_; }
  /// Of all ranks, between steps.
  std::uint64_t total() const { return device_->isSplit() ? total_ : count_; }
  std::size_t bytesPerParticle() const {
    return attributes_.bytesPerParticle() + sizeof(uint) * (1 + affine_.size() / attributes_.stride());
  }
  /// Makes room at the end of the moved set, and returns its first place. The caller writes the positions,
  /// velocities and ids.
  uint append(uint particles);
  /// Makes these the only tiles, in order. That saves time and memory before many particles are sorted into
  /// them.
  void expect(std::vector<ivec3> tiles) { tiles_->assign(std::move(tiles)); }

  const Tiles& tiles() const { return *tiles_; }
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
  /// The rest of SourceAttributes, with the values of particles that no fill or emitter has made.
  void declareDye();
  void declareBirths(float usual) {
    declare({.name = "birth", .initial = usual, .isExported = false, .merging = Merging::mean});
  }
  void declareSources(uint usual) {
    declare({.name = "source", .initial = usual, .isExported = false, .merging = Merging::first});
  }
  SourceStreams sourceStreams() const;

  Particles sorted() const { return view(AttributeTable::Set::current); }
  Particles moved() const { return view(AttributeTable::Set::advected); }

  /// APIC's velocity gradients, or null; see `gradientOf`. They are read once, so they are never sorted:
  /// that of sorted particle p is at `order()[p]`.
  Floats affine() const { return {reinterpret_cast<float*>(affine_.from(0).at)}; }
  Uints order() const { return order_; }

  Bins bins() const { return {tiles_->grid(), firstBins_, starts_}; }
  /// As of the last `receiveCensus`, in order.
  const std::vector<WetTile>& wetTiles() const { return wetTiles_; }
  /// Those of all ranks.
  const std::vector<WetTile>& allWetTiles() const { return device_->isSplit() ? allWetTiles_ : wetTiles_; }
  /// Those of `wetTiles`, and then of the ghosts' tiles.
  Uints wetSlots() const { return wetSlots_; }
  Count wetTileCount(uint itemsEach = 1) const;
  Count wetAndGhostTileCount(uint itemsEach = 1) const;
  const TopSpeeds& topSpeeds() const { return topSpeeds_; }
  void setTopSpeeds(const TopSpeeds& speeds) { topSpeeds_ = speeds; }

  /// Between steps: makes the moved set a copy of the sorted one, for changes that another `sort` ends.
  void reopen();
  /// Before `reopen` or `restore`.
  void keepOldVelocities(bool keeps) { attributes_.keepOldVelocities(keeps); }
  void setDeclarations(const std::vector<AttributeDeclaration>& all) {
    attributes_.setDeclarations(all, count_);
  }
  /// Of those that carry one.
  void replaceViscosity(float from, float to);

  // A sort is `locate`, `receiveCensus`, the making of any tiles that are missing, and `sort`.

  /// If it `sortsAhead`: the pass of `locate` for the present particles, for a kernel that moves them to run.
  /// None of those may then be changed before the sort.
  LocateAndLinkArgs locateEarly(const FlowFields& flow);
  /// Finds the tiles that the moved particles are in.
  void locate(const FlowFields& flow);
  /// Gathers the moved particles' streams by `order`, in the tiles that `wetTileCount` counts.
  using Gather = std::function<void(const Permutation&)>;
  /// Waits for the device. A GPU that is alone has the rest of the sort to do meanwhile, with `gather`.
  void receiveCensus(const Gather& gather);
  /// Such a GPU has only to do that again, if particles have come to new tiles.
  void sort(const Gather& gather);
  /// Whether `gather` is called.
  bool sortsAhead() const { return lists_.has_value(); }
  /// After a sort, which has put those marked with `removedX` last. Only a CPU that is alone has not counted
  /// them.
  void dropRemoved(uint particles) { count_ -= device_->isSplit() || lists_ ? 0 : particles; }
  /// After a sort, in place of the last ones: other ranks' particles in reach.
  void fetchGhosts(Reach reach);
  /// For a rank, as of the last sort.
  const std::vector<TileLoad>& countsByTile() const { return lastCounts_; }
  const GhostParticles& ghosts() const { return ghosts_; }
  /// The box around the tiles that hold particles.
  CellRegion occupiedRegion() const;

  /// Makes `rows` those in which the sorted particles give weight to a face or a cell.
  void selectActiveRows(RowSet& rows) const;

  void save(Record& record, Saved saved) const;
  /// Into the moved set.
  void restore(const Record& record);

 private:
  Particles view(AttributeTable::Set set) const;
  LocateParticlesArgs locating();
  void takeCensus();
  TileBins tileBins();
  void assignBins();
  void gatherCensus();
  LastOrder lastOrder() const;
  void setLastOrder(std::vector<uint> starts, const std::vector<uint>& numbers);
  std::vector<PlacedWords> migratingArrays() const;
  Arrivals migrate();
  void orderArrivals(const Arrivals& arrivals);
  void takeStock();
  void savePositions(Record& record) const;
  void restorePositions(const Record& record);
  void restoreShares(const Record& record);

  Device* device_;
  Tiles* tiles_;
  uint count_ = 0;
  uint sortedCount_ = 0;  ///< Before the removed ones were dropped.

  AttributeTable attributes_;
  Buffer<uint> affine_;
  Buffer<uint> order_;
  Buffer<uint> census_;
  FlowFields flow_{};  ///< These three are from `locate` to `receiveCensus`.
  Readback<uint> takenCensus_;
  Readback<Newcomer> firstNewcomers_;
  Buffer<Newcomer> newcomers_;
  uint newcomerCount_ = 0;
  std::vector<WetTile> wetTiles_;
  TopSpeeds topSpeeds_;
  Buffer<uint> binCounts_;  ///< These four are the TileBins.
  TileArray wetSlots_;
  TileArray firstBins_;
  Buffer<uint> starts_;

  // For a GPU that is alone.
  std::optional<CellLists> lists_;
  Permutation permutation_{};
  std::optional<uint> located_;  ///< By `locateEarly`.
  uint listedCount_ = 0;         ///< Without the newcomers.

  // For a rank.
  std::uint64_t total_ = 0;
  std::vector<WetTile> allWetTiles_;
  std::vector<TileLoad> lastCounts_;
  Buffer<uint> lastOrder_;
  uint lastTileCount_ = 0;
  Migration migration_;
  GhostParticles ghosts_;
};

}  // namespace meniscus
