#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "meniscus/image.h"
#include "meniscus/scene_file.h"
#include "support/scratch_folder.h"

namespace meniscus::test {
namespace {

TEST(SceneWriter, EveryBuiltInSceneComesBackWithItsOverrides) {
  const ScratchFolder folder;
  for (const std::string& name : builtInSceneNames()) {
    SceneRecipe recipe =
        readRecipe(name, {"liquid.viscosity=1e-5", "time.duration=0.3", "render.restir=true"});
    writeScene(recipe, "saved.toml");
    SceneRecipe saved = readRecipe("saved.toml");
    EXPECT_EQ(sceneOf(saved).time.duration, 0.3);
    sceneOf(recipe);
    EXPECT_EQ(fingerprintOf(saved), fingerprintOf(recipe)) << name;
    EXPECT_THAT(saved.text, testing::HasSubstr("\nduration = 0.3\n"));
  }
}

TEST(SceneWriter, MinusZeroIsZero) {
  const ScratchFolder folder;
  const SceneRecipe negative = readRecipe("dam", {"domain.gravity=[-0.0, -9.81, 0]"});
  writeScene(negative, "saved.toml");
  EXPECT_EQ(fingerprintOf(readRecipe("saved.toml")), fingerprintOf(negative));
  EXPECT_EQ(fingerprintOf(readRecipe("dam", {"domain.gravity=[0, -9.81, 0]"})), fingerprintOf(negative));
}

TEST(SceneWriter, RandomNumbersAndNamesComeBackExactly) {
  const ScratchFolder folder;
  const std::vector<std::pair<std::string, std::string>> typedAndMeant{
      {"a", "a"}, {"é", "é"},   {"\\\"", "\""}, {"'", "'"},   {"\\\\", "\\"},   {"\\n", "\n"},
      {"#", "#"}, {"]]", "]]"}, {" = ", " = "}, {"水", "水"}, {"\\u0001", "\1"}};
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const auto number = [&] { return std::pow(10, std::uniform_real_distribution(-8.0, 5.0)(random)); };
    std::vector<Solid> solids(1 + random() % 4);
    std::vector<std::string> overrides;
    for (Solid& solid : solids) {
      std::string typed = solid.name = std::to_string(overrides.size());
      for (unsigned left = random() % 8; left > 0; --left) {
        const auto& [spelling, letter] = typedAndMeant[random() % typedAndMeant.size()];
        typed += spelling;
        solid.name += letter;
      }
      solid.shape.radius = number();
      solid.keyframes = {{number(), Vec3{-number(), std::round(number()), 0}}};
      const auto& [time, position, rotation] = solid.keyframes[0];
      overrides.push_back(fmt::format(
          R"(solid[{}]={{name="{}", shape="Sphere", radius={}, keyframes=[{{time={}, position=[{}, {}, 0]}}]}})",
          overrides.size(), typed, solid.shape.radius, time, position->x, position->y));
    }
    writeScene(readRecipe("dam", overrides), "saved.toml");

    const auto valuesOf = [](const Solid& solid) {
      const auto& [time, position, rotation] = solid.keyframes.at(0);
      return std::tuple(solid.name, solid.shape.radius, time, position->x, position->y);
    };
    EXPECT_TRUE(std::ranges::equal(loadScene("saved.toml").solids, solids, {}, valuesOf, valuesOf))
        << readFile("saved.toml");
  }
}

TEST(SceneWriter, KeepsTextAndFindsFilesFromAnotherFolder) {
  const ScratchFolder folder;
  folder.write("in/a \"b\".obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
  writePng({1, 1, {255, 0, 0, 255}}, "in/red.png");
  SceneRecipe recipe = readRecipe(folder.write("in/scene.toml", R"(
domain = { size = [1, 1, 1], cell = 0.1 }
time.duration = 1
solid = [{ name = "é\\ \"x\"\n[y]", shape = "mesh", file = 'a "b".obj', texture = "red.png" },
         { shape = "mesh", file = "nowhere.obj" }]
)"));
  recipe.meshes[{"nowhere.obj", UpAxis::y}] = loadMesh("in/a \"b\".obj");
  std::filesystem::create_directory("out");
  writeScene(recipe, "out/saved.toml");

  const Scene saved = loadScene("out/saved.toml");
  EXPECT_EQ(saved.solids.at(0).name, "é\\ \"x\"\n[y]");
  EXPECT_EQ(saved.solids[0].paint.texture->width, 1);
  EXPECT_EQ(saved.solids.at(1).shape.mesh->vertices, saved.solids[0].shape.mesh->vertices);
  EXPECT_THAT(namesIn("out"), testing::ElementsAre("saved-nowhere.obj", "saved.toml"));
}

}  // namespace
}  // namespace meniscus::test
