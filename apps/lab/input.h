// What the window tells the engine.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "basics.h"
#include "meniscus/map.h"
#include "meniscus/view.h"

namespace meniscus::lab {

enum class Tab { water, map };

/// What the lab adds to a scene.
struct Props {
  std::optional<bool> ballFloats;  ///< Given, the scene's "ball" gets such a density, or one is added.
  bool hasBoat = false;
  bool hasStirrer = false;

  bool operator==(const Props&) const = default;
};

/// These hold until they are changed.
struct Settings {
  ivec2 window{1};
  Tab tab = Tab::water;
  bool isPaused = false;
  bool isInletOn = true;
  bool inspects = false;  ///< Else the camera follows.
  bool holdsFrameRate = true;
  bool drafts = true;  ///< Without a GPU, until the picture is still.
  Shading shading = Shading::shaded;
  Overlay overlay = Overlay::none;
  dvec2 roll{0};  ///< Of the ball: to the camera's right, and away from it.
  dvec2 helm{0};  ///< Of the boat: to starboard, and ahead.

  bool operator==(const Settings&) const = default;
};

/// Places and moves are shares of the window's width and height.
struct Pointer {
  std::optional<dvec2> place;  ///< None over a panel or outside.
  bool isDown = false;
};

/// A key of the scene and its value, as for --set.
using Edit = std::pair<std::string, std::string>;

/// These happen once.
struct Commands {
  int steps = 0;
  bool resets = false;
  bool jumps = false;
  bool saves = false;
  bool togglesRecording = false;
  std::optional<dvec2> press;
  dvec2 drag{0};
  dvec2 pan{0};
  double wheel = 0;
  std::vector<Edit> edits;
  std::optional<double> seek;  ///< In a cache.
  std::optional<Props> props;
  std::optional<bool> showsLiquid;
  std::optional<MapLayout> layout;

  bool operator==(const Commands&) const = default;
};

struct Input {
  Settings settings;
  Pointer pointer;
  Commands commands;
  std::uint64_t number = 0;  ///< Rises with each change of a setting, and each command.
};

}  // namespace meniscus::lab
