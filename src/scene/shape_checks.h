// Checks of what many tables have: a shape, and keyframes.
#pragma once

#include <fmt/format.h>

#include "meniscus/scene.h"
#include "scene/value_checks.h"

namespace meniscus {

void checkShape(const std::string& table, const Shape& shape);

template <class Key, class Check>
void checkKeyframes(const std::string& table, const std::vector<Key>& keyframes, const Check& check) {
  for (std::size_t index = 0; index < keyframes.size(); ++index) {
    const std::string key = fmt::format("{}.keyframes[{}]", table, index);
    checkNotNegative(key + ".time", keyframes[index].time);
    if (index > 0 && keyframes[index].time <= keyframes[index - 1].time) {
      throw SceneError(key + ".time", "must be later than the keyframe before it");
    }
    if (keyframes[index].position) checkPosition(key + ".position", *keyframes[index].position);
    check(key, keyframes[index]);
  }
}

void checkTurn(const std::string& key, const Keyframe& keyframe);

template <class Item, class Check>
void checkEach(const char* name, const std::vector<Item>& items, const Check& check) {
  for (std::size_t index = 0; index < items.size(); ++index) {
    check(fmt::format("{}[{}]", name, index), items[index]);
  }
}

}  // namespace meniscus
