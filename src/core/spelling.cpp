#include "core/spelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "meniscus/error.h"

namespace meniscus {
namespace {

constexpr std::size_t longestWord = 64;  // What follows cannot bring it near a name.

/// Letters inserted, removed, replaced, or swapped with their neighbour.
std::size_t editDistance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> twoAbove = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], twoAbove[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string suggest(std::string_view typed, const Words& names) {
  const std::string word = lowerCase(typed.substr(0, longestWord));
  const std::string* nearest = nullptr;
  std::size_t leastDistance = std::string::npos;
  for (const std::string& name : names) {
    const std::size_t distance = editDistance(word, name);
    const bool near = distance <= std::max<std::size_t>(1, name.size() / 3) || word.starts_with(name) ||
                      (word.size() >= 3 && name.find(word) != std::string::npos);
    if (near && distance < leastDistance) {
      nearest = &name;
      leastDistance = distance;
    }
  }
  if (nearest != nullptr) return fmt::format("did you mean \"{}\"?", *nearest);
  return fmt::format("use one of: {}", fmt::join(names, ", "));
}

std::string hintAtSlip(std::string_view typed, const Words& names) {
  if (std::ranges::count(names, typed) > 0) return "";
  const std::string word = lowerCase(typed.substr(0, longestWord));
  const auto near =
      std::ranges::find_if(names, [&](const std::string& name) { return editDistance(word, name) <= 1; });
  return near == names.end() ? "" : fmt::format("; did you mean \"{}\"?", *near);
}

std::size_t choiceOf(std::string_view subject, std::string_view typed, const Words& choices) {
  const auto found = std::ranges::find(choices, lowerCase(typed));
  if (found != choices.end()) return found - choices.begin();
  throw InputError(fmt::format("unknown {} \"{:.40}\"; {}", subject, typed, suggest(typed, choices)));
}

}  // namespace meniscus
