// What the liquid carries from one step to the next. Everything else is rebuilt from it by `sortAndP2g`.
#include "liquid/saved_state.h"

#include <bit>
#include <numeric>

#include "grid/tile_selection.h"
#include "liquid/sources/sources.h"

namespace meniscus {
namespace {

constexpr const char* filledVolumeName = "liquid.filled_volume";
constexpr const char* emittedVolumeName = "liquid.emitted_volume";
constexpr const char* topSpeedsName = "liquid.top_speeds";
constexpr const char* gradientsName = "liquid.gradient";
constexpr const char* volumesName = "liquid.volume";
constexpr const char* tileCountsName = "liquid.tile.count";
/// Format 1 has volumes by id, up to the last that is not whole.
constexpr const char* sharesName = "liquid.share_by_id";

Floats streamOf(Floats streams, uint stride, int stream) {
  return {streams.at + std::size_t{stride} * stream};
}

std::string valueName(const std::string& name, int components, int component) {
  return components == 1 ? name + ".value" : componentName(name + ".value", component);
}

}  // namespace

void saveField(Device& device, const RowSet& rows, Floats field, int components, const std::string& name,
               Record& record) {
  const Grid grid = rows.tiles().hostGrid();
  const std::vector<float> values = device.download(field, std::size_t{grid.fieldSize} * components);
  std::vector<uint> cells;
  for (const ivec3 tile : rows.tiles().own()) {
    const uint slot = rows.tiles().table().slotOf(tile);
    for (uint cell = slot * tileCells; cell < (slot + 1) * tileCells; ++cell) {
      uint bits = 0;
      for (int axis = 0; axis < components; ++axis)
        bits |= std::bit_cast<uint>(values[faceIndex(grid, axis, cell)]);
      if (bits != 0) cells.push_back(cell);
    }
  }
  record.putVectors(name + ".cell", cells, [&](uint cell) { return cellAt(grid, cell); });
  for (int axis = 0; axis < components; ++axis) {
    std::vector<float> column(cells.size());
    std::ranges::transform(cells, column.begin(),
                           [&](uint cell) { return values[faceIndex(grid, axis, cell)]; });
    record.put(valueName(name, components, axis), std::move(column));
  }
}

void restoreField(Device& device, RowSet& rows, Floats field, int components, const std::string& name,
                  const Record& record) {
  const Grid grid = rows.tiles().hostGrid();
  std::vector<float> values(std::size_t{grid.fieldSize} * components);
  std::vector<uint> marks(grid.fieldSize / rowLength);
  for (int axis = 0; axis < components && record.has(valueName(name, components, axis)); ++axis) {
    const std::vector<float>& column = record.get<float>(valueName(name, components, axis));
    const std::vector<ivec3> cells = record.vectors<ivec3>(name + ".cell", column.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!isStored(cellIndex(grid, cells[i]))) continue;
      values[faceIndex(grid, axis, cellIndex(grid, cells[i]))] = column[i];
      marks[rowOf(cellIndex(grid, cells[i]))] = 1;
    }
  }
  rows.commit();  // With no new marks, this empties it.
  device.upload(rows.marks(), marks);
  rows.commit();
  device.upload(field, values);
}

void ParticleStore::savePositions(Record& record) const {
  const std::vector<uint> cells = device_->download(sorted().cell, count_);
  std::vector<uint> counts;
  for (uint particle = 0; particle < count_; ++particle) {
    if (particle == 0 || cells[particle] / tileCells != cells[particle - 1] / tileCells) counts.push_back(0);
    ++counts.back();
  }
  record.put(tileCountsName, std::move(counts));
  record.putVectors("liquid.tile.corner", wetTiles_,
                    [](const WetTile& wet) { return cornerOfTile(wet.tile); });
  for (int axis = 0; axis < 3; ++axis)
    record.put(componentName("liquid.offset", axis),
               device_->download(streamOf(sorted().offset, attributes_.stride(), axis), count_));
}

void ParticleStore::restorePositions(const Record& record) {
  const bool isTiled = record.has(tileCountsName);  // Format 1 has whole positions.
  for (int axis = 0; axis < 3; ++axis) {
    device_->upload(
        streamOf(moved().offset, attributes_.stride(), axis),
        record.get<float>(componentName(isTiled ? "liquid.offset" : "liquid.position", axis), count_));
  }
  if (!isTiled) return;

  const std::vector<uint>& counts = record.get<uint>(tileCountsName);
  if (std::reduce(counts.begin(), counts.end(), std::uint64_t{0}) != count_)
    throw InputError(fmt::format("the saved \"{}\" does not add up to {} particles", tileCountsName, count_));
  const std::vector<ivec3> corners = record.vectors<ivec3>("liquid.tile.corner", counts.size());
  TileSelection tiles(tiles_->table());
  for (const ivec3 tile : tiles_->table().tiles()) tiles.add(tile);  // Those that stay need not be cut again.
  for (const ivec3 corner : corners) tiles.add(tileOf(corner));
  if (device_->isSplit()) {
    tiles_->assign({}, tiles.list(), tiles_->bisection());
  } else {
    expect(tiles.list());
  }

  std::vector<uint> cells;
  for (std::size_t i = 0; i < counts.size(); ++i)
    cells.insert(cells.end(), counts[i], indexInMap(tiles_->table().hostView(), corners[i]));
  device_->upload(moved().cell, cells);
}

void ParticleStore::restoreShares(const Record& record) {
  std::vector<float> shares =
      record.has(volumesName) ? record.get<float>(volumesName, count_) : std::vector<float>(count_, 1);
  if (record.has(sharesName)) {
    const std::vector<float>& byId = record.get<float>(sharesName);
    const std::vector<uint>& ids = record.get<uint>("liquid.id");
    const std::vector<uint> high = device_->download(highIds(), highIds().at != nullptr ? count_ : 0);
    for (uint particle = 0; particle < count_; ++particle) {
      if (ids[particle] < byId.size() && (high.empty() || high[particle] == 0))
        shares[particle] = byId[ids[particle]];
    }
  }
  if (!device_->ranks().any(std::ranges::any_of(shares, [](float share) { return share != 1; }))) return;
  declareShares();
  device_->upload(moved().share, shares);
}

void ParticleStore::save(Record& record, Saved saved) const {
  attributes_.save(record, "liquid", count_);
  savePositions(record);
  record.put(volumesName, sorted().hasShares != 0 ? device_->download(sorted().share, count_)
                                                  : std::vector<float>(count_, 1));
  if (saved == Saved::frame || affine_.size() == 0) return;
  const std::vector<uint> places = device_->download(order(), count_);
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3s rows{reinterpret_cast<vec3*>(affine().at + placeOfGradient(attributes_.stride(), 0, axis))};
    const std::vector<vec3> unsorted = device_->download(rows, sortedCount_);
    record.putVectors(componentName(gradientsName, axis), places,
                      [&](uint place) { return unsorted[place]; });
  }
}

void ParticleStore::restore(const Record& record) {
  located_.reset();
  count_ = 0;
  if (const std::size_t count = record.get<uint>("liquid.id").size(); count > capacity()) reserve(count);
  if (record.has("liquid.id_high")) declareHighIds();
  count_ = attributes_.restore(record, "liquid", AttributeTable::Set::advected);
  if (device_->isSplit()) setLastOrder({0, count_}, {0});
  restorePositions(record);
  restoreShares(record);
  for (int axis = 0; axis < 3 && affine_.size() > 0; ++axis) {
    const std::string name = componentName(gradientsName, axis);
    device_->upload(
        Vec3s{reinterpret_cast<vec3*>(affine().at + placeOfGradient(attributes_.stride(), 0, axis))},
        record.has(componentName(name, 0)) ? record.vectors<vec3>(name, count_)
                                           : std::vector<vec3>(count_, vec3(0)));
  }
}

void Projection::save(Record& record) const {
  saveField(*device_, poisson_.multigrid().finestRows(), pressure(), 1, "pressure", record);
  if (air_) air_->save(record);
  if (viscosity_) viscosity_->save(record);
}

void Projection::restore(const Record& record) {
  restoreField(*device_, poisson_.multigrid().finestRows(), pressure(), 1, "pressure", record);
  if (air_) air_->restore(record);
  if (viscosity_) viscosity_->restore(record);
  sharePressure();
}

void Solver::save(Record& record, Saved saved) const {
  particles_.save(record, saved);

  record.putValue("liquid.last_step", step_.duration);
  resampler_.save(record);
  if (saved == Saved::frame) return;
  projection_.save(record);
  record.put(topSpeedsName, std::vector{particles_.topSpeeds().ofCarried, particles_.topSpeeds().ofGuided});
}

void Solver::restore(const Record& record) {
  if (device_->isSplit()) setBisection(Bisection(record.vectors<ivec3>(cutsName, device_->ranks().size())));
  particles_.restore(record);
  resampler_.restore(record);

  step_.duration = record.value<float>("liquid.last_step");
  if (colliders_.anyMoves()) colliders_.listMovedShapes();
  sortAndP2g();
  projection_.restore(record);
  const double top = particles_.topSpeeds().ofAll;
  const std::vector<double> speeds =
      record.has(topSpeedsName) ? record.get<double>(topSpeedsName, 2) : std::vector{top, top};
  particles_.setTopSpeeds({top, speeds[0], speeds[1]});
}

void CompiledEmitter::save(Record& record, const std::string& name) const {
  record.putValue<uint>(name + ".is_on", isOn_);
  record.putValue(name + ".owed", owed_);
  if (isShut_) record.putValue<uint>(name + ".is_shut", 1);
  record.put(name + ".place", std::vector{place_.x, place_.y});
}

void CompiledEmitter::restore(const Record& record, const std::string& name) {
  isOn_ = record.value<uint>(name + ".is_on") != 0;
  owed_ = record.value<double>(name + ".owed");
  isShut_ = record.has(name + ".is_shut");
  const std::vector<double>& place = record.get<double>(name + ".place", 2);
  place_ = {place[0], place[1]};
}

VolumeLedger restoredLedger(const Record& record, const Sources& sources, std::uint64_t particles,
                            std::uint64_t stored) {
  VolumeLedger ledger{.emitted = sources.emittedParticles() * unitsPerParticle};
  if (record.has(emittedVolumeName)) ledger.emitted = record.value<std::uint64_t>(emittedVolumeName);
  if (record.has(filledVolumeName)) {
    ledger.filled = record.value<std::uint64_t>(filledVolumeName);
  } else {
    // Such a record has the share of every seeded particle, drained or not.
    ledger.filled = (particles + sources.drainedParticles() - sources.emittedParticles()) * unitsPerParticle;
    for (const float share : record.has(sharesName) ? record.get<float>(sharesName) : std::vector<float>())
      ledger.filled -= unitsPerParticle - volumeUnitsOf(share);
  }
  ledger.drained = ledger.filled + ledger.emitted - stored;
  return ledger;
}

void saveLedger(const VolumeLedger& ledger, Record& record) {
  record.putValue(filledVolumeName, ledger.filled);
  record.putValue(emittedVolumeName, ledger.emitted);
}

void Sources::save(Record& record) const {
  for (std::size_t i = 0; i < emitters_.size(); ++i) emitters_[i].save(record, fmt::format("emitter.{}", i));
  record.putValue("sources.offered", offered_);
  if (fromSea_ > 0) record.putValue("sources.from_sea", fromSea_);
  record.putValue("sources.refused", refused_);
  record.putValue("sources.removed", removed_);
  record.putValue<uint>("sources.has_filled_up", hasFilledUp_);
}

void Sources::restore(const Record& record) {
  for (std::size_t i = 0; i < emitters_.size(); ++i)
    emitters_[i].restore(record, fmt::format("emitter.{}", i));
  offered_ = record.value<std::uint64_t>("sources.offered");
  fromSea_ = record.has("sources.from_sea") ? record.value<std::uint64_t>("sources.from_sea") : 0;
  refused_ = record.value<std::uint64_t>("sources.refused");
  removed_ = record.value<std::uint64_t>("sources.removed");
  hasFilledUp_ = record.value<uint>("sources.has_filled_up") != 0;
}

}  // namespace meniscus
