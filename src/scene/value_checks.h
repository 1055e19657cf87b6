// Each check throws SceneError for `key`, and none lets NaN or infinity through.
#pragma once

#include <string>

#include "meniscus/scene.h"

namespace meniscus {

/// Both ends are allowed.
void checkRange(const std::string& key, double value, double low, double high);
void checkRange(const std::string& key, const Color& color, double low, double high);

void checkFinite(const std::string& key, double value);
void checkFinite(const std::string& key, const Vec3& vector);

void checkPosition(const std::string& key, const Vec3& position);

void checkPositive(const std::string& key, double value);
void checkPositive(const std::string& key, const Vec3& vector);

void checkNotNegative(const std::string& key, double value);
void checkDirection(const std::string& key, const Vec3& vector);

}  // namespace meniscus
