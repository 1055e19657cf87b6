#include "map_command.h"

#include <CLI/CLI.hpp>
#include <memory>

namespace meniscus::cli {

void addMapCommand(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("map", "Draw a graph as glass pipes and tanks with liquid in them");
  const auto options = std::make_shared<MapOptions>();
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return command.add_option(name, value, help)->type_name(type);
  };
  add("GRAPH", options->graph, "FILE", "Graphviz DOT or node-link JSON; by default, the built-in demo");
  add("-o,--output", options->output, "FILE", "A .png, .svg or .mp4; by default NAME-map.png");
  add("--state", options->state, "FILE", "The last state, as JSON; - for standard output");
  add("--tilt", options->tilt, "DEG", "Tip the map clockwise");
  add("--yaw", options->yaw, "DEG", "Turn the map about its upright axis");
  add("--sway", options->sway, "DEG", "Rock the map this far each way, once in the run");
  add("--seconds", options->seconds, "S", "How long the liquid runs; by default 2, or 8 for a video");
  add("--level", options->level, "L", "How full the glass starts, from 0 to 1; by default 0.5");
  add("--seed", options->seed, "N", "Chooses the first waves");
  add("--layout", options->layout, "NAME", "automatic, force, layered or given");
  add("--size", options->size, "W,H", "In pixels; by default 1600,1200, and more for a large graph")
      ->delimiter(',')
      ->expected(2)
      ->allow_extra_args(false);
  add("--threads", options->threads, "N", "CPU threads; 0, the default, takes every core");
  command.add_option("--device", "The map always runs on the CPU")
      ->check(CLI::IsMember({"auto", "cpu"}, CLI::ignore_case));
  command.add_flag("--dye", options->dye, "Show a moving stripe of dye, and no liquid");
  command.add_flag("--messages", options->messages, "Obey JSON lines on standard input, and answer each");
  command.add_flag("--force", options->force, "Replace files that are not as an earlier run left them");
  command.callback([options] { runMap(*options); });
}

}  // namespace meniscus::cli
