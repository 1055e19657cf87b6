#include "map_tab.h"

namespace meniscus::lab {

MapTab::MapTab(Graph graph, int threads, Status& status)
    : graph_(std::move(graph)), threads_(threads), status_(&status) {}

SystemMap& MapTab::map() {
  return map_ ? *map_
              : map_.emplace(std::move(graph_), MapSettings{.liquid = true, .pipes = {.threads = threads_}});
}

void MapTab::obey(const Input& input) {
  const Commands& commands = input.commands;
  MapStatus& status = status_->map;
  if (input.number != input_.number || input.pointer.place != input_.pointer.place) isDrawn_ = false;
  const ivec2 size = max(input.settings.window, 64);
  if (!map_ || input.settings.window != input_.settings.window) map().resize(size.x, size.y);
  input_ = input;

  // A drag across the whole window is half a turn.
  if (commands.drag.y != 0) map().tiltBy(180 * commands.drag.y);
  if (commands.drag.x != 0) map().setYaw(map().yaw() + 180 * commands.drag.x);
  if (commands.showsLiquid) map().showLiquid(*commands.showsLiquid);
  if (commands.resets) map().charge(++status.charges + 1, 0.5);
  map().step(commands.steps * period());
  if (!commands.layout) return;
  try {
    map().relayout(*commands.layout);
    status.layout = *commands.layout;
  } catch (const InputError& error) {
    status_->notice = {error.what(), now()};
  }
}

void MapTab::simulate(double elapsed, const Outlet& outlet) {
  constexpr double longestCatchUp = 0.25;
  if (input_.settings.isPaused) return;
  map().step(outlet.isRecording() ? period() : std::min(elapsed, longestCatchUp));
  isDrawn_ = false;
}

bool MapTab::draw(Outlet& outlet) {
  if (std::exchange(isDrawn_, true)) return false;
  outlet.put(map().paint());
  report();
  return true;
}

void MapTab::report() {
  MapStatus& status = status_->map;
  const std::vector<GraphNode>& nodes = map().graph().nodes;
  const PipeNetwork* liquid = map().liquid();
  const dvec2 size = max(input_.settings.window, 64);
  status.tilt = map().tilt();
  status.yaw = map().yaw();
  status.showsLiquid = liquid != nullptr;
  status.levels.resize(liquid == nullptr ? 0 : nodes.size());
  status.places.resize(nodes.size());
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    if (liquid != nullptr) status.levels[node] = liquid->tankLevel(node) / nodes[node].tank.capacity;
    const MapPoint centre = map().tankShape(node).centre;
    status.places[node] = dvec2(centre.x, centre.y) / size;
  }

  status.hovered.reset();
  if (!input_.pointer.place || input_.pointer.isDown) return;
  const dvec2 pixel = *input_.pointer.place * size;
  if (const std::optional<std::size_t> node = map().nodeAt({pixel.x, pixel.y})) {
    status.hovered = {nodes[*node].label.empty() ? nodes[*node].name : nodes[*node].label,
                      liquid == nullptr ? std::nullopt : std::optional(status.levels[*node])};
  }
}

}  // namespace meniscus::lab
