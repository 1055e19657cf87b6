// Small scenes to picture, and measures of the pictures.
#pragma once

#include <cmath>
#include <vector>

#include "meniscus/view.h"
#include "support/images.h"
#include "support/scenes.h"

namespace meniscus::test {

/// 16 cells across and 4 deep.
inline Scene smallPool(RenderMode mode, std::array<int, 2> size = {64, 36}) {
  Scene scene = tank({1.6, 0.8, 1.6}, 0.1, 0.4);
  scene.render = {.size = size, .mode = mode, .photons = 4096};
  return scene;
}

/// Straight down from 10 m above `height`, where a pixel of a square picture of `side` covers `metres`.
inline Camera fromAbove(double x, double z, double height, int side, double metres) {
  return {Vec3{x, height + 10, z}, Vec3{x, 0, z}, 360 / M_PI * std::atan(side * metres / 20)};
}

inline double meanByte(const Image& image) {
  double sum = 0;
  for (std::size_t byte = 0; byte < image.rgba.size(); ++byte) sum += byte % 4 == 3 ? 0 : image.rgba[byte];
  return sum / (3.0 * image.width * image.height);
}

inline Image rendered(View& view, int frames = 1) {
  for (int frame = 0; frame < frames; ++frame) view.render();
  return view.image();
}

template <class Change>
void changeSettings(View& view, const Change& change) {
  Render settings = view.settings();
  change(settings);
  view.setSettings(settings);
}

/// From a view of its own, with many samples.
inline Image reference(World& world, const View& like) {
  View view(world);
  view.setCamera(like.camera());
  view.setSettings({.size = like.settings().size, .samples = 32});
  return rendered(view);
}

}  // namespace meniscus::test
