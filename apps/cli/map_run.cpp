// `meniscus map`: read the graph, obey the messages, let the liquid run, write the results.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>
#include <numbers>

#include "failures.h"
#include "interrupt.h"
#include "map_command.h"
#include "meniscus/error.h"
#include "meniscus/map.h"
#include "named_result.h"
#include "progress.h"

namespace meniscus::cli {
namespace {

namespace fs = std::filesystem;

constexpr double framesPerSecond = 30;

enum class Format { none, png, svg, mp4 };

Format formatOf(const fs::path& file) {
  std::string ending = file.extension();
  for (char& letter : ending) letter = char(std::tolower(static_cast<unsigned char>(letter)));
  if (file.empty()) return Format::none;
  if (ending == ".png") return Format::png;
  if (ending == ".svg") return Format::svg;
  if (ending == ".mp4") return Format::mp4;
  throw InputError(fmt::format("-o {}: the name must end in .png, .svg or .mp4", file.string()));
}

void checkOptions(const MapOptions& options) {
  if (const double seconds = options.seconds.value_or(0); !(seconds >= 0 && seconds <= 3600)) {
    throw InputError(fmt::format("--seconds is {}, but must be from 0 to 3600", seconds));
  }
  if (!(std::abs(options.sway) <= 1e6))
    throw InputError(fmt::format("--sway is {}, but must be from -1000000 to 1000000", options.sway));
  if (options.seed < 0) throw InputError(fmt::format("--seed is {}, but must be from 0", options.seed));
  std::error_code absent;
  for (const std::string& result : {options.output, options.state}) {
    if (fs::equivalent(result, options.graph, absent)) {
      throw InputError(fmt::format("{} is the graph itself; write the result to another file", result));
    }
  }
  if (!options.state.empty() &&
      fs::path(options.state).lexically_normal() == fs::path(options.output).lexically_normal()) {
    throw InputError(fmt::format("-o and --state are both {}; give each its own file", options.state));
  }
}

SystemMap openMap(const MapOptions& options) {
  MapSettings settings{.liquid = !options.dye, .layout = mapLayoutNamed(options.layout)};
  settings.framing = options.messages || options.sway != 0 ? MapFraming::steady : MapFraming::tight;
  settings.pipes.threads = options.threads;

  Graph graph =
      options.graph == "demo" && !fs::is_regular_file("demo") ? demoGraph() : readGraph(options.graph);
  for (const std::string& warning : graph.warnings) printWarning(warning);
  const double growth = std::clamp(std::sqrt(double(graph.nodes.size()) / 50), 1.0, 2.0);
  settings.width = options.size.empty() ? 8 * int(growth * settings.width / 8) : options.size[0];
  settings.height = options.size.empty() ? 8 * int(growth * settings.height / 8) : options.size[1];

  SystemMap map(std::move(graph), settings);
  map.setYaw(options.yaw);
  map.setTilt(options.tilt);
  map.charge(options.seed, options.level);
  return map;
}

/// A wrong message is answered with its fault, and the rest are still obeyed. Returns the first fault.
std::optional<std::string> obeyMessages(SystemMap& map) {
  std::optional<std::string> firstFault;
  std::string line;
  for (int number = 1; std::getline(std::cin, line); ++number) {
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    try {
      std::cout << map.send(line) << std::endl;
    } catch (const InputError& error) {
      const nlohmann::json answer{{"error", error.what()}, {"line", number}};
      std::cout << answer.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << std::endl;
      if (!firstFault) firstFault = fmt::format("standard input, line {}: {}", number, error.what());
    }
    if (!std::cout) throw OutputError("cannot write to standard output");
  }
  return firstFault;
}

/// Steps frame by frame with or without a video, so that every format ends in the same state.
void letRun(SystemMap& map, double seconds, double sway, const fs::path& videoFile,
            std::optional<VideoWriter>& video, Failures& failures) {
  const int frames = int(std::ceil(seconds * framesPerSecond - 1e-6));
  const double tilt = map.tilt();
  std::optional<Progress> progress;
  if (!videoFile.empty()) progress.emplace("map", frames + 1);

  for (int frame = 0; frame <= frames && !interrupted(); ++frame) {
    if (frame > 0) {
      map.setTilt(tilt + sway * std::sin(2 * std::numbers::pi * (frame % frames) / frames));
      map.step(seconds / frames);
    }
    if (videoFile.empty() || failures.any()) continue;
    failures.attempt([&] {
      const Image picture = map.paint();
      if (!video) video.emplace(videoFile, picture.width, picture.height, framesPerSecond);
      video->add(picture);
    });
    progress->update(frame + 1);
  }
}

/// After an interruption, what the run has so far does not replace a finished result.
void save(const std::optional<NamedResult>& result, const std::string& file,
          const std::function<void()>& write) {
  if (!result) return;
  if (interrupted() && result->isWhole()) return printNote(fmt::format("{} is kept as it was", file));
  result->write(interrupted() ? partMark : "", write);
}

}  // namespace

void runMap(MapOptions options) {
  if (options.output.empty() && options.state.empty() && !options.messages) {
    options.output = fs::path(options.graph).stem().string() + "-map.png";
  }
  const Format format = formatOf(options.output);
  checkOptions(options);
  std::optional<NamedResult> picture;
  std::optional<NamedResult> state;
  if (format != Format::none) picture.emplace(options.output, options.force);
  if (!options.state.empty() && options.state != "-") state.emplace(options.state, options.force);
  SystemMap map = openMap(options);
  if (picture) picture->prepare();
  if (state) state->prepare();

  const std::optional<std::string> fault = options.messages ? obeyMessages(map) : std::nullopt;
  catchInterrupts();
  const double usualSeconds = format == Format::mp4 ? 8 : options.messages ? 0 : 2;
  Failures failures;
  std::optional<VideoWriter> video;
  letRun(map, options.seconds.value_or(usualSeconds), options.sway,
         format == Format::mp4 ? options.output : "", video, failures);

  const auto writePicture = [&] {
    if (format == Format::png) writePng(map.paint(), options.output);
    if (format == Format::svg) map.writeSvg(options.output);
    if (video) video->finish();
  };
  if (!failures.any()) failures.attempt([&] { save(picture, options.output, writePicture); });
  failures.attempt([&] {
    if (options.state == "-") fmt::print("{}\n", map.state());
    save(state, options.state, [&] { map.writeState(options.state); });
  });
  failures.throwFirst();
  if (interrupted()) throw Error("interrupted; the results show the run so far");
  if (format != Format::none) {
    printNote(fmt::format("{}: {} tanks, {} pipes", options.output, map.graph().nodes.size(),
                          map.graph().edges.size()));
  }
  if (fault) throw InputError(*fault);
}

}  // namespace meniscus::cli
