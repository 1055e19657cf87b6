// What the liquid carries from one step to the next. Everything else is rebuilt from it by `sortAndP2g`.
#include "liquid/saved_state.h"

#include <bit>

#include "grid/grid_layout.h"
#include "liquid/sources/sources.h"

namespace meniscus {
namespace {

constexpr const char* filledVolumeName = "liquid.filled_volume";
constexpr const char* sharesName = "liquid.share_by_id";

Floats streamOf(Floats streams, uint stride, int stream) {
  return {streams.at + std::size_t{stride} * stream};
}

std::string gradientName(int entry) {
  return componentName(componentName("liquid.gradient", entry / 3), entry % 3);
}

std::string valueName(const std::string& name, int components, int component) {
  return components == 1 ? name + ".value" : componentName(name + ".value", component);
}

}  // namespace

void saveField(Device& device, const RowSet& rows, Floats field, int components, const std::string& name,
               Record& record) {
  const Grid& grid = rows.grid();
  const std::vector<float> values = device.download(field, std::size_t{grid.fieldSize} * components);
  std::vector<uint> cells;
  for (const uint row : device.download(rows.rows(), device.download(rows.rowCount().counter, 1)[0])) {
    for (uint cell = row * rowLength; cell < (row + 1) * rowLength; ++cell) {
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
  const Grid& grid = rows.grid();
  std::vector<float> values(std::size_t{grid.fieldSize} * components);
  std::vector<uint> marks(grid.fieldSize / rowLength);
  for (int axis = 0; axis < components && record.has(valueName(name, components, axis)); ++axis) {
    const std::vector<float>& column = record.get<float>(valueName(name, components, axis));
    const std::vector<ivec3> cells = record.vectors<ivec3>(name + ".cell", column.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!isInBox(grid.size, cells[i] - grid.low)) continue;
      values[faceIndex(grid, axis, cellIndex(grid, cells[i]))] = column[i];
      marks[rowOf(cellIndex(grid, cells[i]))] = 1;
    }
  }
  rows.commit(rows.region());  // With no new marks, this empties it.
  device.upload(rows.marks(), marks);
  rows.commit(wholeOf(grid));
  device.upload(field, values);
}

/// Format 1 has them by id, up to the last that is not whole. Only seeded particles, which come first, are
/// not.
void ParticleStore::saveShares(Record& record) const {
  if (sorted().hasShares == 0) return;
  const std::vector<float> shares = device_->download(sorted().share, count_);
  const std::vector<uint>& ids = record.get<uint>("liquid.id");
  std::vector<float> byId;
  for (uint particle = 0; particle < count_; ++particle) {
    if (shares[particle] == 1) continue;
    byId.resize(std::max<std::size_t>(byId.size(), ids[particle] + 1), 1);
    byId[ids[particle]] = shares[particle];
  }
  record.put(sharesName, std::move(byId));
}

void ParticleStore::restoreShares(const Record& record) {
  if (!record.has(sharesName)) return;
  const std::vector<float>& byId = record.get<float>(sharesName);
  const std::vector<uint>& ids = record.get<uint>("liquid.id");
  const std::vector<uint> high = device_->download(highIds(), highIds().at != nullptr ? count_ : 0);
  std::vector<float> shares(count_, 1);
  for (uint particle = 0; particle < count_; ++particle) {
    if (ids[particle] < byId.size() && (high.empty() || high[particle] == 0))
      shares[particle] = byId[ids[particle]];
  }
  device_->upload(moved().share, shares);
}

void ParticleStore::save(Record& record, Saved saved) const {
  attributes_.save(record, "liquid", count_);
  saveShares(record);
  if (saved == Saved::frame || affine_.size() == 0) return;
  const std::vector<uint> places = device_->download(order(), count_);
  for (int entry = 0; entry < 9; ++entry) {
    const std::vector<float> unsorted =
        device_->download(streamOf(affine_, attributes_.stride(), entry), sortedCount_);
    std::vector<float> column(count_);
    std::ranges::transform(places, column.begin(), [&](uint place) { return unsorted[place]; });
    record.put(gradientName(entry), std::move(column));
  }
}

void ParticleStore::restore(const Record& record) {
  if (record.has(sharesName)) declareShares();
  if (record.has("liquid.id_high")) declareHighIds();
  count_ = attributes_.restore(record, "liquid", AttributeTable::Set::advected);
  restoreShares(record);
  for (int entry = 0; entry < 9 && affine_.size() > 0; ++entry) {
    const std::string name = gradientName(entry);
    device_->upload(streamOf(affine_, attributes_.stride(), entry),
                    record.has(name) ? record.get<float>(name, count_) : std::vector<float>(count_));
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
}

void Solver::save(Record& record, Saved saved) const {
  particles_.save(record, saved);

  record.putValue("liquid.last_step", step_.duration);
  if (saved == Saved::frame) return;
  projection_.save(record);
  // Sums over a solid's cells take their order from it.
  if (hasChosenStrip_) record.put("liquid.strip", std::vector{grid().low.x, grid().low.x + grid().size.x});
}

void Solver::restore(const Record& record) {
  particles_.restore(record);

  if (settings_.followsLiquid && record.has("liquid.strip")) {
    const std::vector<int>& ends = record.get<int>("liquid.strip", 2);
    layOut(ends[0], ends[1]);
  }
  projection_.restore(record);
  step_.duration = record.value<float>("liquid.last_step");
  if (colliders_.anyMoves()) colliders_.listMovedShapes();
  sortAndP2g();
}

void DiscEmitter::save(Record& record, const std::string& name) const {
  record.putValue<uint>(name + ".is_on", isOn_);
  record.putValue(name + ".owed", owed_);
  if (isShut_) record.putValue<uint>(name + ".is_shut", 1);
  record.put(name + ".place", std::vector{place_.x, place_.y});
}

void DiscEmitter::restore(const Record& record, const std::string& name) {
  isOn_ = record.value<uint>(name + ".is_on") != 0;
  owed_ = record.value<double>(name + ".owed");
  isShut_ = record.has(name + ".is_shut");
  const std::vector<double>& place = record.get<double>(name + ".place", 2);
  place_ = {place[0], place[1]};
}

VolumeLedger restoredLedger(const Record& record, const Sources& sources, uint particles,
                            std::uint64_t stored) {
  VolumeLedger ledger{.emitted = sources.emittedParticles() * unitsPerParticle};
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
}

void Sources::save(Record& record) const {
  for (std::size_t i = 0; i < discEmitters_.size(); ++i)
    discEmitters_[i].save(record, fmt::format("emitter.{}", i));
  record.putValue("sources.offered", offered_);
  record.putValue("sources.refused", refused_);
  record.putValue("sources.removed", removed_);
  record.putValue<uint>("sources.has_filled_up", hasFilledUp_);
}

void Sources::restore(const Record& record) {
  for (std::size_t i = 0; i < discEmitters_.size(); ++i)
    discEmitters_[i].restore(record, fmt::format("emitter.{}", i));
  offered_ = record.value<std::uint64_t>("sources.offered");
  refused_ = record.value<std::uint64_t>("sources.refused");
  removed_ = record.value<std::uint64_t>("sources.removed");
  hasFilledUp_ = record.value<uint>("sources.has_filled_up") != 0;
}

}  // namespace meniscus
