// What the engine tells the window.
#pragma once

#include <array>
#include <memory>

#include "input.h"

namespace meniscus::lab {

/// A picture that waits in one of the display's slots.
struct Frame {
  std::size_t slot = 0;
  std::uint64_t number = 0;  ///< From 1.
  double due = 0;
  bool isInterpolated = false;
  std::uint64_t answers = 0;  ///< The number of the last input that it shows.
};

inline constexpr std::array costNames{"Simulation",  "Surface",   "Acceleration", "Photons",
                                      "Camera rays", "Denoising", "Finishing"};
/// The seconds that one frame took, in that order.
using Costs = std::array<double, costNames.size()>;

struct WaterStatus {
  std::shared_ptr<const Scene> scene;  ///< Null until it is loaded.
  std::string name;
  std::string device;
  Props props;
  std::optional<double> cacheEnd;  ///< The time of the last frame, if a cache is played.
  bool isOnGpu = false;
  bool isDraft = false;
  int loads = 0;
  bool hasFailed = false;  ///< The solver could not go on.

  Measurements measured;
  double substep = 0;
  std::uint64_t substeps = 0;
  double speed = 0;  ///< Simulated seconds a second.

  Camera camera;
  std::vector<std::optional<dvec2>> bodyPlaces;  ///< In the window, for each of `measured.bodies`.
  std::string held;
  ivec2 pictureSize{0};
  ivec2 tracedSize{0};
  int photons = 0;
  std::uint64_t history = 0;  ///< Frames.
  int cuts = 0;
  bool isRefining = false;
  OverlayLegend legend;
  Costs costs{};
};

struct HoveredNode {
  std::string name;
  std::optional<double> level;  ///< From 0 to 1; none with dye.
};

struct MapStatus {
  std::string name;
  double tilt = 0;
  double yaw = 0;
  bool showsLiquid = true;
  MapLayout layout = MapLayout::automatic;
  int charges = 0;
  std::optional<HoveredNode> hovered;
  std::vector<double> levels;  ///< For each node, with liquid.
  std::vector<dvec2> places;
};

struct Notice {
  std::string text;
  double time = 0;
};

/// `write` gives the file's name. Returns what became of it.
template <class Write>
Notice trySaving(const Write& write) {
  try {
    return {"Saved " + write().string(), now()};
  } catch (const Error& error) {
    return {error.what(), now()};
  }
}

struct Status {
  std::vector<Frame> frames;  ///< The newest, in the order in which they are due.
  Tab tab = Tab::water;       ///< That they show.
  WaterStatus water;
  MapStatus map;
  bool isLoading = false;
  std::optional<int> recordedFrames;
  std::string problem;  ///< Stays until it is mended.
  Notice notice;

  const std::string& name() const { return tab == Tab::water ? water.name : map.name; }
};

}  // namespace meniscus::lab
