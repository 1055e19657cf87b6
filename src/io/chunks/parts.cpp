#include "io/chunks/parts.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "grid/tile_table.h"

namespace meniscus {
namespace {

using std::filesystem::path;

constexpr const char* partsName = "parts";          ///< The token, and their number.
constexpr const char* columnsName = "part.column";  ///< Those of tiles in which a part has rows.

/// Columns whose rows go together.
enum class Table { tiles, particles, whitewater, pressure, air, viscous };
constexpr std::array tables{Table::tiles,    Table::particles, Table::whitewater,
                            Table::pressure, Table::air,       Table::viscous};

std::optional<Table> tableOf(const std::string& column) {
  for (const char* common :
       {"liquid.last_step", "liquid.resampled", "liquid.top_speeds", "liquid.filled_volume",
        "liquid.emitted_volume", "liquid.share_by_id", "whitewater.steps", "whitewater.born",
        "whitewater.overflow", "viscous.solid."}) {
    if (column.starts_with(common)) return std::nullopt;
  }
  constexpr std::array prefixes{"liquid.tile.", "liquid.", "whitewater.", "pressure.", "air.", "viscous."};
  for (const Table table : tables) {
    if (column.starts_with(prefixes[int(table)])) return table;
  }
  return std::nullopt;
}

/// Rows of one record that lie in one tile.
struct Rows {
  ivec3 tile;
  const Record* record;
  std::size_t first;
  std::size_t end;
};

template <class Vector>
std::vector<Rows> rowsByPlace(const Record& record, const std::string& name) {
  std::vector<Rows> all;
  if (!record.has(componentName(name, 0))) return all;
  const std::size_t count = record.get<typename Vector::value_type>(componentName(name, 0)).size();
  for (std::size_t row = 0; const Vector place : record.vectors<Vector>(name, count)) {
    const ivec3 tile = tileOf(ivec3(floor(clamp(glm::dvec3(place), -1e9, 1e9))));
    if (all.empty() || all.back().tile != tile) all.push_back({tile, &record, row});
    all.back().end = ++row;
  }
  return all;
}

std::vector<Rows> rowsOf(const Record& record, Table table) {
  if (table == Table::tiles) return rowsByPlace<ivec3>(record, "liquid.tile.corner");
  if (table == Table::whitewater) return rowsByPlace<vec3>(record, "whitewater.position");
  if (table != Table::particles)
    return rowsByPlace<ivec3>(record, table == Table::pressure ? "pressure.cell"
                                      : table == Table::air    ? "air.cell"
                                                               : "viscous.cell");
  if (!record.has("liquid.tile.count")) return rowsByPlace<vec3>(record, "liquid.position");  // Format 1.
  const std::vector<uint>& counts = record.get<uint>("liquid.tile.count");
  std::vector<Rows> all;
  for (const ivec3 corner : record.vectors<ivec3>("liquid.tile.corner", counts.size())) {
    const std::size_t first = all.empty() ? 0 : all.back().end;
    all.push_back({tileOf(corner), &record, first, first + counts[all.size()]});
  }
  return all;
}

/// Each column of the table that `model` has.
void copyRows(const Record& model, Table table, const std::vector<Rows>& chosen, Record& target) {
  std::size_t count = 0;
  for (const Rows& rows : chosen) count += rows.end - rows.first;
  for (const auto& column : model.columns()) {
    const std::string& name = column.first;
    if (tableOf(name) != table) continue;
    const auto copy = [&]<class T>(const std::vector<T>& ofModel) {
      std::vector<T> values;
      values.reserve(std::min(count, 1024 * (ofModel.size() + 1)));  // The counts are yet to be believed.
      const Record* last = &model;
      const std::vector<T>* source = &ofModel;
      for (const Rows& rows : chosen) {
        if (std::exchange(last, rows.record) != rows.record) source = &rows.record->get<T>(name);
        if (rows.end > source->size()) throw InputError(fmt::format("the saved \"{}\" is too short", name));
        values.insert(values.end(), source->begin() + rows.first, source->begin() + rows.end);
      }
      target.put(name, std::move(values));
    };
    std::visit(copy, column.second);
  }
}

/// The oldest first. Ids count births, and wrap.
std::vector<Rows> inOrderOfBirth(std::span<const Record> parts, uint born) {
  std::vector<std::pair<uint, Rows>> all;
  for (const Record& part : parts) {
    if (!part.has("whitewater.id")) continue;
    for (std::size_t row = 0; const uint id : part.get<uint>("whitewater.id")) {
      all.emplace_back(id - born, Rows{{}, &part, row, row + 1});
      ++row;
    }
  }
  std::ranges::sort(all, {}, [](const auto& one) { return one.first; });
  std::vector<Rows> rows(all.size());
  std::ranges::transform(all, rows.begin(), [](const auto& one) { return one.second; });
  return rows;
}

void join(std::span<const Record> parts, Record& whole) {
  for (const Table table : tables) {
    std::vector<Rows> all;
    if (table != Table::whitewater) {
      for (const Record& part : parts) std::ranges::copy(rowsOf(part, table), std::back_inserter(all));
      std::ranges::stable_sort(all, TileOrder(), &Rows::tile);
    } else if (whole.has("whitewater.born")) {
      all = inOrderOfBirth(parts, whole.value<std::uint64_t>("whitewater.born"));
    }
    copyRows(parts.front(), table, all, whole);
  }
}

Record rowsOwnedBy(const Record& record, const Bisection& bisection, uint rank) {
  Record own;
  for (const Table table : tables) {
    std::vector<Rows> rows = rowsOf(record, table);
    std::erase_if(rows, [&](const Rows& some) { return bisection.ownerOf(some.tile) != rank; });
    copyRows(record, table, rows, own);
  }
  return own;
}

/// Empty if it is whole.
std::vector<path> partsOf(const path& file, const Record& record) {
  constexpr std::uint64_t mostRanks = 1 << 20;
  if (!record.has(partsName)) return {};
  const std::vector<std::uint64_t>& words = record.get<std::uint64_t>(partsName, 2);
  if (words[1] == 0 || words[1] > mostRanks) throw InputError("it has an impossible number of parts");
  std::vector<path> parts;
  while (parts.size() < words[1]) parts.push_back(partFile(file, words[0], parts.size()));
  return parts;
}

bool mayHaveRowsOf(const path& part, const Bisection& bisection, uint rank) {
  const Record record = readChunks(part, columnsName);
  const std::size_t count = record.get<int>(componentName(columnsName, 0)).size();
  return std::ranges::any_of(record.vectors<ivec3>(columnsName, count),
                             [&](ivec3 tile) { return bisection.ownerOf(tile) == rank; });
}

template <class Join>
void orDamaged(const path& file, const Join& join) try {
  join();
} catch (const DamagedFile&) {
  throw;
} catch (const InputError& error) {
  throw DamagedFile(fmt::format("{} is damaged: {}", file.string(), error.what()));
}

}  // namespace

path partsFolder(const path& file) { return file.parent_path() / "parts" / file.filename(); }

path partFile(const path& file, std::uint64_t token, uint rank) {
  return partsFolder(file) / fmt::format("{:016x}.{}", token, rank);
}

Record takePart(Record& record, std::uint64_t token, uint ranks) {
  std::vector<std::string> names;
  for (const auto& [name, column] : record.columns()) names.push_back(name);
  Record part;
  for (const std::string& name : names) {
    if (!tableOf(name)) continue;
    part.put(name, record.columns().at(name));
    record.erase(name);
  }
  std::vector<ivec3> columns;
  for (const Table table : tables) {
    for (const Rows& rows : rowsOf(part, table)) columns.emplace_back(rows.tile.x, 0, rows.tile.z);
  }
  putInOrder(columns);
  part.putVectors(columnsName, columns, std::identity());
  record.put(partsName, std::vector<std::uint64_t>{token, ranks});
  return part;
}

Record readWhole(const path& file) {
  Record record = readChunks(file);
  orDamaged(file, [&] {
    std::vector<Record> parts;
    for (const path& part : partsOf(file, record)) parts.push_back(readChunks(part));
    if (!parts.empty()) join(parts, record);
  });
  record.erase(partsName);
  return record;
}

Record readShare(const path& file, uint rank, uint ranks) {
  Record record = readChunks(file);
  orDamaged(file, [&] {
    const std::vector<path> files = partsOf(file, record);
    std::vector<TileLoad> loads;
    const auto weigh = [&](const Record& some) {
      for (const Rows& rows : rowsOf(some, Table::particles))
        loads.push_back({rows.tile, uint(rows.end - rows.first)});
    };
    weigh(record);
    for (const path& part : files) weigh(readChunks(part, "liquid.tile."));
    const Bisection bisection = Bisection(ranks).balanced(loads);

    std::vector<Record> parts;
    if (files.empty()) parts.push_back(rowsOwnedBy(record, bisection, rank));
    for (const path& part : files) {
      // A rank that owns nothing still needs the columns.
      if (mayHaveRowsOf(part, bisection, rank) || (parts.empty() && part == files.back()))
        parts.push_back(rowsOwnedBy(readChunks(part), bisection, rank));
    }
    join(parts, record);
    record.putVectors(cutsName, bisection.cuts(), std::identity());
  });
  record.erase(partsName);
  return record;
}

}  // namespace meniscus
