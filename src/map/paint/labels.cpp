// Each label takes the clearest of the places around its tank, the best-connected tanks choosing first.
// A label never covers another one or leaves the picture; one with no such place is left out.
#include <algorithm>
#include <numeric>
#include <sstream>

#include "map/paint/canvas.h"
#include "map/paint/typesetter.h"
#include "map/shapes.h"

namespace meniscus::map {
namespace {

constexpr std::size_t mostLines = 3;
constexpr std::size_t mostLabelBytes = 400;
constexpr double widestLineInEms = 17;
constexpr double lineHeight = 1.25;
/// Where tanks have a smaller radius than this, in pixels, only a few are named.
constexpr double crowdedRadius = 9;
constexpr std::size_t mostCrowdedLabels = 60;

constexpr Ink titleInk{0xeef6fc};
constexpr Ink detailInk{0x9db4c8};
constexpr Ink plateInk{backgroundColour, 0.78};

struct Box {
  MapPoint centre;
  MapPoint half;
};

/// A coarse picture of what a label would hide.
class Clutter {
 public:
  static constexpr float pipe = 1;
  static constexpr float tank = 12;
  static constexpr float label = INFINITY;

  Clutter(int width, int height)
      : columns_(width / cellSize), rows_(height / cellSize), costs_(std::size_t(columns_) * rows_) {}

  void mark(const Box& box, float cost) {
    visit(box, [&](float& cell) { cell = std::max(cell, cost); });
  }

  /// The mean cost under a box.
  double under(const Box& box) {
    double sum = 0, cells = 0;
    visit(box, [&](float cell) { sum += cell, ++cells; });
    return sum / cells;
  }

 private:
  static constexpr int cellSize = 4;

  template <class Visitor>
  void visit(const Box& box, Visitor visitor) {
    const auto cellOf = [](double pixel, int count) {
      return std::clamp(int(pixel / cellSize), 0, count - 1);
    };
    const MapPoint low = box.centre - box.half;
    const MapPoint high = box.centre + box.half;
    for (int row = cellOf(low.y, rows_); row <= cellOf(high.y, rows_); ++row) {
      for (int column = cellOf(low.x, columns_); column <= cellOf(high.x, columns_); ++column) {
        visitor(costs_[row * columns_ + column]);
      }
    }
  }

  int columns_;
  int rows_;
  std::vector<float> costs_;
};

constexpr double nearlyClear = 0.1 * Clutter::pipe;
constexpr double mostClutter = 0.3 * Clutter::tank;

/// Where a label may stand around its tank, the most wanted first.
constexpr MapPoint sides[] = {{0, 1},    {0, -1},    {1, 0}, {-1, 0}, {0.5, 1}, {-0.5, 1},
                              {0.5, -1}, {-0.5, -1}, {1, 1}, {-1, 1}, {1, -1},  {-1, -1}};

/// Lines are placed from the middle of the top edge.
struct Block {
  std::vector<Text> lines;
  std::vector<Box> plates;

  MapPoint half;
};

class Labeller {
 public:
  Labeller(const Model& model, Canvas& canvas)
      : model_(model),
        canvas_(canvas),
        clutter_(model.settings.width, model.settings.height),
        size_(std::round(
            std::clamp(9 + 0.085 * model.scale, 13.0, std::max(13.0, model.settings.height / 45.0)))) {}

  void avoidPipe(const Tube& tube) {
    const int samples = 1 + int(tube.axisLength() / std::max(4.0, tube.halfWidth));
    for (int sample = 0; sample <= samples; ++sample) {
      clutter_.mark({tube.at(double(sample) / samples, 0), 0.7 * MapPoint{tube.halfWidth, tube.halfWidth}},
                    Clutter::pipe);
    }
  }

  void avoidTank(std::size_t node) {
    for (const MapPoint half : {MapPoint{0.85, 0.45}, MapPoint{0.45, 0.85}, MapPoint{0.68, 0.68}}) {
      clutter_.mark({model_.pixelOf(node), radiusOf(node) * half}, Clutter::tank);
    }
  }

  /// Detail is shown only where it hides next to nothing.
  void labelTank(std::size_t node) {
    const std::string& label = model_.graph.nodes[node].label;
    const std::string title = label.substr(0, label.find('\n'));
    if (title != label && placeBeside(node, typeset(label, size_, titleInk), nearlyClear)) return;
    placeBeside(node, typeset(title, size_, titleInk), mostClutter);
  }

  void labelPipe(std::size_t edge, const Tube& tube) {
    const Block block = typeset(model_.graph.edges[edge].label, std::max(11.0, 0.72 * size_), detailInk);
    std::vector<MapPoint> places;
    for (const double along : {0.5, 0.35, 0.65}) {
      for (const double side : {-1.0, 1.0}) {
        const MapPoint normal = side * turnedClockwise(tube.tangent(along));
        const double gap = tube.halfWidth + 2 + dot({std::abs(normal.x), std::abs(normal.y)}, block.half);
        places.push_back(tube.at(along, 0) + gap * normal);
      }
    }
    place(block, places, mostClutter);
  }

  double radiusOf(std::size_t node) const { return model_.scale * model_.tankRadii[node]; }

 private:
  bool placeBeside(std::size_t node, const Block& block, double tolerated) {
    std::vector<MapPoint> places;
    for (const MapPoint side : sides) {
      // The nearest point of the label touches a circle just outside the tank, or its loops.
      const double gap = side.y == 0 && side.x > 0 ? model_.scale * model_.reaches[node] : radiusOf(node);
      const MapPoint outward{std::trunc(side.x), side.y};
      places.push_back(model_.pixelOf(node) + (gap + 0.25 * size_) / length(outward) * outward +
                       MapPoint{side.x * block.half.x, side.y * block.half.y});
    }
    return place(block, places, tolerated);
  }

  /// The first paragraph is the title. The rest is detail, set smaller.
  Block typeset(const std::string& label, double size, Ink ink) {
    Block block;
    double bottom = 0;
    const double widest = std::min(widestLineInEms * size, 0.8 * model_.settings.width);
    std::istringstream paragraphs(printable(label.substr(0, mostLabelBytes)));
    Text style{.size = size, .ink = ink};
    for (std::string paragraph; std::getline(paragraphs, paragraph);
         style = {.size = 0.78 * size, .ink = detailInk}) {
      for (const Typesetter::Line& line : typesetter_.wrap(paragraph, style.size, widest)) {
        if (block.lines.size() == mostLines) {
          block.lines.back().utf8 += "…";
          block.plates.back().half.x += 0.5 * style.size;
          block.half.x = std::max(block.half.x, block.plates.back().half.x);

          return block;
        }
        bottom += lineHeight * style.size;
        block.lines.push_back({line.utf8, {0, bottom - 0.28 * style.size}, style.size, style.ink});
        const MapPoint half{line.width / 2 + 0.3 * size, lineHeight * style.size / 2};
        block.plates.push_back({{0, bottom - half.y}, half});
        block.half = {std::max(block.half.x, half.x), bottom / 2};
      }
    }
    return block;
  }

  /// `places` are centres, the most wanted first.
  bool place(Block block, const std::vector<MapPoint>& places, double tolerated) {
    const MapPoint least = block.half + MapPoint{4, 4};
    const MapPoint most = MapPoint{double(model_.settings.width), double(model_.settings.height)} - least;
    if (block.lines.empty() || least.x > most.x || least.y > most.y) return false;

    std::optional<MapPoint> best;
    double bestCost = tolerated;
    for (std::size_t rank = 0; rank < places.size(); ++rank) {
      const MapPoint centre{std::clamp(places[rank].x, least.x, most.x),
                            std::clamp(places[rank].y, least.y, most.y)};
      const double cost = clutter_.under({centre, block.half}) + 0.012 * double(rank);
      if (cost >= bestCost) continue;
      bestCost = cost;
      best = centre;
    }
    if (!best) return false;

    clutter_.mark({*best, block.half}, Clutter::label);
    const MapPoint top = *best - MapPoint{0, block.half.y};
    for (const Box& plate : block.plates) paintPlate({top + plate.centre, plate.half});
    for (Text& line : block.lines) line.baseline = top + line.baseline;
    canvas_.write(block.lines);
    return true;
  }

  void paintPlate(const Box& box) {
    const double radius = 0.3 * size_;
    std::vector<MapPoint> outline;
    for (int corner = 0; corner < 4; ++corner) {
      const MapPoint side{corner % 3 == 0 ? 1.0 : -1.0, corner < 2 ? 1.0 : -1.0};
      const MapPoint centre =
          box.centre + MapPoint{side.x * (box.half.x - radius), side.y * (box.half.y - radius)};
      for (int point = 0; point <= 3; ++point) {
        outline.push_back(centre + radius * heading(glm::radians(90.0 * corner + 30 * point)));
      }
    }
    canvas_.fill(outline, plateInk);
  }

  const Model& model_;
  Canvas& canvas_;
  Typesetter typesetter_;
  Clutter clutter_;
  double size_;
};

std::vector<std::size_t> bestConnectedFirst(const Graph& graph) {
  std::vector<int> degrees(graph.nodes.size());
  for (const GraphEdge& edge : graph.edges) ++degrees[edge.from], ++degrees[edge.to];
  std::vector<std::size_t> order(degrees.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return degrees[a] > degrees[b]; });
  return order;
}

}  // namespace

void paintLabels(const Model& model, Canvas& canvas) {
  Labeller labeller(model, canvas);
  std::vector<std::size_t> nodes = bestConnectedFirst(model.graph);
  if (nodes.empty()) return;
  for (const std::size_t node : nodes) labeller.avoidTank(node);

  const bool crowded = labeller.radiusOf(nodes.front()) < crowdedRadius;
  if (crowded) nodes.resize(std::min(nodes.size(), mostCrowdedLabels));
  std::vector<std::optional<Tube>> tubes(crowded ? 0 : model.graph.edges.size());
  for (std::size_t edge = 0; edge < tubes.size(); ++edge) {
    tubes[edge] = tubeOf(model, edge);
    if (tubes[edge]) labeller.avoidPipe(*tubes[edge]);
  }

  for (const std::size_t node : nodes) labeller.labelTank(node);
  for (std::size_t edge = 0; edge < tubes.size(); ++edge) {
    if (tubes[edge]) labeller.labelPipe(edge, *tubes[edge]);
  }
}

}  // namespace meniscus::map
