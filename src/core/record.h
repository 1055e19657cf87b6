// A world's state on the host, as named columns of numbers. docs/cache.md lists the names, which never
// change their meaning: add a new name instead, and let its reader cope with older records that lack it.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "meniscus/error.h"

namespace meniscus {

/// A frame has what pictures and exports need. A checkpoint also has all that the next step reads.
enum class Saved { frame, checkpoint };

inline std::string componentName(const std::string& name, int axis) { return name + '.' + "xyzw"[axis]; }

/// Readers throw InputError for a column that is missing, or of another type or size.
class Record {
 public:
  using Column = std::variant<std::vector<char>, std::vector<std::int32_t>, std::vector<std::uint32_t>,
                              std::vector<std::uint64_t>, std::vector<float>, std::vector<double>>;

  const std::map<std::string, Column>& columns() const { return columns_; }
  bool has(const std::string& name) const { return columns_.contains(name); }

  void put(const std::string& name, Column column) { columns_[name] = std::move(column); }
  void erase(const std::string& name) { columns_.erase(name); }
  void erasePrefixed(const std::string& prefix) {
    std::erase_if(columns_, [&](const auto& column) { return column.first.starts_with(prefix); });
  }
  /// Takes the other's columns in place of its own.
  void putAll(const Record& other) {
    for (const auto& [name, column] : other.columns_) put(name, column);
  }
  template <class T>
  const std::vector<T>& get(const std::string& name) const {
    const auto* values = has(name) ? std::get_if<std::vector<T>>(&columns_.at(name)) : nullptr;
    if (values == nullptr) throw InputError(fmt::format("the saved state has no \"{}\"", name));
    return *values;
  }
  template <class T>
  const std::vector<T>& get(const std::string& name, std::size_t size) const {
    const std::vector<T>& values = get<T>(name);
    if (values.size() != size)
      throw InputError(fmt::format("the saved \"{}\" has {} values, not {}", name, values.size(), size));
    return values;
  }

  template <class T>
  void putValue(const std::string& name, T value) {
    put(name, std::vector<T>{value});
  }
  template <class T>
  T value(const std::string& name) const {
    return get<T>(name, 1)[0];
  }

  void putText(const std::string& name, std::string_view text) {
    put(name, std::vector<char>(text.begin(), text.end()));
  }
  std::string text(const std::string& name) const { return {get<char>(name).begin(), get<char>(name).end()}; }

  /// One column for each component of `vectorOf(item)`, which is a GLM vector.
  template <class Items, class VectorOf>
  void putVectors(const std::string& name, const Items& items, const VectorOf& vectorOf) {
    using Vector = std::remove_cvref_t<decltype(vectorOf(*items.begin()))>;
    for (int axis = 0; axis < Vector::length(); ++axis) {
      std::vector<typename Vector::value_type> column;
      column.reserve(items.size());
      for (const auto& item : items) column.push_back(vectorOf(item)[axis]);
      put(componentName(name, axis), std::move(column));
    }
  }
  template <class Vector>
  std::vector<Vector> vectors(const std::string& name, std::size_t size) const {
    std::vector<Vector> result(size);
    for (int axis = 0; axis < Vector::length(); ++axis) {
      const auto& column = get<typename Vector::value_type>(componentName(name, axis), size);
      for (std::size_t i = 0; i < size; ++i) result[i][axis] = column[i];
    }
    return result;
  }

 private:
  std::map<std::string, Column> columns_;
};

}  // namespace meniscus
