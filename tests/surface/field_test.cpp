// Known shapes written into the field: where rays meet them, and what they enclose. Lengths are in solver
// cells, which stand for 4 cm.
#include <random>

#include "field_queries.h"
#include "geometry/shape_set.h"
#include "liquid/boundary/container.h"
#include "support/analytic_field.h"
#include "support/every_device.h"

namespace meniscus::test {
namespace {

ON_EVERY_DEVICE(FieldRays);

const vec3 extent(20, 16, 12);

std::vector<Crossings> cross(Device& device, const FieldFunction& function, const std::vector<Line>& lines) {
  SurfaceField surface(device, {vec3(0), extent});
  writeField(device, surface, function);
  const Buffer<Line> asked = device.store(lines);
  const Buffer<Crossings> found = device.allocate<Crossings>(lines.size());
  device.run(CrossFieldArgs{.field = surface.view(), .lines = asked, .crossings = found}, lines.size());
  return device.download(found);
}

double volumeWithin(Device& device, const FieldFunction& function) {
  SurfaceField surface(device, {vec3(0), extent});
  writeField(device, surface, function);
  const ShapeSet noSolids(device, {}, 1);
  return surface.volume({.colliders = {noSolids.view()}, .domain = {vec3(0), extent}});
}

class Dice {
 public:
  vec3 pointBetween(vec3 low, vec3 high) {
    vec3 share;
    for (int axis = 0; axis < 3; ++axis) share[axis] = std::ldexp(float(engine_()), -32);
    return mix(low, high, share);
  }
  vec3 direction() { return normalize(pointBetween(vec3(-1), vec3(1))); }

 private:
  std::mt19937 engine_{7};
};

TEST_P(FieldRays, EnterAndLeaveASphere) {
  const vec3 centre(9.3f, 8.1f, 5.9f);
  const float radius = 5;
  const auto sphere = [&](vec3 point) { return length(point - centre) - radius; };
  Dice dice;
  std::vector<Line> lines(500);
  for (Line& line : lines) {
    line.direction = dice.direction();
    line.origin = dice.pointBetween(centre - 2.5f, centre + 2.5f) - 30.0f * line.direction;
  }
  const std::vector<Crossings> found = cross(device(), sphere, lines);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const float middle = dot(centre - lines[i].origin, lines[i].direction);
    const float offCentre = length(lines[i].origin + middle * lines[i].direction - centre);
    const float halfChord = sqrt(radius * radius - offCentre * offCentre);
    // Interpolation sinks the surface by up to 0.0125, and these rays meet it at 30° or more.
    ASSERT_NEAR(found[i].first, middle - halfChord, 0.03) << i;
    ASSERT_NEAR(found[i].second, middle + halfChord, 0.03) << i;
    const vec3 normal = normalize(lines[i].origin + found[i].first * lines[i].direction - centre);
    ASSERT_LT(length(found[i].firstNormal - normal), 0.01) << i;
  }
  EXPECT_NEAR(volumeWithin(device(), sphere) / (4 * pi / 3 * radius * radius * radius), 1, 0.02);
}

TEST_P(FieldRays, EnterAndLeaveASlabOfTwoCentimetres) {
  const float thickness = 0.5f;
  for (int axis = 0; axis < 3; ++axis) {
    for (const float middle : {4.0f, 6.5f, 5.1f}) {  // On a brick's border, on nodes, and off them.
      SCOPED_TRACE(testing::Message() << "axis " << axis << " at " << middle);
      // The slab holds one layer of nodes. Interpolation would blunt a ridge anywhere but on that layer.
      const float ridge = std::round(middle * nodesPerCell) / nodesPerCell;
      const auto slab = [&](vec3 point) {
        const float face = middle + (point[axis] < ridge ? -thickness : thickness) / 2;
        return (point[axis] - face) / (face - ridge);
      };
      Dice dice;
      std::vector<Line> lines(100);
      for (Line& line : lines) {
        vec3 target = dice.pointBetween(vec3(3), extent - 3.0f);
        target[axis] = middle;
        line.direction = dice.direction();
        line.direction[axis] += line.direction[axis] < 0 ? -0.3f : 0.3f;
        line.direction = normalize(line.direction);
        line.origin = target - 25.0f * line.direction;
      }
      const std::vector<Crossings> found = cross(device(), slab, lines);
      for (std::size_t i = 0; i < lines.size(); ++i) {
        const float halfChord = thickness / 2 / abs(lines[i].direction[axis]);
        ASSERT_NEAR(found[i].first, 25 - halfChord, 1e-3);
        ASSERT_NEAR(found[i].second, 25 + halfChord, 1e-3);
      }
      const double area = extent[(axis + 1) % 3] * extent[(axis + 2) % 3];
      EXPECT_NEAR(volumeWithin(device(), slab) / (area * thickness), 1, 0.05);
    }
  }
}

/// Products of coordinates are trilinear, so the field holds them exactly. This is the middle of a cell.
const vec3 saddle(6.25f, 5.25f, 3.25f);

TEST_P(FieldRays, FindEveryCrossingWithinOneCell) {
  const vec3 diagonal = normalize(vec3(1));
  const auto product = [](vec3 point) {
    const vec3 offset = point - saddle;
    return -100 * (offset.x + 0.1f) * (offset.y - 0.02f) * (offset.z - 0.15f);
  };
  const Line forward{saddle - 3.0f * diagonal, diagonal, 0};
  const Line backward{saddle + 3.0f * diagonal, -diagonal, 1};
  const std::vector<Crossings> found = cross(device(), product, {forward, backward});
  EXPECT_NEAR(found[0].first, 3 - 0.1 * std::sqrt(3), 1e-4);
  EXPECT_NEAR(found[0].second, 3 + 0.02 * std::sqrt(3), 1e-4);
  EXPECT_NEAR(found[1].first, 3 - 0.15 * std::sqrt(3), 1e-4);
  EXPECT_NEAR(found[1].second, 3 - 0.02 * std::sqrt(3), 1e-4);
}

TEST_P(FieldRays, TouchASurfaceAtATangentAndMissItJustBeyond) {
  // The liquid lies beyond a hyperbola, whose vertex is 0.1 from the saddle along x and y.
  const auto hyperbola = [](vec3 point) { return 0.01f - (point.x - saddle.x) * (point.y - saddle.y); };
  const vec3 along = normalize(vec3(1, -1, 0));
  std::vector<Line> lines;
  for (const float offset : {0.1f, 0.099f, 0.101f})
    lines.push_back({saddle + vec3(offset, offset, 0) - 3.0f * along, along, 0});
  const std::vector<Crossings> found = cross(device(), hyperbola, lines);
  EXPECT_NEAR(found[0].first, 3, 2e-3);
  EXPECT_EQ(found[1].first, farAway);
  const double halfChord = std::sqrt(2 * (0.101 * 0.101 - 0.01));
  EXPECT_NEAR(found[2].first, 3 - halfChord, 2e-4);
  EXPECT_NEAR(found[2].second, 3 + halfChord, 2e-4);
}

TEST_P(FieldRays, FindNoCrackInAFlatSurfaceOnNodesOrBrickBorders) {
  const float micrometre = 2.5e-5f;
  for (int axis = 0; axis < 3; ++axis) {
    for (const float level : {8.0f, 8 - micrometre, 8 + micrometre, 6.5f, 6.5f - micrometre}) {
      Dice dice;
      std::vector<Line> lines(2000);
      for (std::size_t i = 0; i < lines.size(); ++i) {
        // Two thirds aim at the very corners of cells or of bricks, and some run along an axis.
        vec3 target = dice.pointBetween(vec3(4), extent - 1.0f);
        if (i % 3 != 0) target = i % 3 == 1 ? floor(2.0f * target) / 2.0f : floor(target / 4.0f) * 4.0f;
        target[axis] = level;
        vec3 direction = i % 7 == 0 ? vec3(0) : dice.direction();
        direction[axis] = (i % 2 == 0 ? -1 : 1) * (abs(direction[axis]) + 0.05f);
        direction = normalize(direction);
        lines[i] = {target - 10.0f * direction, direction, direction[axis] > 0};
      }
      const std::vector<Crossings> found = cross(
          device(), [&](vec3 point) { return point[axis] - level; }, lines);
      for (std::size_t i = 0; i < lines.size(); ++i) {
        ASSERT_NEAR(found[i].first, 10, 1e-3) << "axis " << axis << " at " << level << ", ray " << i;
        ASSERT_EQ(found[i].second, farAway) << "axis " << axis << " at " << level << ", ray " << i;
      }
    }
  }
}

TEST_P(FieldRays, AgreeWithMarchingInSmallSteps) {
  const auto lumps = [](vec3 point) {
    return sin(1.7f * point.x + sin(2.3f * point.z)) + sin(2.9f * point.y) * cos(0.8f * point.z) + 0.8f;
  };
  const std::unique_ptr<Device> host = openCpuDevice(1, Simd::off);
  SurfaceField reference(*host, {vec3(0), extent});
  writeField(*host, reference, lumps);
  const Field field = reference.view();

  Dice dice;
  std::vector<Line> lines(1000);
  for (Line& line : lines) {
    line.origin = dice.pointBetween(vec3(0), extent);
    line.direction = dice.direction();
    line.startsInLiquid = fieldAt(field, line.origin) < 0;
  }
  const std::vector<Crossings> found = cross(device(), lumps, lines);
  const float step = 0.004f;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    float marched = farAway;
    for (int steps = 1; marched == farAway; ++steps) {
      const vec3 point = lines[i].origin + (steps * step) * lines[i].direction;
      if (clamp(point, vec3(0), extent) != point) break;
      if ((fieldAt(field, point) < 0) != (lines[i].startsInLiquid != 0)) marched = steps * step;
    }
    ASSERT_NEAR(found[i].first, marched, 1.5 * step) << i;
  }
}

TEST_P(FieldRays, MeetNothingInAnEmptyOrAFullField) {
  for (const float value : {2.0f, -2.0f}) {
    const auto uniform = [&](vec3) { return value; };
    EXPECT_EQ(cross(device(), uniform, {{vec3(1), normalize(extent), value < 0}})[0].first, farAway);
    EXPECT_EQ(volumeWithin(device(), uniform), value < 0 ? extent.x * extent.y * extent.z : 0);
  }
}

}  // namespace
}  // namespace meniscus::test
