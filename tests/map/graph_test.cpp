// Reading graphs, and laying them out.
#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include "map/layout/layout.h"
#include "map/maps.h"
#include "meniscus/error.h"
#include "support/extremes.h"
#include "support/shared_files.h"

namespace meniscus {
namespace {

using test::graphOf;
using testing::HasSubstr;

/// Everything that was read, on one line.
std::string summaryOf(std::string_view text) {
  const Graph graph = graphOf(text);
  std::ostringstream summary;
  for (const GraphNode& node : graph.nodes) {
    summary << node.name << '=' << node.label;
    if (const auto& at = node.position) summary << '@' << (*at)[0] << ',' << (*at)[1] << ',' << (*at)[2];
    if (node.tank.capacity != 96)
      summary << '/' << node.tank.capacity << '+' << node.tank.inflow << '-' << node.tank.outflow;
    summary << ' ';
  }
  for (const GraphEdge& edge : graph.edges) {
    summary << edge.from << (graph.directed ? '>' : '-') << edge.to << edge.label << ' ';
  }
  return summary.str();
}

std::string faultOf(std::string_view text) {
  try {
    graphOf(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Reading, SharedGraphsHaveTheirPublishedCounts) {
  SKIP_WITHOUT_SHARED_FILES();
  using Counts = std::tuple<const char*, std::size_t, std::size_t>;
  for (const auto& [name, nodes, edges] :
       {Counts{"terraform_hashi_demo.dot", 18, 23}, Counts{"upipe_libraries.dot", 21, 32},
        Counts{"nfldb_schema.dot", 7, 13}, Counts{"NaN.gv", 76, 121}, Counts{"russian.gv", 11, 7},
        Counts{"html2.gv", 4, 3}}) {
    const Graph graph = readGraph(test::sharedFile("data/graphs") / name);
    EXPECT_EQ(graph.nodes.size(), nodes) << name;
    EXPECT_EQ(graph.edges.size(), edges) << name;
  }
}

TEST(Reading, DotAndJsonGiveTheSameGraph) {
  const std::string expected = "a=A@1,2,0/10+2-0.5 b=b@3,4,5 1>0up 0>1 0>1 1>1 ";
  EXPECT_EQ(summaryOf(R"(digraph { a [label=A pos="1,2!" capacity=10 inflow=2 outflow=.5]; b [pos="3, 4, 5"]
                                   b -> a [label=up]; a:port -> b; a -> b -> b })"),
            expected);
  EXPECT_EQ(
      summaryOf(
          R"({"nodes": [{"id": "a", "label": "A", "x": 1, "y": 2, "capacity": "10", "inflow": 2, "outflow": 0.5},
                                    {"id": "b", "pos": [3, 4, 5]}],
                          "edges": [{"source": "b", "target": "a", "label": "up"}, {"from": "a", "to": "b"},
                                    {"source": {"id": "a"}, "target": "b"}, {"source": "b", "target": "b"}]})"),
      expected);
}

TEST(Reading, JsonNumbersAreIdsIfNodesHaveIdsAndPlacesIfNot) {
  const std::string links = R"(, "directed": false, "links": [{"source": 0, "target": 1}]})";
  EXPECT_EQ(summaryOf(R"({"nodes": [{"id": 1}, {"id": 0}])" + links), "1=1 0=0 1-0 ");
  EXPECT_EQ(summaryOf(R"({"nodes": [{"name": "1"}, {"name": "0"}])" + links), "1=1 0=0 0-1 ");
}

TEST(Reading, DotLabelsBecomePlainLines) {
  EXPECT_EQ(summaryOf(R"(graph { a [label="\N:\none\ltwo\l"] })"), "a=a:\none\ntwo ");
  EXPECT_EQ(summaryOf(R"(graph { a [shape=record label="{<p> x|y \| z}"] })"), "a=x\ny | z ");
  EXPECT_EQ(summaryOf("graph { a [label=<<TABLE><TR><TD>caf&eacute;</TD><TD>&lt;<B>b</B></TD></TR>"
                      "<TR><TD>c<BR/>d</TD></TR></TABLE>>] }"),
            "a=café <b\nc\nd ");
  EXPECT_EQ(summaryOf("graph { charset=Latin1; caf\xe9 }"), "café=café ");
}

TEST(Reading, AByteOrderMarkAndWindowsLineEndsChangeNothing) {
  EXPECT_EQ(summaryOf("\xEF\xBB\xBFgraph {\r\n\"a\\\r\nb\" -- c\r\n}\r\n"), "ab=ab c=c 0-1 ");
  EXPECT_EQ(summaryOf("\xEF\xBB\xBF{\"nodes\": [\"a\"],\r\n\"links\": []}\r\n"), "a=a ");
}

TEST(Reading, AFaultNamesItsLineAndSpoilsNoLaterRead) {
  const std::string nodes = "{\"nodes\": [\n{\"id\": \"a\", \"more\": [{}, 1]},\n";
  const std::pair<std::string, const char*> cases[] = {
      {"digraph {\na -> b\nc -> ;\n}", "test: syntax error in line 3"},
      {"digraph {\na -- b }", "line 2"},
      {"digraph {\na [label=\"open", "line 2"},
      {"digraph {\na [label=<<b>", "line 2"},
      {"digraph { a }\n\n}", "line 3"},
      {"digraph {\n/* open", "line 2"},
      {"digraph { a } graph { b }", "holds 2 graphs"},
      {"", "line 1: there is no graph"},
      {"graph {\n\ncaf\xe9 }", "line 3: this is not UTF-8"},
      {std::string("\xff\xfeg\0r\0", 6), "line 1: this is not UTF-8"},
      {"graph {\na [capacity=5]\nb [capacity=\"1,5\"] }", R"(line 3: node "b": capacity is "1,5")"},
      {"graph {\na [capacity=0] }", "line 2: node \"a\": capacity is 0"},
      {"graph {\na [pos=\"nan,1\"] }", "line 2: node \"a\": a coordinate is nan"},
      {nodes + "]}", "line 3: syntax error"},
      {nodes + R"({"id": "a"}], "links": []})", R"(line 3: "nodes": a second node is called "a")"},
      {nodes + R"({"inflow": -1}], "links": []})", R"(line 3: "nodes": inflow is -1)"},
      {nodes + R"({"inflow": 1e999}], "links": []})", "line 3: number overflow"},
      {nodes + "7], \"links\": [\n{\"source\": \"a\", \"target\": \"z\"}]}",
       R"(line 4: "links": no node is called "z")"},
      {nodes + "7],\n\"links\": 3}", "line 4: \"links\": must be a list"},
      {nodes + "7]}", "needs both lists"},
      {nodes + R"(7], "Links": []})", R"(it has "Links"; did you mean "links"?)"},
      {nodes + R"(7], "links": [{"source": 7, "traget": 7}]})", R"(did you mean "target"?)"},
      {nodes + R"({"capacity": NaN}]})", R"(after the key "capacity")"},
      {"graph { a [outflow=inf] }", "outflow is inf"},
  };
  for (const auto& [text, fault] : cases) {
    EXPECT_THAT(faultOf(text), HasSubstr(fault)) << text;
    EXPECT_EQ(summaryOf("graph { a -- b }"), "a=a b=b 0-1 ") << text;
  }
}

TEST(Reading, WhatIsProbablyNotMeantGetsAWarning) {
  const auto capacity = HasSubstr(R"(key "capcity" is ignored; did you mean "capacity"?)");
  const auto inflow = HasSubstr(R"(key "Inflow" is ignored; did you mean "inflow"?)");
  EXPECT_THAT(graphOf("graph { a [capcity=5 xlabel=x opacity=1]; b [Inflow=1 capcity=2] }").warnings,
              testing::UnorderedElementsAre(capacity, inflow));
  EXPECT_THAT(
      graphOf(R"({"nodes": [{"capcity": 5, "opacity": 1}, {"Inflow": 1, "capcity": 2}], "links": []})")
          .warnings,
      testing::UnorderedElementsAre(capacity, inflow));
  EXPECT_THAT(graphOf("digraph {\na -> 2b }").warnings, testing::ElementsAre(HasSubstr("'2b' in line 2")));
  EXPECT_THAT(graphOf("graph { a [capacity=\"+5\" label=A] }").warnings, testing::IsEmpty());
}

/// The numbers below `count`, each followed by `after`.
std::string numbers(int count, const std::string& after) {
  std::string list;
  for (int index = 0; index < count; ++index) list += std::to_string(index) + after;
  return list;
}

std::string names(int count) { return "{" + numbers(count, " ") + "}"; }

// Only the count that comes before Graphviz's parser knows the line.
TEST(Reading, VastStatementsAreRefusedBeforeTheyAreParsed) {
  const std::string list = numbers(2000, ",") + "z";
  const std::string statements[] = {names(2000) + "->" + names(2000), list + " -> /* } */ " + list,
                                    "a -> {" + names(2000) + "} -> SubGraph s " + names(2000)};
  for (const std::string& statement : statements)
    EXPECT_THAT(faultOf("strict digraph {\n" + statement + "}"),
                HasSubstr("line 2: the graph has more than"));
  EXPECT_THAT(faultOf("graph {" + numbers(100'001, "{}")), HasSubstr("limit of 100000 subgraphs"));
  EXPECT_THAT(faultOf("graph { a [" + numbers(251, "=1 ") + "] }"),
              HasSubstr("250 different attribute names"));
}

TEST(Reading, WhatOnlyLooksVastIsRead) {
  const std::string vast = names(2000) + "->" + names(2000) + std::string(200, '{');
  EXPECT_EQ(
      graphOf("digraph { // " + vast + "\na [label=\"\\\"" + vast + "\"] /*" + vast + "*/ b [label=<<b>" +
              std::string(200, '{') + "</b>>] a -> " + names(2000) + names(2000) + " -> b }")
          .edges.size(),
      4000);
}

TEST(Reading, OversizedInputIsRefused) {
  // The text after the limit is never looked at.
  EXPECT_THAT(faultOf(R"({"nodes": [)" + numbers(20'001, ",") + '?'), HasSubstr("limit of 20000 nodes"));
  EXPECT_THAT(faultOf(R"({"links": [)" + numbers(60'001, ",") + '?'), HasSubstr("limit of 60000 edges"));
  EXPECT_THAT(faultOf("graph " + names(20'001)), HasSubstr("limit of 20000 nodes"));
  EXPECT_THAT(faultOf("digraph {" + names(250) + "->" + names(250) + "}"), HasSubstr("limit of 60000 edges"));
  EXPECT_THAT(faultOf("graph {" + numbers(5000, "--") + "z}"), HasSubstr("too long for Graphviz; split it"));
  EXPECT_THAT(faultOf("graph " + std::string(50'000, '{')), HasSubstr("nested more than 100 deep"));
  EXPECT_THAT(faultOf(std::string(50'000, '[')), HasSubstr("nested more than 100 deep"));
  EXPECT_THROW(readGraph("/dev/zero"), InputError);
  EXPECT_THROW(SystemMap({}, {.width = 100'000}), InputError);
  EXPECT_THROW(SystemMap({.edges = {{0, 0}}}), InputError);
}

Graph gridOf(std::size_t side) {
  Graph graph{.nodes = std::vector<GraphNode>(side * side)};
  for (std::size_t row = 0, node = 0; row < side; ++row) {
    for (std::size_t column = 0; column < side; ++column, ++node) {
      if (column > 0) graph.edges.push_back({node - 1, node});
      if (row > 0) graph.edges.push_back({node - side, node});
    }
  }
  return graph;
}

double frontDistance(const glm::dvec3& a, const glm::dvec3& b) { return glm::length(glm::dvec2(a - b)); }

TEST(Layout, RepeatsHasDepthAndKeepsTanksApart) {
  for (const MapLayout layout : {MapLayout::force, MapLayout::layered}) {
    for (const Graph& graph : {test::awkwardGraph(), gridOf(4), gridOf(30)}) {
      const auto positions = map::layOut(graph, layout);
      EXPECT_TRUE(positions == map::layOut(graph, layout));
      double closest = INFINITY, deepest = 0;
      for (std::size_t a = 0; a < positions.size(); ++a) {
        deepest = std::max(deepest, positions[a].z);
        for (std::size_t b = 0; b < a; ++b)
          closest = test::minOrNan(closest, frontDistance(positions[a], positions[b]));
      }
      EXPECT_GT(closest, 0.7);
      EXPECT_GT(deepest, 0.3);
    }
  }
}

TEST(Layout, LayeredEdgesRunDownhillButOneInACycle) {
  const auto uphillEdges = [](const Graph& graph) {
    const auto at = map::layOut(graph, MapLayout::layered);
    return std::count_if(graph.edges.begin(), graph.edges.end(),
                         [&](const GraphEdge& edge) { return at[edge.to].y > at[edge.from].y - 1; });
  };
  EXPECT_EQ(uphillEdges(gridOf(4)), 0);
  EXPECT_EQ(uphillEdges(graphOf("digraph { c -> d; a -> {e f g h i j k l m n} -> c; a -> c }")), 0);
  EXPECT_EQ(uphillEdges(graphOf("digraph { a -> b -> c -> d -> a; c -> e }")), 1);
}

TEST(Layout, ForceUnfoldsAGridIntoASquare) {
  const auto at = map::layOut(gridOf(30), MapLayout::force);
  const double side = frontDistance(at[0], at[29]);
  EXPECT_NEAR(frontDistance(at[0], at[870]) / side, 1, 0.1);
  EXPECT_NEAR(frontDistance(at[0], at[899]) / side, std::sqrt(2), 0.1);
  EXPECT_NEAR(frontDistance(at[29], at[870]) / side, std::sqrt(2), 0.1);
}

TEST(Layout, GivenPositionsKeepTheirShape) {
  const auto at = map::layOut(graphOf(R"(graph { a [pos="7,7"] b [pos="307,7"] c [pos="7,407,100"] })"),
                              MapLayout::automatic);
  EXPECT_LT(glm::distance((at[2] - at[0]) / (at[1].x - at[0].x), glm::dvec3(0, 4, 1) / 3.0), 1e-9);
  EXPECT_THROW(map::layOut(graphOf("graph { a }"), MapLayout::given), InputError);
}

}  // namespace
}  // namespace meniscus
