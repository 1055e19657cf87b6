#include <fmt/core.h>
#include <glib.h>

#include "map/paint/canvas.h"
#include "map/shapes.h"
#include "meniscus/error.h"
#include "meniscus/map.h"
#include "pipes/checks.h"

namespace meniscus {
namespace {

void writeText(const std::filesystem::path& file, const std::string& text) {
  // The new file is renamed into place, which would replace a device or a link and not write to it.
  std::error_code absent;
  const auto status = std::filesystem::symlink_status(file, absent);
  if (exists(status) && !is_regular_file(status)) {
    throw OutputError(fmt::format("cannot write {}: it is not an ordinary file", file.string()));
  }
  GError* error = nullptr;
  if (g_file_set_contents(file.c_str(), text.data(), gssize(text.size()), &error)) return;
  const std::unique_ptr<GError, decltype(&g_error_free)> owner(error, g_error_free);
  throw OutputError(fmt::format("cannot write {}: {}", file.string(), error->message));
}

}  // namespace

SystemMap::SystemMap(Graph graph, const MapSettings& settings)
    : model_(std::make_unique<map::Model>(std::move(graph), settings)) {}
SystemMap::SystemMap(SystemMap&&) noexcept = default;
SystemMap& SystemMap::operator=(SystemMap&&) noexcept = default;
SystemMap::~SystemMap() = default;

void SystemMap::setTilt(double degrees) { model_->look(yaw(), degrees); }
void SystemMap::tiltBy(double degrees) { setTilt(tilt() + degrees); }
void SystemMap::setYaw(double degrees) { model_->look(degrees, tilt()); }
void SystemMap::relayout(MapLayout layout) { model_->relayout(layout); }
void SystemMap::resize(int width, int height) { model_->resize(width, height); }
void SystemMap::showLiquid(bool shown) { model_->showLiquid(shown); }

void SystemMap::step(double seconds) {
  pipes::checkDuration(seconds);
  if (model_->liquid) model_->liquid->step(seconds);
  model_->time += seconds;
}

void SystemMap::charge(std::uint64_t seed, double level) {
  pipes::checkRange("level", level, 0, 1);
  if (model_->liquid) model_->liquid->charge(seed, level);
}

const Graph& SystemMap::graph() const { return model_->graph; }
double SystemMap::tilt() const { return model_->tilt; }
double SystemMap::yaw() const { return model_->yaw; }
const PipeNetwork* SystemMap::liquid() const { return model_->liquid ? &*model_->liquid : nullptr; }

PipeShape SystemMap::pipeShape(std::size_t edge) const {
  pipes::checkIndex("edge", edge, graph().edges.size());
  const auto tube = map::tubeOf(*model_, edge);
  if (!tube) return {};
  return {.axis = tube->line(0, 1, 0),
          .halfWidth = tube->halfWidth,
          .bore = tube->strip(map::pipeBoreShare, -map::pipeBoreShare),
          .bands = map::bandsOf(*model_, edge, *tube)};
}

TankShape SystemMap::tankShape(std::size_t node) const {
  pipes::checkIndex("node", node, graph().nodes.size());
  return map::tankShapeOf(*model_, node);
}

std::optional<std::size_t> SystemMap::nodeAt(MapPoint pixel) const {
  const auto nearness = [&](std::size_t node) { return model_->camera.nearness(model_->positions[node]); };
  std::optional<std::size_t> front;
  for (std::size_t node = 0; node < graph().nodes.size(); ++node) {
    const bool under = length(pixel - model_->pixelOf(node)) <= model_->scale * model_->tankRadii[node];
    if (under && (!front || nearness(node) >= nearness(*front))) front = node;
  }
  return front;
}

Image SystemMap::paint() const { return map::rasterOf(*model_); }
std::string SystemMap::svg() const { return map::svgOf(*model_); }
void SystemMap::writeState(const std::filesystem::path& file) const { writeText(file, state() + '\n'); }
void SystemMap::writeSvg(const std::filesystem::path& file) const { writeText(file, svg()); }

}  // namespace meniscus
