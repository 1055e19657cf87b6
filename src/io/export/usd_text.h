// Values as USD's text format spells them.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cctype>
#include <glm/glm.hpp>
#include <string>
#include <vector>

#include "meniscus/scene.h"

namespace meniscus {

inline std::string usdOf(glm::dvec3 vector) {
  return fmt::format("({}, {}, {})", vector.x, vector.y, vector.z);
}

inline std::string usdOf(const glm::dmat3& axes, glm::dvec3 position) {
  std::string text = "(";
  for (int row = 0; row < 3; ++row)
    fmt::format_to(std::back_inserter(text), "({}, {}, {}, 0), ", axes[row].x, axes[row].y, axes[row].z);
  return text + fmt::format("({}, {}, {}, 1))", position.x, position.y, position.z);
}

template <class Number>
std::string usdOf(const std::vector<Number>& numbers) {
  return fmt::format("[{}]", fmt::join(numbers, ","));
}

/// Positions need every digit of a float, and the rest four.
inline std::string usdOf(const std::vector<std::array<float, 3>>& vectors, int digits = 4, double scale = 1) {
  std::string text = "[";
  for (const auto& [x, y, z] : vectors)
    fmt::format_to(std::back_inserter(text), "({1:.{0}g},{2:.{0}g},{3:.{0}g}),", digits, scale * x, scale * y,
                   scale * z);
  if (!vectors.empty()) text.pop_back();
  return text + "]";
}

inline std::string usdCornersOf(const std::vector<std::array<std::uint32_t, 3>>& triangles) {
  std::vector<std::uint32_t> corners;
  for (const auto& triangle : triangles) corners.insert(corners.end(), triangle.begin(), triangle.end());
  return usdOf(corners);
}

/// A solid's own, if that is an identifier. Otherwise one that holds its number.
inline std::string primNameOf(const Scene& scene, std::size_t solid) {
  const std::string& name = scene.solids[solid].name;
  const auto isPlain = [](unsigned char letter) {
    return letter < 128 && (std::isalnum(letter) != 0 || letter == '_');
  };
  if (!name.empty() && std::ranges::all_of(name, isPlain) && std::isalpha(name[0]) != 0) return name;
  std::string plain = fmt::format("_{}", solid);
  if (!name.empty()) plain += '_';
  for (const char letter : name) plain += isPlain(letter) ? letter : '_';
  return plain;
}

}  // namespace meniscus
