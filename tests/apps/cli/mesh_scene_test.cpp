// Meshes as users have them, through the whole program, against volumes known in advance.
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "baked_scene.h"
#include "support/shared_files.h"

namespace meniscus {
namespace {

using Point = std::array<double, 3>;

std::string boxVertices(const Point& low, const Point& size, const char* prefix = "v ") {
  std::string text;
  for (int corner = 0; corner < 8; ++corner) {
    text += fmt::format("{}{:.4f} {:.4f} {:.4f}\n", prefix, low[0] + size[0] * (corner >> 2),
                        low[1] + size[1] * (corner >> 1 & 1), low[2] + size[2] * (corner & 1));
  }
  return text;
}

const std::string fiveSides = "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 1 3 7 5\nf 2 6 8 4\n";
const std::string sixSides = fiveSides + "f 3 4 8 7\n";

/// Radius and height, from the axis at the bottom up.
std::string turnedObj(const std::vector<std::array<double, 2>>& profile) {
  constexpr int sides = 32;
  std::string text;
  for (const auto& [radius, height] : profile) {
    for (int side = 0; side < sides; ++side) {
      const double angle = 2 * std::numbers::pi * side / sides;
      text += fmt::format("v {} {} {}\n", radius * std::cos(angle), height, radius * std::sin(angle));
    }
  }
  for (int first = 0; first + sides < sides * std::ssize(profile); ++first) {
    const int next = first / sides * sides + (first + 1) % sides;
    text += fmt::format("f {} {} {} {}\n", first + 1, first + sides + 1, next + sides + 1, next + 1);
  }
  return text;
}

class MeshScene : public testing::Test {
 protected:
  json simulated(const std::string& text, const Arguments& more = {}) const {
    expectExit(call(Arguments{"simulate", scratch.write("scene.toml", text), "--device", "cpu", "--threads",
                              "1", "--no-surface"} +
                    more),
               0);
    return readReport()["frames"].back();
  }

  /// Of a mesh as a fill, in litres.
  double litresIn(const std::string& file, const std::string& keys = "") const {
    const std::string text = fmt::format(R"(
      domain = {{ size = [0.8, 0.5, 0.5], cell = 0.02, gravity = [0, 0, 0] }}
      time = {{ duration = 0.001 }}
      probe = [{{ name = "all", kind = "volume", size = [2, 2, 2] }}]
      fill = [{{ shape = "mesh", file = "{}", position = [0.2, 0.2, 0.2] {} }}])",
                                         file, keys);
    return 1000 * simulated(text)["probes"]["all"].get<double>();
  }

  test::ScratchFolder scratch;
};

TEST_F(MeshScene, ABlockInSurveyCoordinatesActsAsOneAtTheOrigin) {
  const auto tank = [&](const Point& at, const char* keys) {
    scratch.write("block.obj",
                  boxVertices({at[0] + 0.11, at[1], at[2] + 0.11}, {0.28, 0.2, 0.28}) + sixSides);
    std::filesystem::remove_all("out");
    return simulated(fmt::format(R"(
      domain = {{ size = [0.5, 0.5, 0.5], cell = 0.025 }}
      time = {{ duration = 0.125, fps = 24 }}
      probe = [{{ name = "all", kind = "volume", size = [2, 2, 2] }}]
      fill = [{{ size = [0.5, 0.4, 0.5], position = [0.25, 0.2, 0.25] }}]
      solid = [{{ name = "block", shape = "mesh", file = "block.obj", position = [{}, {}, {}] {} }}])",
                                 -at[0], 0.1 - at[1], -at[2], keys),
                     {"--cache"});
  };
  for (const char* keys : {"", ", density = 600"}) {
    const json near = tank({0, 0, 0}, keys);
    for (const Point& at : {Point{412345, 0, 812345}, Point{-500000, 1200, 9.3e7}}) {
      const json far = tank(at, keys);
      EXPECT_NEAR(far["probes"]["all"], 0.1 - 0.28 * 0.2 * 0.28,
                  1e-3);  // Particles are whole beside a solid.
      EXPECT_NEAR(far["probes"]["all"], near["probes"]["all"], 1e-4);
      EXPECT_NEAR(far["max_speed"], near["max_speed"], 0.02);
      EXPECT_NEAR(far["bodies"]["block"]["force"][1], near["bodies"]["block"]["force"][1], 1);
    }
  }
  // The cache holds the origin, and an export's floats need none.
  expectExit(call({"simulate", "scene.toml", "--resume", "--device", "cpu"}), 0, "Resuming after frame 3");
  expectExit(call({"export", "out", "--frames", "0"}), 0);
  const json pose = json::parse(test::readFile("out/export/export.ply.json"))["frames"][0]["solids"][0];
  EXPECT_NEAR(pose["position"][0], 0.25, 1e-5);
  EXPECT_NEAR(pose["position"][1], 0.2, 1e-5);
  EXPECT_THAT(call({"check", "scene.toml", "--set", "domain.cell=0.01"}).out,
              HasSubstr("solid[0] is taken for a solid, from [0.11, 0.1, 0.11] to [0.39, 0.3, 0.39]"));
}

TEST_F(MeshScene, ASpoiltBoxStillFillsWithItsVolume) {
  const std::string corners = boxVertices({0, 0, 0}, {0.3, 0.2, 0.1});
  const std::string backs = "f 3 4 2 1\nf 6 8 7 5\nf 2 6 5 1\nf 5 7 3 1\nf 4 8 6 2\nf 7 8 4 3\n";
  const std::map<std::string, std::string> faces{{"two-sided", sixSides + backs},
                                                 {"two-sided, backs first", backs + sixSides},
                                                 {"one side two-sided", sixSides + "f 7 8 4 3\n"},
                                                 {"a triangle missing", fiveSides + "f 3 4 8\n"},
                                                 {"a triangle twice", sixSides + "f 3 4 8\n"},
                                                 {"comments", fiveSides + "  f 3 4 8 7 # the lid\n"}};
  for (const auto& [name, text] : faces)
    EXPECT_NEAR(litresIn(scratch.write("box.obj", corners + text)), 6, 0.06) << name;

  scratch.write("tank.obj", corners + fiveSides);
  EXPECT_NEAR(litresIn("tank.obj", R"(, inside = "solid")"), 6, 0.06);
  const double outer = 0.34 * 0.22 * 0.14;
  EXPECT_NEAR(litresIn("tank.obj", ", thickness = 0.04"), 1000 * (outer - 0.26 * 0.18 * 0.06), 0.15);
  EXPECT_THAT(call({"check", "scene.toml"}).out, HasSubstr("fill[0] is taken for a shell 0.04 m thick"));
  expectExit(call({"check", "scene.toml", "--set", "fill[0].inside=solid"}), 2, "only a shell has one");
}

TEST_F(MeshScene, ABottleOfOneSurfaceTakesAllThatIsPouredIn) {
  scratch.write("bottle.obj", turnedObj({{0, 0.02}, {0.12, 0.02}, {0.12, 0.2}, {0.05, 0.3}, {0.05, 0.38}}));
  const std::string pour = R"(
    domain = { size = [0.4, 0.5, 0.4], cell = 0.02 }
    time = { duration = 0.8, fps = 25 }
    solid = [{ shape = "mesh", file = "bottle.obj", position = [0.2, 0, 0.2] }]
    emitter = [{ position = [0.2, 0.44, 0.2], radius = 0.02, speed = 1, stop = 0.4 }]
    probe = [{ name = "in", kind = "volume", shape = "cylinder", radius = 0.125, height = 0.2, position = [0.2, 0.11, 0.2] }])";
  const double poured = std::numbers::pi * 0.02 * 0.02 * 0.4;
  EXPECT_NEAR(simulated(pour)["probes"]["in"], poured, 0.01 * poured);
  EXPECT_THAT(call({"check", "scene.toml"}).out, HasSubstr("a shell with a mouth, from [0.08, 0.02, 0.08]"));
  EXPECT_THAT(call({"check", "scene.toml", "--set", "solid[0].inside=solid"}).out,
              HasSubstr("a solid (1 hole closed)"));
  // As a fill, it stands for what it holds.
  EXPECT_THAT(call({"check", "scene.toml", "--set", R"(fill=[{shape="mesh", file="bottle.obj"}])"}).out,
              HasSubstr("fill[0] is taken for a solid"));
}

TEST_F(MeshScene, TheReportedFilesGiveTheirKnownVolumes) {
  SKIP_WITHOUT_SHARED_FILES();
  for (const auto& [name, litres] : {std::pair("cube_two_sided.obj", 8),
                                     {"cube_one_triangle_missing.obj", 8},
                                     {"cube_face_comments.obj", 8},
                                     {"cube_capitals.stl", 8},
                                     {"three_instanced_cubes.gltf", 3},
                                     {"cube_quantized.gltf", 1}})
    EXPECT_NEAR(litresIn(test::sharedFile("scenes/faults") / name), litres, 0.02 * litres) << name;
}

TEST_F(MeshScene, ThousandsOfFillsGiveTheirSum) {
  std::string text = R"(
    domain = { size = [2, 1, 1], cell = 0.025, gravity = [0, 0, 0] }
    time = { duration = 0.001 }
  )";
  for (int fill = 0; fill < 2000; ++fill) {
    text += fmt::format("[[fill]]\nsize = [0.05, 0.05, 0.05]\nposition = [{}, {}, {}]\n",
                        0.05 + fill % 20 * 0.1, 0.05 + fill / 20 % 10 * 0.1, 0.05 + fill / 200 % 10 * 0.1);
  }
  EXPECT_EQ(simulated(text)["particles"], 2000 * 8 * 8);
}

}  // namespace
}  // namespace meniscus
