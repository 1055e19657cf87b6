#include "scene/value_checks.h"

#include <fmt/core.h>

#include <cmath>

#include "scene/scene_limits.h"

namespace meniscus {
namespace {

void checkIsNumber(const std::string& key, double value) {
  if (std::isnan(value)) throw SceneError(key, "must be a number, not NaN");
  if (std::isinf(value)) throw SceneError(key, "must be a finite number, not infinity");
}

}  // namespace

void checkRange(const std::string& key, double value, double low, double high) {
  checkIsNumber(key, value);
  if (value < low || value > high) {
    throw SceneError(key, fmt::format("must be from {} to {}, not {}", low, high, value));
  }
}

void checkRange(const std::string& key, const Color& color, double low, double high) {
  for (double channel : {color.red, color.green, color.blue}) checkRange(key, channel, low, high);
}

void checkFinite(const std::string& key, double value) {
  checkRange(key, value, -limits::largestNumber, limits::largestNumber);
}

void checkFinite(const std::string& key, const Vec3& vector) {
  for (double component : {vector.x, vector.y, vector.z}) checkFinite(key, component);
}

void checkPosition(const std::string& key, const Vec3& position) {
  for (double component : {position.x, position.y, position.z})
    checkRange(key, component, -limits::farthestPosition, limits::farthestPosition);
}

void checkPositive(const std::string& key, double value) {
  checkIsNumber(key, value);
  if (value == 0) throw SceneError(key, "must be positive, not zero");
  if (value < 0) throw SceneError(key, fmt::format("must be positive, not negative ({})", value));
  checkRange(key, value, limits::smallestPositive, limits::largestNumber);
}

void checkPositive(const std::string& key, const Vec3& vector) {
  for (double component : {vector.x, vector.y, vector.z}) checkPositive(key, component);
}

void checkNotNegative(const std::string& key, double value) {
  checkIsNumber(key, value);
  if (value < 0) throw SceneError(key, fmt::format("must be zero or more, not negative ({})", value));
  checkRange(key, value, 0, limits::largestNumber);
}

void checkDirection(const std::string& key, const Vec3& vector) {
  checkFinite(key, vector);
  if (std::hypot(vector.x, vector.y, vector.z) < limits::smallestPositive) {
    throw SceneError(key, "must point somewhere, such as [0, -1, 0], and not be zero");
  }
}

}  // namespace meniscus
