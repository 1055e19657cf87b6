#include "previews.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "console.h"
#include "meniscus/world.h"
#include "pictures.h"

namespace meniscus::cli {
namespace {

std::uint8_t toSrgb(float linear) {
  return std::lround(255 *
                     (linear <= 0.0031308f ? 12.92f * linear : 1.055f * std::pow(linear, 1 / 2.4f) - 0.055f));
}

struct Tile {
  int left;
  int top;
  int width;
  int height;
};

void setPixel(Image& sheet, int x, int y, const std::array<float, 3>& color) {
  std::ranges::transform(color, &sheet.rgba[4 * (std::size_t(y) * sheet.width + x)], toSrgb);
}

void shrinkInto(const Texture& picture, const Tile& tile, Image& sheet) {
  for (int y = 0; y < tile.height; ++y) {
    for (int x = 0; x < tile.width; ++x) {
      std::array<float, 3> sum{};
      float count = 0;
      for (int row = y * picture.height / tile.height; row * tile.height < (y + 1) * picture.height; ++row) {
        for (int column = x * picture.width / tile.width; column * tile.width < (x + 1) * picture.width;
             ++column, ++count)
          std::ranges::transform(sum, picture.texels[std::size_t(row) * picture.width + column], sum.begin(),
                                 std::plus());
      }
      setPixel(sheet, tile.left + x, tile.top + y, {sum[0] / count, sum[1] / count, sum[2] / count});
    }
  }
}

void label(int number, const Tile& tile, Image& sheet) {
  // Five rows of three dots, an octal digit each.
  constexpr std::array digits{075557, 026227, 071747, 071717, 055711, 074717, 074757, 071111, 075757, 075717};
  constexpr int dot = 2;
  const std::string text = std::to_string(number);
  for (int y = 0; y < std::min(7 * dot, tile.height); ++y) {
    for (int x = 0; x < std::min((4 * int(text.size()) + 1) * dot, tile.width); ++x) {
      const int row = y / dot - 1;
      const int column = x / dot % 4 - 1;
      const bool isLit = row >= 0 && row < 5 && column >= 0 &&
                         (digits.at(text[x / dot / 4] - '0') >> (14 - 3 * row - column) & 1) != 0;
      setPixel(sheet, tile.left + x, tile.top + y,
               isLit ? std::array{1.0f, 1.0f, 1.0f} : std::array<float, 3>{});
    }
  }
}

/// Light passes straight through it.
void makeGhost(Solid& solid, Color color) {
  solid.visible = true;
  solid.material = Material::glass;
  solid.glass = {.kind = GlassKind::air, .absorption = absorptionFor(color)};
}

template <class Item>
Solid markerOf(const Item& item, Shape shape) {
  if (!item.keyframes.empty()) {
    shape.position = item.keyframes[0].position.value_or(shape.position);
    shape.rotation = item.keyframes[0].rotation.value_or(shape.rotation);
  }
  return {.shape = shape, .decor = true, .isAdded = true};
}

/// Its shape or its disc, and a rod the way that it flows.
void markEmitter(const Emitter& emitter, Scene& scene) {
  const Vec3 heading = emitter.keyframes.empty() ? emitter.direction
                                                 : emitter.keyframes[0].direction.value_or(emitter.direction);
  const double length = std::hypot(heading.x, heading.y, heading.z);
  const Vec3 turn{std::acos(heading.y / length) * 180 / std::numbers::pi,
                  std::atan2(heading.x, heading.z) * 180 / std::numbers::pi, 0};
  Shape shape = emitter.shape.value_or(
      Shape{.kind = ShapeKind::cylinder, .radius = emitter.radius, .height = scene.domain.cell / 2});
  shape.position = emitter.position;
  Solid marker = markerOf(emitter, shape);
  marker.color = emitter.color.value_or(Color{0.1, 0.8, 0.2});
  marker.parent = emitter.parent;
  if (!emitter.shape) marker.shape.rotation = turn;
  scene.solids.push_back(marker);

  const double reach = std::hypot(scene.domain.size.x, scene.domain.size.y, scene.domain.size.z) / 20;
  const Vec3 from = marker.shape.position;
  marker.shape = {.kind = ShapeKind::capsule,
                  .position = {from.x + heading.x * reach / length, from.y + heading.y * reach / length,
                               from.z + heading.z * reach / length},
                  .rotation = turn,
                  .radius = reach / 20,
                  .height = 2 * reach};
  scene.solids.push_back(marker);
}

}  // namespace

std::string folderForDrafts(const std::string& folder, bool force) {
  const ResultFolder results(folder, force);
  if (force || std::ranges::none_of(results.filesIn("frames"),
                                    [&](const auto& name) { return results.isWhole(name); }))
    return folder;
  printNote(fmt::format("{} has finished pictures, so the drafts go to {}", folder,
                        results.pathOf("draft").string()));
  return results.pathOf("draft");
}

void writeSheet(const ResultFolder& folder, const FrameRange& frames) {
  constexpr int mostTiles = 48;
  constexpr int mostWidth = 1920;
  constexpr int gap = 2;
  const int tiles = std::min(frames.count(), mostTiles);
  const int columns = int(std::ceil(std::sqrt(tiles)));
  Image sheet;
  Tile tile{};
  for (int place = 0; place < tiles; ++place) {
    const int frame = frames.at(place * (frames.count() - 1) / std::max(tiles - 1, 1));
    const std::shared_ptr<const Texture> picture = loadTexture(folder.pathOf(picturesOf(frame, {}).front()));
    if (place == 0) {
      const double scale =
          std::min(1.0, double(mostWidth) / columns / std::max(picture->width, picture->height));
      tile = {0, 0, std::max(int(scale * picture->width), 1), std::max(int(scale * picture->height), 1)};
      sheet = {columns * (tile.width + gap) - gap,
               (tiles + columns - 1) / columns * (tile.height + gap) - gap};
      sheet.rgba.resize(std::size_t{4} * sheet.width * sheet.height);
      for (std::size_t alpha = 3; alpha < sheet.rgba.size(); alpha += 4) sheet.rgba[alpha] = 255;
    }
    tile.left = place % columns * (tile.width + gap);
    tile.top = place / columns * (tile.height + gap);
    shrinkInto(*picture, tile, sheet);
    label(frame, tile, sheet);
  }
  folder.write({sheetName}, "", [&] { writePng(sheet, folder.pathOf(sheetName)); });
  fmt::print("Sheet:  {}\n", folder.pathOf(sheetName).string());
}

Image pictureOfLayout(Scene scene, const DeviceOptions& device) {
  scene.time.preroll = 0;
  scene.render.mode = RenderMode::draft;
  for (Solid& solid : scene.solids) {
    if (!solid.visible) makeGhost(solid, {0.7, 0.7, 0.7});
  }
  for (const Emitter& emitter : scene.emitters) markEmitter(emitter, scene);
  for (const Drain& drain : scene.drains)
    makeGhost(scene.solids.emplace_back(markerOf(drain, drain.shape)), {1, 0.02, 0.02});
  const double diagonal = std::hypot(scene.domain.size.x, scene.domain.size.y, scene.domain.size.z);
  for (const Force& force : scene.forces) {
    if (force.shape.size.y < 100 * diagonal)
      makeGhost(scene.solids.emplace_back(markerOf(force, force.shape)), {1, 0.8, 0.02});
  }
  return World(scene, device).render();
}

}  // namespace meniscus::cli
