#include "meniscus/scene_file.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "io/scene/scene_keys.h"
#include "support/scratch_folder.h"
#include "support/shared_files.h"

namespace meniscus {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Optional;
using testing::StartsWith;

// Five lines, so that what a test appends starts on line 6.
const std::string tank = "[domain]\nsize = [1, 2, 3]\ncell = 0.1\n[time]\nduration = 2\n";

const std::string everyKey = R"(
probe = [{ name = "h", kind = "height", position = [0.5, 0, 0.25] },
         { kind = "volume", shape = "sphere", radius = 0.3 }]
[domain]
size = [1, 2, 3]
cell = 0.1
gravity = [1, -2, 0.5]
[time]
duration = 2
fps = 24
step = 0.01
[liquid]
density = 900
transfer = "FLIP"
flip_ratio = 0.5
pressure_tolerance = 1e-5
[[fill]]
size = [0.1, 0.2, 0.3]
position = [4, 5, 6]
rotation = [7, 8, 9]
velocity = [-1, -2, -3]
[[solid]]
name = "post"
shape = "Capsule"
radius = 0.25
height = 0.75
color = [0.1, 0.2, 0.3]
[[solid]]
shape = "mesh"
file = "parts/wedge.obj"
scale = 0.001
up = "Z"
material = "glass"
[camera]
position = [1, 2, 9]
target = [0, 1, 0]
fov = 45
[[light]]
kind = "sun"
direction = [0, -1, 1]
color = [1, 0.5, 0.25]
intensity = 3
[render]
size = [320.0, 180]
samples = 2
)";

class SceneFile : public testing::Test {
 protected:
  SceneFile() { scratch.write("my scenes/parts/wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 0 2\nf 1 2 3\n"); }

  std::string verdict(const std::string& text, const std::vector<std::string>& overrides = {}) const {
    try {
      loadScene(scratch.write("a.toml", text), overrides);
      return "valid";
    } catch (const InputError& error) {
      return error.what();
    }
  }

  static auto says(const std::string& start, const std::string& mend) {
    return AllOf(StartsWith(start), HasSubstr(mend));
  }

  test::ScratchFolder scratch;
};

TEST_F(SceneFile, EveryKeyReachesItsMemberHoweverTheFileWasSaved) {
  std::string windows = "\xEF\xBB\xBF";
  for (char letter : everyKey) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  for (const std::string& text : {everyKey, windows}) {
    const Scene scene = loadScene(scratch.write("my scenes/a.toml", text));
    EXPECT_THAT(scene.domain.size, FieldsAre(1, 2, 3));
    EXPECT_EQ(scene.domain.cell, 0.1);
    EXPECT_THAT(scene.domain.gravity, FieldsAre(1, -2, 0.5));
    EXPECT_THAT(scene.time, FieldsAre(2, 24, Optional(0.01), 0, 0, false));
    EXPECT_EQ(scene.liquid.density, 900);
    EXPECT_EQ(scene.liquid.transfer, Transfer::flip);
    EXPECT_EQ(scene.liquid.flipRatio, 0.5);
    EXPECT_EQ(scene.liquid.pressureTolerance, 1e-5);

    const Fill& fill = scene.fills.at(0);
    EXPECT_THAT(fill.shape.size, FieldsAre(0.1, 0.2, 0.3));
    EXPECT_THAT(fill.shape.position, FieldsAre(4, 5, 6));
    EXPECT_THAT(fill.shape.rotation, FieldsAre(7, 8, 9));
    EXPECT_THAT(fill.velocity, FieldsAre(-1, -2, -3));
    const Solid& post = scene.solids.at(0);
    EXPECT_EQ(post.name, "post");
    EXPECT_EQ(post.shape.kind, ShapeKind::capsule);
    EXPECT_EQ(post.shape.radius, 0.25);
    EXPECT_EQ(post.shape.height, 0.75);
    EXPECT_THAT(post.color, FieldsAre(0.1, 0.2, 0.3));
    const Solid& wedge = scene.solids.at(1);
    EXPECT_EQ(wedge.material, Material::glass);
    EXPECT_EQ(wedge.shape.scale, 0.001);
    EXPECT_THAT(wedge.shape.mesh->vertices, Contains(ElementsAre(0, 2, 0)));

    EXPECT_EQ(scene.probes.at(0).name, "h");
    EXPECT_THAT(scene.probes.at(0).shape.position, FieldsAre(0.5, 0, 0.25));
    EXPECT_EQ(scene.probes.at(1).name, "probe[1]");
    EXPECT_EQ(scene.probes.at(1).kind, ProbeKind::volume);
    EXPECT_EQ(scene.probes.at(1).shape.radius, 0.3);
    EXPECT_THAT(scene.camera.position.value(), FieldsAre(1, 2, 9));
    EXPECT_THAT(scene.camera.target.value(), FieldsAre(0, 1, 0));
    EXPECT_EQ(scene.camera.fov, 45);
    EXPECT_THAT(scene.lights.at(0).direction.value(), FieldsAre(0, -1, 1));
    EXPECT_THAT(scene.lights.at(0).color, FieldsAre(1, 0.5, 0.25));
    EXPECT_EQ(scene.lights.at(0).intensity, 3);
    EXPECT_THAT(scene.render.size, ElementsAre(320, 180));
    EXPECT_EQ(scene.render.samples, 2);
  }
}

TEST_F(SceneFile, AnErrorNamesFileLineKeyAndMend) {
  const std::vector<std::array<std::string, 3>> cases{
      {"fsp = 30", "a.toml:6: time.fsp: ", R"(did you mean "fps"?)"},
      {"[[fills]]", "a.toml:6: fills: ", R"(did you mean "fill"?)"},
      {"[[fill]]\nsise = [1, 1, 1]", "a.toml:7: fill[0].sise: ", R"(did you mean "size"?)"},
      {"[camera]\nlens = 50", "a.toml:7: camera.lens: ", "position, target, fov"},
      {"[liquid]\ntransfer = 'flop'", "a.toml:7: liquid.transfer: ", R"(did you mean "flip"?)"},
      {"[[fill]]\nshape = 'sphere'\nsize = [1, 1, 1]",
       "a.toml:8: fill[0].size: ", R"(did you mean "radius"?)"},
      {"[[probe]]\nkind = 'height'\nradius = 1", "a.toml:8: probe[0].radius: ", R"(kind = "volume")"},
      {"[[light]]\nkind = 'sky'\ndirection = [0, 1, 0]", "a.toml:8: light[0].direction: ", R"(kind = "sun")"},
      {"\n[[solid]]\nshape = 'sphere'", "a.toml:7: solid[0].radius: ", "is missing"},
      {"fps = '30'", "a.toml:6: time.fps: ", "without quotes"},
      {"[camera]\ntarget = [1, 2]", "a.toml:7: camera.target: ", "3 numbers"},
      {"[render]\nsamples = 1.5", "a.toml:7: render.samples: ", "whole number"},
      {"[fill]\nsize = [1, 1, 1]", "a.toml:6: fill: ", "[[fill]]"},
      {"[[camera]]", "a.toml:6: camera: ", "[camera]"},
      {"[[fill]]\nshape = 'plane'\n[[fill]]\nsize = [1, -1, 1]", "a.toml:9: fill[1].size: ", "negative"},
      {"[[solid]]\nshape = 'mesh'\nfile = 'cow.obj'", "a.toml:8: solid[0].file: ", "cow.obj: No such file"},
      {"[[emitter]]", "a.toml:6: emitter[0].radius: ", "is missing"},
      {"[[solid]]\nshape = 'plane'\ndensity = 500", "a.toml:8: solid[0].density: ", "plane"},
      {"[[solid]]\nshape = 'plane'\nkeyframes = [{time = 1}, {time = 1}]",
       "a.toml:8: solid[0].keyframes[1].time: ", "later"},
      {R"(file = "C:\Users\cow.obj")", "a.toml:6: ", "single quotes"},
      {R"(file = "parts\cow.obj")", "a.toml:6: ", "single quotes"},
      {"fps = 0,5", "a.toml:6: ", "not valid TOML"},
  };
  for (const auto& [extra, start, mend] : cases) EXPECT_THAT(verdict(tank + extra), says(start, mend));
  EXPECT_THAT(verdict("probe = [\n{ name = 'a' },\n{ name = 'a' }]\n" + tank),
              says("a.toml:3: probe[1].name: ", "rename"));
  EXPECT_THAT(verdict(""), says("a.toml: domain.size: ", "is missing"));
}

TEST_F(SceneFile, APathMayHaveBackslashes) {
  EXPECT_EQ(verdict(tank + R"([[solid]]
    shape = "mesh"
    file = 'my scenes\parts\wedge.obj')"),
            "valid");
}

TEST_F(SceneFile, NestingIsBounded) {
  const auto repeated = [](const std::string& part) {
    std::string text;
    for (int count = 0; count < 200'000; ++count) text += part;
    return text;
  };
  EXPECT_THAT(verdict(tank + "x = " + repeated("[")), says("a.toml:6: ", "depth of 256"));
  EXPECT_THAT(verdict(tank + repeated("a.") + "a = 1"), says("a.toml:6: ", "more than 64 parts"));
  EXPECT_THAT(verdict(tank + "[" + repeated("a.") + "a]"), says("a.toml:6: ", "more than 64 parts"));
  EXPECT_THAT(verdict(tank, {repeated("a.") + "a=1"}), says("--set", "more than 64 parts"));
  EXPECT_THAT(verdict(tank, {"a" + repeated("[0]") + "=1"}), says("--set", "more than 64 parts"));
  EXPECT_EQ(verdict(tank + "# " + repeated("0.5 ")), "valid");
}

TEST_F(SceneFile, OverridesReplaceAndAddKeys) {
  const Scene scene = loadScene("dam", {"domain.cell=1", "domain.cell = 0.02", "liquid.transfer=flip",
                                        "render.size=[320,180]", "fill[0].size[1]=0.5", "probe[0].name=a=b c",
                                        "light[0].kind='sky'", "fill[1]={shape='sphere', radius=0.1}"});
  EXPECT_EQ(scene.domain.cell, 0.02);
  EXPECT_EQ(scene.liquid.transfer, Transfer::flip);
  EXPECT_THAT(scene.render.size, ElementsAre(320, 180));
  EXPECT_THAT(scene.fills.at(0).shape.size, FieldsAre(1, 0.5, 1));
  EXPECT_EQ(scene.fills.at(1).shape.radius, 0.1);
  EXPECT_EQ(scene.probes.at(0).name, "a=b c");
  EXPECT_EQ(scene.lights.at(0).kind, LightKind::sky);
}

TEST_F(SceneFile, AnErrorInAnOverrideNamesTheOption) {
  const std::vector<std::array<std::string, 2>> cases{
      {"domain.cell=nan", "NaN"},        {"domain.cel=1", R"("cell"?)"},  {"domian.cell=1", R"("domain"?)"},
      {"domain.size[1]=0", "zero"},      {"domain.cell", "KEY=VALUE"},    {"=1", "KEY=VALUE"},
      {"render.size=[1,", "array"},      {"fill[2].radius=1", "fill[0]"}, {"domain.cell.x=1", "not a table"},
      {"fill[0].shape=sphere", "radius"}};
  for (const auto& [option, mend] : cases)
    EXPECT_THAT(verdict(tank, {option}), says("--set " + option, mend));
  EXPECT_THAT(verdict(tank, {"domain.size=[900000,1,1]"}),
              says("a.toml:3, with --set domain.size=", "1000000"));
  EXPECT_THAT(verdict(tank + "fps = 0", {"domain.cell=0.2"}), says("a.toml:6: time.fps", "zero"));
}

TEST_F(SceneFile, ADamagedFileIsReadOrRefusedByName) {
  std::mt19937 random(1);
  const std::string letters = "[]{}=.,\"'\n#-e019 \xff";
  for (int trial = 0; trial < 500; ++trial) {
    std::string text = everyKey;
    text.replace(text.find("parts/"), 0, "my scenes/");
    const std::size_t at = random() % text.size();
    const std::size_t length = random() % 8;
    text.replace(at, length, 1, letters[random() % letters.size()]);
    ASSERT_THAT(verdict(text), testing::AnyOf("valid", StartsWith("a.toml:"))) << text;
  }
}

TEST_F(SceneFile, EverySceneInTheRepositoryIsBuiltIn) {
  std::set<std::string> files;
  for (const std::string& name : builtInSceneNames()) {
    EXPECT_NO_THROW(loadScene(name)) << name;
    files.insert(name + ".toml");
  }
  std::set<std::string> expected = test::namesIn(MENISCUS_SOURCE_DIR "/scenes");
  std::erase_if(expected, [](const std::string& name) { return !name.ends_with(".toml"); });
  EXPECT_EQ(files, expected);
}

TEST_F(SceneFile, AFileHidesABuiltInSceneButAFolderDoesNot) {
  EXPECT_THAT([] { loadScene("damm"); },
              testing::ThrowsMessage<InputError>(says("damm: ", R"(mean "dam"?)")));
  std::filesystem::create_directory("dam");
  EXPECT_EQ(loadScene("dam").domain.cell, 0.04);
  std::filesystem::remove("dam");
  EXPECT_EQ(loadScene(scratch.write("dam", tank)).domain.cell, 0.1);
}

TEST_F(SceneFile, ReadsOtherPeoplesScenes) {
  SKIP_WITHOUT_SHARED_FILES();
  EXPECT_EQ(loadScene(test::sharedFile("scenes/marin.toml")).probes.at(5).kind, ProbeKind::pressure);
  EXPECT_EQ(loadScene(test::sharedFile("scenes/spot.toml")).solids.at(0).shape.mesh->triangles.size(), 5856);
  EXPECT_EQ(loadScene(test::sharedFile("scenes/dam.toml")).time.step, loadScene("dam").time.step);
}

/// From the heading that has `title` to the next one.
std::string section(const std::string& page, const std::string& title) {
  const std::size_t start = page.find("\n## " + title);
  return start == std::string::npos ? "" : page.substr(start, page.find("\n## ", start + 1) - start);
}

TEST_F(SceneFile, TheManualHasARowForEveryKeyUnderItsTable) {
  const std::string manual = test::readFile(MENISCUS_SOURCE_DIR "/docs/scenes.md");
  const std::set<std::string> keys = sceneKeys();
  ASSERT_THAT(keys, testing::IsSupersetOf({"domain.cell", "probe.up", "light.intensity"}));
  for (const std::string& key : keys) {
    const std::size_t dot = key.rfind('.');
    if (dot == std::string::npos) continue;
    const std::string table = key.substr(0, dot);
    std::string rows = section(manual, "`[" + table + "]`") + section(manual, "`[[" + table + "]]`");
    if (rows.find("(#shapes)") != std::string::npos) rows += section(manual, "Shapes");
    EXPECT_NE(rows.find(fmt::format("\n| `{}` |", key.substr(dot + 1))), std::string::npos) << key;
  }
}

TEST_F(SceneFile, TheManualsExampleIsValid) {
  const std::string manual = test::readFile(MENISCUS_SOURCE_DIR "/docs/scenes.md");
  const std::string fence = "```toml\n";
  const std::size_t start = manual.find(fence) + fence.size();
  EXPECT_EQ(verdict(manual.substr(start, manual.find("```", start) - start)), "valid");
}

}  // namespace
}  // namespace meniscus
