#include <algorithm>
#include <map>

#include "ask_shapes.h"
#include "device/cpu/worker_pool.h"
#include "geometry/mesh/mesh_distance.h"
#include "geometry/mesh/mesh_sdf.h"
#include "geometry/mesh/shape_mesh.h"
#include "geometry/mesh/winding_number.h"
#include "geometry/surfels.h"
#include "made_meshes.h"
#include "meniscus/scene_file.h"
#include "support/every_device.h"
#include "support/shared_files.h"

namespace meniscus::test {
namespace {

ON_EVERY_DEVICE(Meshes);

constexpr float radius = 8;
constexpr uint rings = 32;
constexpr float sagitta = 0.02f;  // The most that the facets fall short of the sphere.

Mesh ball() { return globe(radius, rings, rings); }

ShapeSet setOf(Device& device, const Mesh& mesh) { return {device, std::vector{shapeOf(mesh)}, 1}; }

void expectDistances(Device& device, const Mesh& mesh, const std::vector<std::pair<vec3, float>>& known) {
  const ShapeSet set = setOf(device, mesh);
  for (const auto& [point, distance] : known) {
    EXPECT_NEAR(askPoints(device, set, {point})[0].nearest.distance, distance, 0.05)
        << point.x << ", " << point.y << ", " << point.z;
  }
}

TEST_P(Meshes, ABallMatchesTheSphereHoweverItIsSpoilt) {
  const std::map<std::string, Mesh> variants{{"whole", ball()},
                                             {"reversed", reversed(ball())},
                                             {"some faces reversed", reversed(ball(), 3)},
                                             {"unwelded", reversed(unwelded(ball(), 1e-4f), 2)}};
  const std::vector<vec3> points = pointsIn({vec3(-12), vec3(12)}, 2000);
  std::vector<QueryRay> rays;
  for (const vec3 direction : directions(300)) {
    rays.push_back({vec3(0), direction});
    rays.push_back({2 * radius * direction, -direction});
  }

  for (const auto& [name, mesh] : variants) {
    SCOPED_TRACE(name);
    const ShapeSet set = setOf(device(), mesh);
    const std::vector<PointAnswer> answers = askPoints(device(), set, points);
    for (uint i = 0; i < points.size(); ++i) {
      const float distance = length(points[i]) - radius;
      const bool inBand = abs(distance) <= exactBand;
      ASSERT_NEAR(answers[i].nearest.distance, distance, inBand ? 2 * sagitta : 0.6);
      ASSERT_TRUE(!inBand || isNear(answers[i].normal, normalize(points[i]), 0.08f));
    }
    const std::vector<ShapeHit> hits = askRays(device(), set, rays);
    for (uint i = 0; i < rays.size(); ++i) {
      const vec3 outward = normalize(rays[i].origin + hits[i].distance * rays[i].direction);
      ASSERT_NEAR(hits[i].distance, radius, sagitta);
      ASSERT_TRUE(isNear(hits[i].normal, outward, 0.08f));
      ASSERT_TRUE(isNear(hits[i].shadingNormal, outward, 0.025f));
    }
  }
}

TEST_P(Meshes, SmallHolesAndGapsLeaveABallSolid) {
  for (const Mesh& mesh : {globe(radius, 16, 15), reversed(unwelded(globe(radius, 16, 16), 0.003f))}) {
    const std::vector<vec3> points = pointsIn({vec3(-10), vec3(10)}, 5000);
    const std::vector<PointAnswer> answers = askPoints(device(), setOf(device(), mesh), points);
    for (uint i = 0; i < points.size(); ++i) {
      const float distance = length(points[i]) - radius;
      ASSERT_TRUE(abs(distance) < 0.6f || answers[i].nearest.distance * distance > 0) << distance;
      ASSERT_TRUE(distance > -2 || answers[i].nearest.distance < -1.5f) << distance;
    }
  }
}

TEST_P(Meshes, ASheetIsAShellOneCellThick) {
  const Mesh bowl = globe(radius, rings, rings / 2);
  for (const Mesh& mesh : {bowl, together(bowl, reversed(bowl))}) {
    expectDistances(device(), mesh,
                    {{{0, -5, 0}, 2.5}, {{0, -7.5, 0}, 0}, {{0, -8.5, 0}, 0}, {{8, 2, 0}, 1.5}});
    const ShapeSet set = setOf(device(), mesh);
    EXPECT_LT(askPoints(device(), set, {{0, -8, 0}})[0].nearest.distance, -0.24);
    const std::vector<ShapeHit> hits =
        askRays(device(), set, {{{0.1, 0, 0}, {0, -1, 0}}, {{0.1, -9, 0}, {0, 1, 0}}});
    EXPECT_TRUE(isNear(hits[0].normal, {0, 1, 0}, 0.06f));
    EXPECT_TRUE(isNear(hits[1].shadingNormal, {0, -1, 0}, 0.06f));
  }
}

TEST_P(Meshes, ARayThatEntersASheetOfGlassLeavesItAtOnce) {
  const Scene scene{
      .domain = {.cell = 1},
      .solids = {{.shape = shapeOf(globe(radius, rings, rings / 2)), .material = Material::glass}}};
  const vec3 down(0, -1, 0);
  const std::vector<ShapeHit> hits =
      askRays(device(), ShapeSet(device(), scene), {{{0.1, 0, 0}, down}, {{0.1, -radius, 0}, down}});
  EXPECT_TRUE(isNear(hits[0].normal, -down, 0.06f));
  EXPECT_TRUE(isNear(hits[1].normal, down, 0.06f));
  EXPECT_LT(hits[1].distance, 0.1);
}

TEST_P(Meshes, OverlappingPartsAreOneSolid) {
  const Mesh left = block({-8, -4, -4}, {2, 4, 4});
  const Mesh right = block({-2, -3, -3}, {8, 3, 3});
  for (const Mesh& mesh : {together(left, right), together(left, reversed(right))}) {
    expectDistances(device(), mesh, {{{-2, 2, 0}, -2}, {{5, 2, 0}, -1}, {{10, 0, 0}, 2}, {{0, 6, 0}, 2}});
  }
}

TEST_P(Meshes, ACavityStaysEmpty) {
  const Mesh hollow = together(block(vec3(-8), vec3(8)), reversed(block(vec3(-4), vec3(4))));
  for (const Mesh& mesh : {hollow, reversed(hollow)}) {
    expectDistances(device(), mesh, {{{2, 0, 0}, 2}, {{5, 0, 0}, -1}, {{9, 0, 0}, 1}});
  }
}

TEST_P(Meshes, NoRayPassesThroughAnEdgeOrAVertex) {
  const Mesh mesh = ball();
  const vec3 inside(0.3, -1.7, 2.9);
  std::vector<QueryRay> rays;
  for (const auto& triangle : mesh.triangles) {
    const auto corner = [&](int i) { return std::bit_cast<vec3>(mesh.vertices[triangle[i]]); };
    for (const vec3 aim : {corner(0), mix(corner(0), corner(1), 0.3f), mix(corner(1), corner(2), 0.5f)}) {
      rays.push_back({inside, aim - inside});
      rays.push_back({100.0f * aim, -aim});
    }
  }
  const std::vector<ShapeHit> hits = askRays(device(), setOf(device(), mesh), rays);
  for (uint i = 0; i < rays.size(); ++i) {
    ASSERT_NEAR(hits[i].distance, length(rays[i].direction) * (i % 2 == 0 ? 1 : 99), 1e-3);
  }
}

TEST_P(Meshes, InstancesShareABakeAndMatchTheBoxCreasesIncluded) {
  Shape brick = shapeOf(block({-2, -4, -8}, {2, 4, 8}));
  brick.scale = 0.1;
  brick.position = {-9, 0, 0};
  std::vector<Shape> shapes{shapeOf(block(vec3(200), vec3(201))), brick, brick};
  shapes[0].scale = 0.1;
  shapes[2].position = {1, 2, 3};
  shapes[2].rotation = {20, 50, -70};
  const ShapeSet set(device(), shapes, 0.1);
  const std::vector<PlacedShape> placed = device().download(set.view().placed, 3);
  EXPECT_NE(placed[0].mesh, placed[1].mesh);
  EXPECT_EQ(placed[1].mesh, placed[2].mesh);

  const Shape box{.position = shapes[2].position, .rotation = shapes[2].rotation, .size = {0.4, 0.8, 1.6}};
  const ShapeSet exact(device(), {&box, 1}, 0.1);
  EXPECT_TRUE(isNear(set.bounds(2).high, exact.bounds(0).high));
  std::vector<QueryRay> rays;
  std::vector<vec3> distant;
  for (const vec3 direction : directions(500)) {
    distant.push_back(vec3(10, 20, 30) + 30.0f * direction);
    rays.push_back({distant.back(), -direction});
  }
  const std::vector<ShapeHit> hits = askRays(device(), set, rays);
  const std::vector<ShapeHit> exactHits = askRays(device(), exact, rays);
  const std::vector<PointAnswer> bounds = askPoints(device(), set, distant);
  const std::vector<PointAnswer> distances = askPoints(device(), exact, distant);
  for (uint i = 0; i < rays.size(); ++i) {
    ASSERT_EQ(hits[i].index, 2u);
    ASSERT_NEAR(hits[i].distance, exactHits[i].distance, 1e-3);
    ASSERT_TRUE(isNear(hits[i].shadingNormal, exactHits[i].normal));
    ASSERT_NEAR(bounds[i].nearest.distance, distances[i].nearest.distance, 1e-2);
  }
}

TEST(MeshSdf, SpacingFollowsTheSizeWithinTheBudget) {
  const auto gridFor = [](vec3 size) {
    return bakeSdf(repairMesh(block(vec3(0), size), 1), ShapeRole::region).grid;
  };
  EXPECT_EQ(gridFor({20, 1, 1}).spacing, 0.5f);
  EXPECT_EQ(gridFor({8, 1, 1}).spacing, 0.25f);
  const SdfGrid huge = gridFor(vec3(1000));
  EXPECT_LE(std::size_t{1} * huge.nodes.x * huge.nodes.y * huge.nodes.z, mostSdfNodes);
  EXPECT_LT(huge.spacing, 6);
}

Mesh lumpyBall() {
  Mesh mesh = globe(radius, 12, 12);
  for (auto& [x, y, z] : mesh.vertices) x *= 1 + 0.3f * sin(y) * cos(z);
  return mesh;
}

TEST(MeshSdf, NodesInTheBandAreAsNearAsTheNearestTriangle) {
  const RepairedMesh mesh = repairMesh(lumpyBall(), 1);
  std::vector<Bvh> triangles;
  triangles.reserve(mesh.faces.size());
  for (const Face& face : mesh.faces) triangles.emplace_back(std::vector{mesh.triangle(face)});
  const MeshSdf field = bakeSdf(mesh, ShapeRole::region);
  const ivec3 nodes = field.grid.nodes;
  for (uint node = 0; node < field.distances.size(); node += 37) {
    const vec3 place(node % nodes.x, node / nodes.x % nodes.y, node / nodes.x / nodes.y);
    float nearest = 100;
    uint only = 0;
    for (const Bvh& one : triangles) {
      nearest = one.distanceTo(field.grid.origin + field.grid.spacing * place, nearest, only);
    }
    ASSERT_NEAR(abs(field.distances[node]), nearest, nearest <= exactBand ? 1e-4 : 1);
  }
}

TEST(MeshSdf, HasTheSameBitsOnAnyNumberOfThreads) {
  const RepairedMesh mesh = repairMesh(globe(3, 70, 68), 1);
  const auto bakeOn = [&](int threads) {
    WorkerPool pool(threads);
    const WithWorkerPool with(&pool);
    return bakeSdf(mesh, ShapeRole::region).distances;
  };
  EXPECT_TRUE(bakeOn(1) == bakeOn(3));
}

TEST(MeshRepair, RejectsAMeshWithoutASurface) {
  EXPECT_THROW(repairMesh({}, 1), InputError);
  EXPECT_THROW(repairMesh({{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, {{0, 1, 2}}}, 1), InputError);
  EXPECT_THROW(repairMesh({{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 3}}}, 1), InputError);
  EXPECT_THROW(repairMesh({{{0, 0, 0}, {1, 0, 0}, {0, NAN, 0}}, {{0, 1, 2}}}, 1), InputError);
}

TEST(MeshRepair, TellsHolesFromMouthsAsAPersonWould) {
  const auto verdictOn = [](const Mesh& mesh) {
    const RepairedMesh repaired = repairMesh(mesh, 1, {.findsMouths = true});
    const std::size_t inSheets = std::ranges::count(repaired.faces, true, &Face::inSheet);
    return inSheets == repaired.faces.size() ? "shell"
           : inSheets > 0                    ? "both"
           : repaired.watertight             ? "closed"
                                             : "open";
  };
  const auto without = [](Mesh mesh, std::initializer_list<int> fallingFaces) {
    for (const int face : fallingFaces) mesh.triangles.erase(mesh.triangles.begin() + face);
    return mesh;
  };
  const Mesh cube = block(vec3(0), vec3(10));
  const Mesh bottle = turnedMesh({{0, 0}, {10, 0}, {10, 30}, {2, 40}, {2, 50}}, 24);
  const Mesh cork = turnedMesh({{0, 45}, {3, 45}, {3, 55}, {0, 55}}, 24);
  const Mesh fin{{{0, 0, 0}, {10, 0, 0}, {5, -5, -5}}, {{0, 1, 2}, {0, 2, 1}}};
  const std::vector<std::tuple<const char*, Mesh, const char*>> cases{
      {"two triangles missing, which touch at a corner", without(cube, {7, 0}), "closed"},
      {"two missing across an edge", without(cube, {6, 1}), "closed"},
      {"two-sided, with one missing", without(together(cube, reversed(cube)), {12, 0}), "closed"},
      {"a box without a lid", without(cube, {7, 6}), "shell"},
      {"two boxes face to face", together(cube, block({10, 0, 0}, {20, 10, 10})), "closed"},
      {"a box with a two-sided fin", together(cube, fin), "closed"},
      {"a two-sided hollow ball", together(together(ball(), reversed(globe(4, 8, 8))), reversed(ball())),
       "closed"},
      {"a ball with a hole", globe(radius, 16, 15), "closed"},
      {"a bottle", bottle, "shell"},
      {"a bottle inside out", reversed(bottle), "shell"},
      {"a two-sided bottle", together(bottle, reversed(bottle)), "shell"},
      {"a corked bottle", together(bottle, cork), "open"},
      {"a long pipe", turnedMesh({{1, 0}, {1, 50}}, 12), "shell"},
      {"a figure on an open foot", turnedMesh({{2, 0}, {2, 10}, {10, 20}, {10, 40}, {0, 50}}, 24), "closed"}};
  for (const auto& [name, mesh, verdict] : cases) EXPECT_STREQ(verdictOn(mesh), verdict) << name;
}

TEST(MeshSdf, HalvingEndsEvenWhereFloatsCannotCutAnEdge) {
  const RepairedMesh sheet{.vertices = {{1e8f, 0, 0}, {1e8f + 64, 0, 0}, {1e8f, 0, 64}},
                           .faces = {{{0, 1, 2}, true}}};
  EXPECT_FALSE(surfelsOf(sheet, everywhere()).empty());
}

TEST(MeshDistance, ASheetsNormalFacesThePointHoweverNear) {
  const std::unique_ptr<Device> cpu = openDevice({DeviceKind::cpu});
  const ShapeSet sheet =
      setOf(*cpu, {.vertices = {{-9, 0, -9}, {9, 0, -9}, {0, 0, 9}}, .triangles = {{0, 1, 2}}});
  for (const float height : {0.1f, 1e-3f, 1e-5f, -1e-5f, -1e-3f, -0.1f}) {
    const MeshDistance found =
        exactDistanceToMesh(sheet.view(), 0, pointInShape(sheet.poses()[0], {1, height, 1}), 1);
    EXPECT_NEAR(found.distance, abs(height), 1e-6) << height;
    EXPECT_NEAR(found.normal.y, height > 0 ? 1 : -1, 1e-3) << height;
  }
}

TEST(WindingNumber, OfABowlIsTheSolidAngleOfItsOpening) {
  const RepairedMesh bowl = repairMesh(globe(radius, rings, rings / 2), 1);
  const Bvh tree(bowl.trianglesWhere([](const Face&) { return true; }));
  const WindingNumber winding(tree);
  for (const float height : {-30.0f, -9.0f, -7.0f, 0.0f, 5.0f, 30.0f}) {
    const float opening = 0.5f - 0.5f * abs(height) / std::hypot(height, radius);
    const float expected = height >= 0 ? opening : (height > -radius ? 1 : 0) - opening;
    EXPECT_NEAR(winding.at({0, height, 0}), expected, 0.05) << height;
    EXPECT_NEAR(winding.at({0, height, 0}, 6), expected, 0.005) << height;
  }
}

TEST(WindingNumber, OfOpposedFacesComesFromTheSecondTerm) {
  const Bvh tree(
      std::vector<Triangle>{{{0, 0, 1}, {1, 0, 1}, {0, 1, 1}}, {{0, 0, -1}, {0, 1, -1}, {1, 0, -1}}});
  const float exact = 0.5f / (4 * pi) * (1.0f / (31 * 31) - 1.0f / (29 * 29));
  EXPECT_NEAR(WindingNumber(tree).at({0.3, 0.3, 30}) / exact, 1, 0.01);
}

TEST(MeshSdf, RealMeshesEncloseTheirKnownVolumes) {
  SKIP_WITHOUT_SHARED_FILES();
  struct Known {
    const char* file;
    double cell;  ///< In the file's units.
    double volume;
  };
  for (const auto& [file, cell, volume] :
       {Known{"spot_quadrangulated.obj", 0.07, 0.717887}, Known{"Base_SO101.stl", 3, 122690},
        Known{"featuretype.STL", 0.13, 11.6277}, Known{"Blocks.stl", 0.7, 1583.18},
        Known{"fixed_top.ply", 2, 26449.3}, Known{"bowl.gltf", 0.035, 0.0919315}}) {
    Shape shape{.kind = ShapeKind::mesh, .mesh = loadMesh(sharedFile("data/meshes") / file)};
    const auto device = openCpuDevice(0, Simd::on);
    const ShapeSet set(*device, {&shape, 1}, cell);
    const Bounds box = growBounds(set.bounds(0), 1);
    const std::vector<PointAnswer> answers = askPoints(*device, set, pointsIn(box, 400'000));
    const double inside =
        std::ranges::count_if(answers, [](auto answer) { return answer.nearest.distance < 0; });
    const glm::dvec3 size = glm::dvec3(box.high - box.low) * cell;
    EXPECT_NEAR(inside / answers.size() * size.x * size.y * size.z / volume, 1, 0.02) << file;
  }
}

}  // namespace
}  // namespace meniscus::test
