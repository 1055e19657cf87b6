// The liquid stays in the glass, and the glass in the picture.
#include <gmock/gmock.h>
#include <libxml/xpath.h>
#include <rapidcheck.h>

#include <algorithm>
#include <numbers>

#include "map/maps.h"
#include "map/shapes.h"
#include "support/extremes.h"
#include "support/shared_files.h"

namespace meniscus {
namespace {

using std::numbers::pi;
using test::awkwardGraph;
using test::liquidMap;
using test::tumble;
using Polygon = std::vector<MapPoint>;

constexpr double rounding = 1e-6;  // pixels

/// 0 for a point inside.
double distanceOutside(MapPoint point, const Polygon& polygon) {
  bool inside = false;
  double nearest = INFINITY;
  for (std::size_t index = 0; index < polygon.size(); ++index) {
    const MapPoint start = polygon[index];
    const MapPoint edge = polygon[(index + 1) % polygon.size()] - start;
    const double share = std::clamp(dot(point - start, edge) / dot(edge, edge), 0.0, 1.0);
    nearest = test::minOrNan(nearest, length(start + share * edge - point));
    if ((start.y > point.y) != (start.y + edge.y > point.y)) {
      inside ^= point.x < start.x + edge.x * (point.y - start.y) / edge.y;
    }
  }
  return inside ? 0 : nearest;
}

double areaOf(const Polygon& polygon) {
  double twice = 0;
  for (std::size_t index = 0; index < polygon.size(); ++index) {
    twice += dot(turnedClockwise(polygon[index]), polygon[(index + 1) % polygon.size()]);
  }
  return std::abs(twice) / 2;
}

struct Inspection {
  void pipes(const SystemMap& map) {
    for (std::size_t edge = 0; edge < map.graph().edges.size(); ++edge) {
      const PipeShape pipe = map.pipeShape(edge);
      for (const PipeBand& band : pipe.bands) {
        for (const MapPoint point : map::polygonBetween(band.wall, band.surface)) {
          note(distanceOutside(point, pipe.bore));
        }
      }
    }
  }

  void tank(const TankShape& shape) {
    for (std::size_t index = 0; index < shape.liquid.size(); ++index) {
      note(length(shape.liquid[index] - shape.centre) - shape.boreRadius);
      const MapPoint edge = shape.liquid[(index + 1) % shape.liquid.size()] - shape.liquid[index];
      shortestEdge = test::minOrNan(shortestEdge, length(edge) / shape.radius);
    }
    sawFullTank = sawFullTank || (!shape.liquid.empty() && !shape.surface);
  }

  void tanks(const SystemMap& map) {
    for (std::size_t node = 0; node < map.graph().nodes.size(); ++node) tank(map.tankShape(node));
  }

  void note(double distance) {
    ++vertices;
    if (!(distance < rounding)) ++escaped;
  }

  int vertices = 0;
  int escaped = 0;
  double shortestEdge = INFINITY;  // in tank radii
  bool sawFullTank = false;
};

TEST(Glass, NearlyFullPipesKeepEveryVertexInTheBore) {
  for (const Graph& graph : {demoGraph(), awkwardGraph()}) {
    SystemMap map = liquidMap(graph, 0.97);
    Inspection seen;
    for (int orientation = 0; orientation < 360; ++orientation) {
      tumble(map, 1, test::frame);
      seen.pipes(map);
    }
    EXPECT_GT(seen.vertices, 100'000);
    EXPECT_EQ(seen.escaped, 0);
  }
}

TEST(Glass, TanksKeepEveryVertexInTheCircleAndOneFills) {
  for (const Graph& graph : {demoGraph(), awkwardGraph()}) {
    SystemMap map = liquidMap(graph, 0.9);
    Inspection seen;
    for (int orientation = 0; orientation < 240; ++orientation) {
      tumble(map, 1.5, 0.05);
      seen.tanks(map);
    }
    EXPECT_EQ(seen.escaped, 0);
    EXPECT_GT(seen.shortestEdge, 0.01);
    EXPECT_TRUE(seen.sawFullTank);
  }
}

TEST(Glass, HoldsOnRandomGraphsWithWildSteps) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    pipes::Random random(seed);
    const Graph graph = test::randomGraph(random);
    const MapSettings settings{.layout = MapLayout(random.below(4))};
    SystemMap map = liquidMap(graph, random.unit(), settings);
    const double volume = map.liquid()->totalVolume();
    Inspection seen;
    for (int round = 0; round < 5; ++round) {
      const double seconds = std::pow(10, 2 - 8 * random.unit());
      tumble(map, 360 * random.unit(), seconds);
      seen.pipes(map);
      seen.tanks(map);
    }
    RC_ASSERT(seen.escaped == 0);
    RC_ASSERT(seen.shortestEdge > 0.01);
    RC_ASSERT(map.liquid()->totalVolume() == volume);
  }));
}

TEST(TankShape, CoversItsShareOfTheCircleUnderALevelSurface) {
  for (const double fill : {0.0, 1e-12, 2e-4, 0.1, 0.5, 0.8, 1 - 2e-4, 1 - 1e-12, 1.0}) {
    const TankShape tank = map::tankShape({500, 500}, 400, fill);
    Inspection seen;
    seen.tank(tank);
    EXPECT_NEAR(areaOf(tank.liquid) / (pi * tank.boreRadius * tank.boreRadius), fill, 5e-4);
    EXPECT_GT(seen.shortestEdge, 0.01) << fill;
    if (!tank.surface) continue;
    EXPECT_NEAR(tank.surface->front().y, tank.surface->back().y, rounding);
    for (const MapPoint point : tank.liquid) EXPECT_GE(point.y, tank.surface->front().y - rounding);
  }
}

TEST(PipeBands, EachWetRunHasOneWaterLineAndAnOverfullCellShows) {
  const map::Tube tube{.halfWidth = 100, .from = {0, 0}, .to = {50, 0}};
  const auto bands = map::liquidBands(tube, std::array{0.25, 0.5, 0.0, 0.0, 1.5});
  ASSERT_EQ(bands.size(), 2U);
  const auto coordinates = [](const Polygon& line) {
    std::vector<long> numbers;
    for (const MapPoint point : line)
      numbers.insert(numbers.end(), {std::lround(point.x), std::lround(point.y)});
    return numbers;
  };
  EXPECT_THAT(coordinates(bands[0].wall), testing::ElementsAre(0, 78, 20, 78));
  EXPECT_THAT(coordinates(bands[0].surface), testing::ElementsAre(0, 39, 5, 39, 15, 0, 20, 0));
  EXPECT_NEAR(bands[1].surface[1].y, -156, rounding);
}

TEST(PipeBands, LieOnTheLowerWall) {
  SystemMap map = liquidMap(demoGraph(), 0.3);
  for (int turn = 0; turn < 24; ++turn) {
    map.tiltBy(15);
    for (std::size_t edge = 0; edge < 8; ++edge) {
      const PipeShape pipe = map.pipeShape(edge);
      EXPECT_GT(pipe.bands.at(0).wall.front().y, pipe.axis.front().y);
    }
  }
}

TEST(Dye, TravelsFromTheSourceToTheTargetInANarrowerPipe) {
  SystemMap map(test::graphOf(R"(digraph { a [pos="9,0"]; b [pos="0,0"]; a -> b })"));
  const PipeShape before = map.pipeShape(0);
  map.step(1);
  const double travelled = map.pipeShape(0).bands.at(0).wall.front().x - before.bands.at(0).wall.front().x;
  EXPECT_NEAR(travelled, (before.axis.back().x - before.axis.front().x) / 2, rounding);
  EXPECT_LT(travelled, 0);
  map.showLiquid(true);
  EXPECT_NEAR(map.pipeShape(0).halfWidth / before.halfWidth, 2.1, 1e-9);
}

TEST(Camera, TiltRollsThePictureRigidlyAboutTheCentroid) {
  SystemMap map = liquidMap(demoGraph(), 0.5, {.width = 800, .height = 600});
  map.setYaw(40);
  const MapPoint middle{400, 300};
  MapPoint sum;
  for (std::size_t node = 0; node < 7; ++node) {
    map.setTilt(0);
    const MapPoint upright = map.tankShape(node).centre - middle;
    map.setTilt(90);
    EXPECT_LT(length(map.tankShape(node).centre - middle - turnedClockwise(upright)), rounding);
    EXPECT_EQ(map.nodeAt(map.tankShape(node).centre), node);
    sum = sum + upright;
  }
  EXPECT_LT(length(sum), rounding);
  EXPECT_EQ(map.nodeAt({0, 0}), std::nullopt);
}

std::array<int, 3> colourAt(const Image& image, MapPoint point) {
  const std::uint8_t* pixel = &image.rgba[4 * (int(point.y) * image.width + int(point.x))];
  return {pixel[0], pixel[1], pixel[2]};
}

int inkOnBorder(const Image& image) {
  const auto background = colourAt(SystemMap({}, {.width = 64, .height = 64}).paint(), {});
  int count = 0;
  for (int y = 0; y < image.height; ++y) {
    const int stride = y == 0 || y == image.height - 1 ? 1 : image.width - 1;
    for (int x = 0; x < image.width; x += stride)
      count += colourAt(image, {double(x), double(y)}) != background;
  }
  return count;
}

TEST(Picture, NoInkLeavesIt) {
  pipes::Random random(5);
  for (int trial = 0; trial < 16; ++trial) {
    const MapSettings settings{.width = 64 + int(random.below(400)),
                               .height = 64 + int(random.below(400)),
                               .framing = MapFraming(trial % 2)};
    SystemMap map = liquidMap(trial < 4 ? awkwardGraph() : test::randomGraph(random), 0.97, settings);
    for (int view = 0; view < 6; ++view) {
      tumble(map, 47, 0.1);
      EXPECT_EQ(inkOnBorder(map.paint()), 0) << trial << ", " << view;
      for (std::size_t node = 0; node < map.graph().nodes.size(); ++node) {
        const MapPoint centre = map.tankShape(node).centre;
        EXPECT_TRUE(centre.x > 0 && centre.y > 0 && centre.x < settings.width && centre.y < settings.height);
      }
    }
  }
}

TEST(Picture, ShowsBlueBelowTheSurfaceAndDarkAboveIt) {
  SystemMap map = liquidMap(test::graphOf("graph { a }"), 0.5);
  map.resize(500, 400);
  const Image image = map.paint();
  const TankShape tank = map.tankShape(0);
  EXPECT_EQ(image.rgba.size(), 500U * 400 * 4);
  EXPECT_THAT(colourAt(image, tank.centre + MapPoint{0, tank.radius / 3}),
              testing::ElementsAre(testing::Lt(80), testing::_, testing::Gt(200)));
  EXPECT_THAT(colourAt(image, tank.centre - MapPoint{0, tank.radius / 3}), testing::Each(testing::Lt(80)));
}

/// As an XML parser finds them.
std::vector<std::string> textsIn(const std::string& svg) {
  std::vector<std::string> texts;
  xmlDoc* document = xmlReadMemory(svg.data(), int(svg.size()), nullptr, nullptr, XML_PARSE_NONET);
  if (document == nullptr) return texts;
  for (xmlNode* node = xmlDocGetRootElement(document)->children; node != nullptr; node = node->next) {
    if (node->type != XML_ELEMENT_NODE || xmlStrEqual(node->name, BAD_CAST "text") == 0) continue;
    xmlChar* content = xmlNodeGetContent(node);
    texts.emplace_back(reinterpret_cast<char*>(content));
    xmlFree(content);
  }
  xmlFreeDoc(document);
  return texts;
}

TEST(Svg, LabelsStayTextInAnyScript) {
  std::vector<std::string> labels{"Счета", "数据库", "بيانات", "</text><script>&\"'",
                                  "a label that is long enough to be wrapped"};
  Graph graph;
  for (const std::string& label : labels) graph.nodes.push_back({.label = label});
  graph.nodes.push_back({.label = "bell\a\xff"});
  labels.emplace_back("bell \uFFFD");
  EXPECT_THAT(textsIn(SystemMap(graph).svg()), testing::UnorderedElementsAreArray(labels));
}

TEST(Svg, EveryNodeOfEverySharedGraphIsLabelled) {
  SKIP_WITHOUT_SHARED_FILES();
  for (const auto& file : std::filesystem::directory_iterator(test::sharedFile("data/graphs"))) {
    const SystemMap map = liquidMap(readGraph(file), 0.5, {.framing = MapFraming::tight});
    const std::vector<std::string> texts = textsIn(map.svg());
    for (const GraphNode& node : map.graph().nodes) {
      EXPECT_THAT(texts, testing::Contains(testing::StartsWith(node.label.substr(0, node.label.find('\n')))));
    }
  }
}

}  // namespace
}  // namespace meniscus
