// The command line's grammar, and its exit status: 0 done, 2 bad input, 1 anything else.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>
#include <memory>

#include "bench.h"
#include "commands.h"
#include "console.h"
#include "job.h"
#include "lab_command.h"
#include "map_command.h"
#include "meniscus/error.h"
#include "meniscus/scene_file.h"
#include "team.h"

namespace meniscus::cli {
namespace {

constexpr const char* forceHelp = "Replace files that are not as an earlier run left them";
constexpr int mostThreads = 1024;
constexpr int mostBenchFrames = 1000;
constexpr int mostFramesPerCheckpoint = 1'000'000;

template <class Value>
void addChoice(CLI::App& command, const char* option, Value& value,
               const std::map<std::string, Value>& values, const char* help) {
  command
      .add_option_function<std::string>(
          option, [&value, values](const std::string& name) { value = values.at(name); }, help)
      ->transform(CLI::IsMember(values, CLI::ignore_case));
}

void addCommonOptions(CLI::App& command, DeviceOptions& device, std::vector<std::string>& overrides) {
  device.localRank = localRank();
  command
      .add_option_function<std::string>(
          "--device",
          [&device](const std::string& name) {
            try {
              chooseDevice(device, name);
            } catch (const InputError& error) {
              throw CLI::ValidationError("--device", error.what());
            }
          },
          "Where to compute; auto takes a real GPU if there is one")
      ->type_name("auto|cpu|vulkan|vulkan:N");
  command
      .add_option_function<std::string>(
          "--ray-tracing",
          [&device](const std::string& name) {
            device.rayPipeline = name != "off";
            device.forceRayPipeline = name == "on";
          },
          "Whether to use a Vulkan driver's ray-tracing pipeline; auto, the default, does on a card with ray "
          "hardware")
      ->transform(CLI::IsMember({"auto", "on", "off"}, CLI::ignore_case));
  command.add_option("--threads", device.threads, "CPU threads; 0, the default, takes every core")
      ->check(CLI::Range(0, mostThreads));
  command.add_option("--set", overrides, "Change a key of the scene, as in domain.cell=0.02; repeatable")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void addSceneOptions(CLI::App& command, SceneOptions& options) {
  const std::string help =
      fmt::format("A TOML file, or a built-in scene: {}", fmt::join(builtInSceneNames(), ", "));
  command.add_option("SCENE", options.fileOrName, help)->required();
  addCommonOptions(command, options.device, options.overrides);
}

void addFramesOption(CLI::App& command, PreviewOptions& options) {
  command
      .add_option("--frames", options.frames, "From A to B, both included, and every STEP-th; or one frame")
      ->type_name("A:B:STEP");
}

void addPreviewOptions(CLI::App& command, PreviewOptions& options) {
  command.add_flag("--draft", options.draft, "Quick sketches in place of finished pictures");
  command.add_flag("--sheet", options.sheet, "Also a contact sheet of the frames");
}

void addRunOptions(CLI::App& command, RunOptions& options) {
  addSceneOptions(command, options.scene);
  command.add_option("-o,--output", options.folder, "The folder for the results")
      ->type_name("DIR")
      ->capture_default_str();
  command.add_flag("--cache", options.cache, "Also bake every frame, for render and export");
  command
      .add_option("--checkpoint-every", options.bake.checkpointEvery, "Frames between a cache's checkpoints")
      ->check(CLI::Range(1, mostFramesPerCheckpoint))
      ->capture_default_str();
  command.add_flag("--force", options.bake.force,
                   "Replace a cache, or files that are not as an earlier run left them");
  if (options.pictures) return;
  command.add_flag_callback(
      "--no-surface", [&options] { options.surface = false; }, "Skip the surface, and leave the volume null");
}

CLI::App& addRunCommand(CLI::App& app, const char* name, const char* help,
                        const std::shared_ptr<RunOptions>& options) {
  CLI::App& command = *app.add_subcommand(name, help);
  addRunOptions(command, *options);
  command.callback([options] { runCommand(*options); });
  return command;
}

void addRunCommands(CLI::App& app) {
  const auto ofRun = std::make_shared<RunOptions>();
  CLI::App& run = addRunCommand(app, "run", "Simulate and render: frames, a video and a report", ofRun);
  addFramesOption(run, ofRun->preview);
  addPreviewOptions(run, ofRun->preview);
  const auto options = std::make_shared<RunOptions>(RunOptions{.pictures = false});
  addRunCommand(app, "simulate", "Simulate without pictures: a report, and a cache if asked", options)
      .add_flag_callback(
          "--resume", [options] { options->cache = options->bake.resume = true; },
          "Go on from the cache's last checkpoint, or start one");
}

void addReplayOptions(CLI::App& command, ReplayOptions& options) {
  command.add_option("DIR", options.folder, "The folder of simulate --cache")->required();
  addFramesOption(command, options.preview);
  command.add_option("--scene", options.looks.fileOrName, "Take the looks from this copy of the baked scene")
      ->type_name("SCENE");
  command.add_option("-o,--output", options.output, "Another folder for the results")->type_name("DIR");
  command.add_flag("--force", options.force,
                   "Make finished frames again, and replace files that are not ours");
  addCommonOptions(command, options.looks.device, options.looks.overrides);
}

void addRenderCommand(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("render", "Render a cache: frames and a video");
  const auto options = std::make_shared<ReplayOptions>();
  addReplayOptions(command, *options);
  addPreviewOptions(command, options->preview);
  command.callback([options] { renderCache(*options); });
}

void addExportCommand(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("export", "Write a cache's frames for other programs");
  const auto options = std::make_shared<ReplayOptions>();
  const auto wanted = std::make_shared<ExportOptions>();
  addReplayOptions(command, *options);
  addChoice(command, "--format", wanted->format,
            {{"ply", ExportFormat::ply},
             {"obj", ExportFormat::obj},
             {"vdb", ExportFormat::vdb},
             {"vtk", ExportFormat::vtk},
             {"usd", ExportFormat::usd}},
            "Meshes as ply, the default, or obj; volumes as vdb; particles as vtk; the whole scene as usd");
  command.add_flag("--particles", wanted->particles, "Also the liquid's particles, as PLY");
  command.add_flag("--sea", wanted->sea, "Also the sea around the domain, as a mesh");
  command.add_flag("--wetness", wanted->wetness, "Also how wet the solids are, as points on them");
  command.callback([options, wanted] { exportCache(*options, *wanted); });
}

void addSweepCommand(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("sweep", "Simulate every combination of some keys' values: one table");
  const auto options = std::make_shared<SweepOptions>();
  addRunOptions(command, options->run);
  command
      .add_option("--vary", options->variations,
                  "A key and its values, as in domain.cell=0.04,0.02; repeatable")
      ->type_name("KEY=A,B,C")
      ->allow_extra_args(false)
      ->required();
  command.callback([options] { sweepScene(*options); });
}

void addCheckCommand(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("check", "Validate a scene, and print what it will need");
  const auto options = std::make_shared<SceneOptions>();
  addSceneOptions(command, *options);
  const auto picture = std::make_shared<std::string>();
  command.add_option("--picture", *picture, "Draw the layout at time 0, as a PNG")->type_name("FILE");
  const CLI::Option* force = command.add_flag("--force")->description(forceHelp);
  command.callback(
      [=] { withOriginInErrors(*options, [&] { checkScene(*options, *picture, bool(*force)); }); });
}

void addBenchCommand(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("bench", "Time the solver, the surface and the renderer on the dam");
  const auto options = std::make_shared<BenchOptions>();
  command.add_option("--sizes", options->sizes, "Particle counts, separated by commas; 100k by default")
      ->delimiter(',')
      ->transform(CLI::IsMember(benchRefinements, CLI::ignore_case));
  command.add_option("--frames", options->frames, "Pictures to time, at the first size; 0 for none")
      ->check(CLI::Range(0, mostBenchFrames))
      ->capture_default_str();
  command.add_flag("--all", options->all,
                   "Also one thread, a wide domain, whole frames and the pool in real time");
  const CLI::Option* json = command.add_flag("--json")->description("Print JSON instead of the table");
  addCommonOptions(command, options->device, options->overrides);
  command.callback([options, json] { (*json ? printBenchJson : printBenchTable)(measureBench(*options)); });
}

void addLabCommand(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("lab", "Play with a scene, or tip a graph, in a window");
  const auto options = std::make_shared<lab::Options>();
  command.add_option("FILE", options->file, "A scene file, a built-in scene, a cache or a graph")
      ->capture_default_str();
  command.add_option("--size", options->size, "The window's, in pixels; by default 960,540")
      ->type_name("W,H")
      ->delimiter(',')
      ->check(CLI::Range(64, 8192));
  command.add_option("--frames", options->frames, "Close after this many rendered frames")
      ->check(CLI::Range(1, 1'000'000'000));
  command.add_option("--screenshot", options->screenshot, "The window as it closes, as a PNG")
      ->type_name("FILE");
  command.add_option("--state", options->state, "Keep this JSON file up to date with what the window shows")
      ->type_name("FILE");
  command
      .add_option("--bench", options->benchSeconds, "Measure the frame rate, waits and memory for this long")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 86'400));
  addCommonOptions(command, options->device, options->overrides);
  const CLI::Option* force = command.add_flag("--force")->description(forceHelp);
  command.callback([options, force] {
    withOriginInErrors({options->file, options->overrides}, [&] { runLab(*options, bool(*force)); });
  });
}

int parseAndRun(int argc, char** argv) {
  CLI::App app{"Simulates liquid and ray-traces it.", "meniscus"};
  app.set_version_flag("--version", "meniscus " MENISCUS_VERSION);
  app.require_subcommand(0, 1);  // With a minimum, a misspelt command is reported as a missing one.
  addRunCommands(app);
  addRenderCommand(app);
  addExportCommand(app);
  addSweepCommand(app);
  addCheckCommand(app);
#ifndef MENISCUS_LEAN
  addMapCommand(app);
#endif
  addLabCommand(app);
  addBenchCommand(app);
  app.add_subcommand("devices", "List the devices found")->callback(printDevices);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (app.get_subcommands().empty()) throw InputError("a command is needed\n\n" + app.help());
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw OutputError("cannot write to standard output");
  return 0;
}

}  // namespace
}  // namespace meniscus::cli

int main(int argc, char** argv) try {
  // Ctrl-C also ends the reader in `meniscus run … | tee log`, and the report is yet to be written.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then met as a full disk is.
  return meniscus::cli::parseAndRun(argc, argv);
} catch (const meniscus::cli::ToldFailure& failure) {
  return failure.status;
} catch (const meniscus::InputError& error) {
  meniscus::cli::printError(error.what());
  return 2;
} catch (const std::exception& error) {
  meniscus::cli::printError(meniscus::cli::messageOf(error));
  return 1;
}
