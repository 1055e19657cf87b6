// The map as a script sees it: through messages, its state, and the command line.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <numbers>

#include "map/maps.h"
#include "meniscus/error.h"
#include "support/child_process.h"
#include "support/read_only.h"
#include "support/scratch_folder.h"

namespace meniscus {
namespace {

using nlohmann::json;
using test::awkwardGraph;
using test::liquidMap;
using test::Outcome;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;
using Numbers = std::vector<double>;

json stateOf(const SystemMap& map) { return json::parse(map.state()); }
json send(SystemMap& map, const json& message) { return json::parse(map.send(message.dump())); }
double reading(const SystemMap& map, const char* key) { return stateOf(map)["liquid"][key]; }

TEST(Liquid, VolumeHoldsOver900TumblingFrames) {
  for (const Graph& graph : {demoGraph(), awkwardGraph()}) {
    SystemMap map = liquidMap(graph, 0.6);
    const double volume = reading(map, "total_volume");
    for (int frame = 0; frame < 900; ++frame) test::tumble(map, 1.7, test::frame);
    EXPECT_GT(volume, 500);
    EXPECT_EQ(reading(map, "total_volume"), volume);
  }
}

TEST(Liquid, RunsDownEverySlopedPipeAtFourTilts) {
  SystemMap map = liquidMap(demoGraph(), 0.5);
  map.setYaw(25);
  for (const double tilt : {0, 70, 180, -110}) {
    map.setTilt(tilt);
    map.step(2);
    const json liquid = stateOf(map)["liquid"];
    int sloped = 0;
    for (std::size_t pipe = 0; pipe < 8; ++pipe) {
      const double slope = liquid["axial_gravity"][pipe];
      if (std::abs(slope) < 0.05) continue;
      ++sloped;
      const GraphEdge& edge = map.graph().edges[pipe];
      EXPECT_GT(slope * liquid["velocity"][pipe].get<double>(), 0);
      EXPECT_GT(slope * (map.tankShape(edge.to).centre.y - map.tankShape(edge.from).centre.y), 0);
    }
    EXPECT_GE(sloped, 6);
  }
}

TEST(Liquid, FallsWhenTheMapIsTipped) {
  SystemMap map = liquidMap(demoGraph(), 0.4);
  for (const double tilt : {90, -90, 180, 0}) {
    map.setTilt(tilt);
    const double before = reading(map, "fall_moment");
    map.step(10);
    EXPECT_GT(reading(map, "fall_moment"), before + 0.3) << tilt;
  }
}

TEST(Liquid, SettlesAtAKnownFallMoment) {
  SystemMap map = liquidMap(test::graphOf(R"(digraph { a [pos="0,1"]; b [pos="0,0"]; a -> b })"), 0.25);
  map.step(60);
  const json state = stateOf(map);
  EXPECT_NEAR(state["liquid"]["fall_moment"], -state["nodes"][1]["position"][1].get<double>(), 1e-4);
  EXPECT_THAT(Numbers(state["liquid"]["tank_level"]), Pointwise(DoubleNear(1e-3), {0, 60}));
}

TEST(Liquid, ANewLayoutReaimsThePipesAndKeepsTheVolume) {
  SystemMap map = liquidMap(demoGraph(), 0.5);
  map.step(1);
  const json before = stateOf(map)["liquid"];
  const json after = send(map, {{"type", "relayout"}, {"layout", "Force"}})["liquid"];
  EXPECT_EQ(after["total_volume"], before["total_volume"]);
  EXPECT_EQ(after["axial_gravity"],
            stateOf(liquidMap(demoGraph(), 0, {.layout = MapLayout::force}))["liquid"]["axial_gravity"]);
  EXPECT_NE(after["axial_gravity"], before["axial_gravity"]);
}

TEST(Gravity, IsAUnitVectorAimedAtOnceAndUntouchedByYawAlone) {
  SystemMap map = liquidMap(demoGraph(), 0.5);
  const json upright = stateOf(map)["liquid"];
  for (int yaw = -180; yaw <= 360; yaw += 45) {
    map.setTilt(0);
    const json turned = send(map, {{"type", "set_yaw"}, {"degrees", yaw}});
    EXPECT_EQ(Numbers(turned["gravity"]), (Numbers{0, -1, 0}));
    EXPECT_EQ(turned["liquid"], upright);
    for (int tilt = 50; tilt <= 400; tilt += 50) {
      const double t = tilt * std::numbers::pi / 180, psi = yaw * std::numbers::pi / 180;
      EXPECT_THAT(Numbers(send(map, {{"type", "tilt_by"}, {"degrees", 50}})["gravity"]),
                  Pointwise(DoubleNear(1e-12),
                            {std::sin(t) * std::cos(psi), -std::cos(t), std::sin(t) * std::sin(psi)}));
    }
  }
}

TEST(Runs, TwoAreIdenticalAndAnotherSeedDiffers) {
  const auto run = [](int seed) {
    SystemMap map = liquidMap(awkwardGraph(), 0, {.width = 400, .height = 300, .layout = MapLayout::force});
    send(map, {{"type", "charge"}, {"seed", seed}, {"level", 0.6}});
    for (int frame = 0; frame < 50; ++frame) test::tumble(map, 3, test::frame);
    return std::tuple(map.state(), map.svg(), map.paint().rgba);
  };
  EXPECT_TRUE(run(1) == run(1));
  EXPECT_FALSE(run(1) == run(2));
}

TEST(Dye, IsTheDefaultAndIsUntouchedByTilt) {
  SystemMap map(demoGraph(), {.width = 400, .height = 300});
  map.step(0.7);
  const json before = stateOf(map);
  const Image picture = map.paint();
  EXPECT_EQ(send(map, {{"type", "set_tilt"}, {"degrees", 60}}), before);
  EXPECT_TRUE(map.paint().rgba == picture.rgba);
  for (const char* key : {"liquid", "tilt", "gravity"}) EXPECT_FALSE(before.contains(key)) << key;
}

TEST(Messages, GeometryAnswersWithTheShapes) {
  SystemMap map = liquidMap(demoGraph(), 0.5);
  const json geometry = send(map, {{"type", "geometry"}})["geometry"];
  EXPECT_EQ(geometry["tanks"][6]["radius"], map.tankShape(6).radius);
  EXPECT_EQ(geometry["pipes"][7]["bands"][0]["surface"][3][1], map.pipeShape(7).bands[0].surface[3].y);
}

TEST(Messages, AWrongOneChangesNothing) {
  SystemMap map = liquidMap(awkwardGraph(), 0.5);
  const std::string before = map.state();
  for (const char* message :
       {"", "[]", "{", R"({"type": 3})", R"({"type": "spin"})", R"({"type": "step"})",
        R"({"type": "step", "dt": -1})", R"({"type": "set_tilt", "degrees": 1e300})",
        R"({"type": "charge", "seed": -1, "level": 0})", R"({"type": "charge", "seed": 1, "level": 2})",
        R"({"type": "relayout", "layout": "given"})"}) {
    EXPECT_THROW(map.send(message), InputError) << message;
    EXPECT_EQ(map.state(), before) << message;
  }
}

TEST(Messages, AreTakenAsTypedOrAnsweredWithTheMend) {
  SystemMap map = liquidMap(demoGraph(), 0.5);
  EXPECT_EQ(json::parse(map.send("\xEF\xBB\xBF{\"type\": \"Set_Tilt\", \"degrees\": 2}\r"))["tilt"], 2);
  for (const auto& mistake :
       {std::pair{R"({"type": "setp"})", R"(did you mean "step"?)"},
        {R"({"type": "spin"})", "use one of: set_tilt, "},
        {R"({"type": "relayout", "layout": "Forced"})", R"(did you mean "force"?)"},
        {R"({"type": "set_yaw", "degree": 1})", R"(it has "degree"; did you mean "degrees"?)"},
        {R"({"type": "step", "dt": NaN})", R"(after the key "dt")"},
        {R"({"type": "step", "dt": -1})", "dt, is -1"}}) {
    EXPECT_THAT([&] { map.send(mistake.first); },
                testing::ThrowsMessage<InputError>(HasSubstr(mistake.second)));
  }
}

Outcome runMap(const std::string& arguments) {
  return test::runProgram({"sh", "-c", "\"$0\" map --size 160,120 " + arguments, MENISCUS_PROGRAM});
}

TEST(Command, EveryFormatEndsInTheSameState) {
  const test::ScratchFolder folder;
  std::set<std::string> states;
  for (const std::string ending : {"png", "SVG", "mp4"}) {
    const Outcome outcome =
        runMap("--tilt -30 --sway 20 --seconds 0.2 --level 0.25 --state - -o new/demo." + ending);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    states.insert(outcome.out);
  }
  ASSERT_EQ(states.size(), 1U);
  const json state = json::parse(*states.begin());
  EXPECT_EQ(state["tilt"], -30);
  EXPECT_NEAR(state["liquid"]["total_volume"], 0.25 * (8 * 48 + 6 * 96 + 160), 1e-4);
  EXPECT_EQ(test::probeVideo("new/demo.png", "width,height"), "160,120");
  EXPECT_EQ(test::probeVideo("new/demo.mp4", "nb_read_frames"), "7");
  EXPECT_THAT(test::readFile("new/demo.SVG"), HasSubstr(">database</tspan>"));
}

TEST(Command, AVideoOfNoTimeHasOneFrame) {
  const test::ScratchFolder folder;
  const Outcome outcome = runMap("--seconds 0 -o still.mp4");
  EXPECT_THAT(outcome.err, HasSubstr("0/1 frames"));
  EXPECT_EQ(test::probeVideo("still.mp4", "nb_read_frames"), "1");
}

TEST(Command, AFailedPictureOrVideoStillLeavesTheState) {
  const test::ScratchFolder folder;
  const std::string whole = runMap("--seconds 0.2 --state -").out;
  for (const auto& [condition, file, fault] : {std::tuple{"env PATH=.", "map.mp4", "cannot start ffmpeg"},
                                               {"prlimit --fsize=2500", "map.mp4", "File too large"},
                                               {"prlimit --fsize=2500", "map.png", "File too large"},
                                               {"prlimit --fsize=2500", "map.svg", "File too large"}}) {
    const std::string command =
        condition + std::string(" \"$0\" map --size 320,240 --seconds 0.2 --state s.json -o ");
    const Outcome outcome = test::runProgram({"sh", "-c", command + file, MENISCUS_PROGRAM});
    EXPECT_EQ(outcome.status, 1) << file;
    EXPECT_THAT(outcome.err, HasSubstr(fault));
    EXPECT_THAT(test::namesIn("."), testing::ElementsAre(".meniscus", "s.json"));
    EXPECT_EQ(test::readFile("s.json"), whole);
    std::filesystem::remove("s.json");
  }
}

TEST(Command, AReadOnlyFolderIsRefusedBeforeTheRun) {
  const test::ScratchFolder folder;
  const test::ReadOnly locked(".");
  const Outcome outcome = locked.run({MENISCUS_PROGRAM, "map", "--seconds", "3600", "--sway", "30"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write in .: Permission denied"));
}

TEST(Command, AnEmptyGraphWorks) {
  const test::ScratchFolder folder;
  EXPECT_EQ(runMap(folder.write("empty.dot", "digraph {}") + " -o empty.png --state state.json").status, 0);
  const json state = json::parse(test::readFile("state.json"));
  EXPECT_EQ(state["nodes"], json::array());
  EXPECT_EQ(state["liquid"]["fall_moment"], 0);
}

TEST(Command, AnswersEachLineOfStandardInput) {
  const test::ScratchFolder folder;
  folder.write("lines",
               "{\"type\": \"set_tilt\", \"degrees\": 45}\r\n\nnonsense\n{\"type\": \"step\", \"dt\": 0.5}");
  const Outcome outcome = runMap("--messages < lines");
  std::istringstream answers(outcome.out);
  json tilted, refused, stepped;
  answers >> tilted >> refused >> stepped;
  EXPECT_EQ(tilted["tilt"], 45);
  EXPECT_EQ(refused["line"], 3);
  EXPECT_EQ(stepped["time"], 0.5);
  EXPECT_EQ(outcome.status, 2);
}

TEST(Command, BadInputExitsWith2AndLosesNothing) {
  const test::ScratchFolder folder;
  folder.write("bad.dot", "digraph {\n a -> \n}");
  const std::string graph = R"({"nodes": [], "links": []})";
  folder.write("graph.json", graph);
  for (const auto& [arguments, fault] : {std::pair{"bad.dot", "bad.dot: syntax error in line 3"},
                                         {"absent.dot", "absent.dot: cannot be read"},
                                         {"graph.json --state ./graph.json", "is the graph itself"},
                                         {"-o map.gif", ".png, .svg or .mp4"},
                                         {"--level 1.5", "level is 1.5"},
                                         {"--seed -1", "--seed is -1"},
                                         {"-o a.svg --state ./a.svg", "give each its own file"},
                                         {"--seconds nan", "--seconds is nan"}}) {
    const Outcome outcome = runMap(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(fault));
  }
  EXPECT_THAT(test::namesIn("."), testing::ElementsAre("bad.dot", "graph.json"));
  EXPECT_EQ(test::readFile("graph.json"), graph);
}

}  // namespace
}  // namespace meniscus
