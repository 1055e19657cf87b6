#pragma once

#include <optional>
#include <vector>

namespace meniscus {

/// For each item of a list that has been edited: its place before, unless it is new. It is empty if all are.
using Origins = std::vector<std::optional<unsigned>>;

inline std::optional<unsigned> originOf(const Origins& origins, std::size_t place) {
  return place < origins.size() ? origins[place] : std::nullopt;
}

inline Origins sameOrigins(std::size_t count) {
  Origins origins(count);
  for (unsigned place = 0; place < count; ++place) origins[place] = place;
  return origins;
}

/// The other way: for each of the `count` that there were, its place now.
inline Origins inverseOf(const Origins& origins, std::size_t count) {
  Origins places(count);
  for (unsigned place = 0; place < origins.size(); ++place) {
    if (origins[place]) places[*origins[place]] = place;
  }
  return places;
}

}  // namespace meniscus
