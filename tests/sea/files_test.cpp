// The keys of a sea and of a tank's motion, and the motion's CSV record.
#include <gmock/gmock.h>

#include "io/scene/scene_settings.h"
#include "meniscus/scene_file.h"
#include "support/scratch_folder.h"

namespace meniscus::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

const std::string tank = "[time]\nduration = 2\n[domain]\nsize = [4, 2, 3]\ncell = 0.1\n";

TEST(SeaKeys, ReachTheirMembersAlsoOnceWritten) {
  const ScratchFolder scratch;
  writeScene(readRecipe(scratch.write("a.toml", tank + R"([sea]
level = 1
sides = ["+x", "-x"]
levels = [0.5, 1]
current = [0.2, 0, 0]
[[sea.wave]]
kind = "JONSWAP"
height = 0.1
period = 2
spread = 10
)"),
                        {"sea.wave[1]={kind = 'solitary', height = 0.2, delay = 3}"}),
             "b.toml");
  const Sea sea = loadScene("b.toml").sea.value();
  EXPECT_THAT(sea.sides, ElementsAre(Side::plusX, Side::minusX));
  EXPECT_THAT(sea.levels, ElementsAre(0.5, 1));
  EXPECT_EQ(sea.current.x, 0.2);
  EXPECT_THAT(sea.waves,
              ElementsAre(FieldsAre(WaveKind::jonswap, 0.1, 2, FieldsAre(1, 0, 0), Optional(10), 0),
                          FieldsAre(WaveKind::solitary, 0.2, 0, FieldsAre(1, 0, 0), std::nullopt, 3)));
}

TEST(SeaKeys, ThatCannotWorkAreRefusedWithTheCause) {
  const ScratchFolder scratch;
  scratch.write("a.toml", tank + "[sea]\nlevel = 1\nsides = ['-x', '+x']\n");
  for (const auto& [setting, message] : std::vector<std::pair<std::string, std::string>>{
           {"sea.level=2", "between the domain's floor and its top"},
           {"sea.sides=['-y']", "set sea.depth"},
           {"sea.depth=0.5", "add a solid as the bed"},
           {"sea.levels=[1]", "give one for each"},
           {"sea.current=[0, 0, 1]", "from one wall into another"},
           {"sea.follow=boat", "boat"},
           {"sea.wave=[{height = 0.5, period = 1}]", "would break"},
           {"sea.wave=[{height = 0.1, period = 1, direction = [1, 1, 0]}]", "must be level"},
           {"domain.open=['+x']", "also in domain.open"},
           {"domain.gravity=[0, 0, -9.81]", "straight down"},
           {"domain.keyframes=[{time = 0}]", "a tank that moves"}}) {
    const std::vector overrides{setting};
    EXPECT_THAT([&] { loadScene("a.toml", overrides); }, ThrowsMessage<InputError>(HasSubstr(message)))
        << setting;
  }
}

TEST(MotionFile, IsTheSameHoweverItWasSaved) {
  const ScratchFolder scratch;
  scratch.write("a.toml", tank + "origin = [10, 0, 0]\nmotion = 'm.csv'\n");
  for (const char* text :
       {"time,x,rz\n0,0,0\n0.5,0.25,90\n",
        "\xEF\xBB\xBF\"Time (s)\",\"X [m]\",\"RZ (deg)\"\r\n0, 0, 0\r\n\r\n+0.5, 2.5E-1, 90,\r\n,,\r\n",
        "# Run 4\nrz [rad];t [ms];x [mm]\n0;0;0\n1,5707963267948966;500;250",
        "t\tx\trz\r0\t0\t0\r0,5\t0,25\t90\r"}) {
    scratch.write("m.csv", text);
    const std::vector<Keyframe> keyframes = loadScene("a.toml").domain.keyframes;
    ASSERT_EQ(keyframes.size(), 2) << text;
    EXPECT_THAT(keyframes[1], FieldsAre(0.5, Optional(FieldsAre(10.25, 0, 0)),
                                        Optional(FieldsAre(0, 0, testing::DoubleEq(90)))))
        << text;
  }
}

TEST(MotionFile, AFaultNamesItsLine) {
  const ScratchFolder scratch;
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"0,1\n1,2\n", "m.csv:1: the column \"0\" is unknown"},
           {"time,x [ft]\n", "m.csv:1: the unit"},
           {"x,y\n", "no column for the time"},
           {"time,x\n0,0\n0,5,1,5\n", "m.csv:3: there are 4 values for 2 columns"},
           {"time,x\n0,0\n1,nan\n", "m.csv:3: \"nan\" is not a number"},
           {"time,x\n1,0\n1,1\n", "m.csv:3: the time must"},
           {"time,x\n0,0\n", "at least two rows"}}) {
    scratch.write("m.csv", text);
    EXPECT_THAT([] { loadMotion("m.csv"); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

TEST(MotionFile, ThatIsEditedChangesTheSimulation) {
  const ScratchFolder scratch;
  SceneRecipe recipe = readRecipe(scratch.write("a.toml", tank + "motion = 'm.csv'\n"));
  scratch.write("m.csv", "time,x\n0,0\n1,1\n");
  sceneOf(recipe);
  const std::string before = simulationDigest(recipe);
  scratch.write("m.csv", "time,x\n0,0\n1,2\n");
  EXPECT_NE(simulationDigest(recipe), before);
}

}  // namespace
}  // namespace meniscus::test
