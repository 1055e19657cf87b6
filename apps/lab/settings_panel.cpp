// The controls. Those of the water edit keys of its scene, so that saving writes just what is seen.
#include <fmt/core.h>

#include "panels.h"
#include "props.h"
#include "widgets.h"

namespace meniscus::lab {
namespace {

constexpr std::array presetNames{"water", "oil", "honey", "milk", "wine", "chocolate", "seawater"};
constexpr std::array transferNames{"apic", "flip", "pic", "aflip"};
constexpr std::array qualityNames{"native", "quality", "balanced", "performance"};
constexpr std::array lightNames{"Sun", "Sky", "Environment", "Area", "Spot", "Point", "Laser"};

/// Known by its colour, which the sliders leave alone; -1 for none.
int presetOf(const Liquid& liquid) {
  for (int preset = 0; preset < int(presetNames.size()); ++preset) {
    if (presetLiquid(LiquidPreset(preset)).absorption.blue == liquid.absorption.blue) return preset;
  }
  return -1;
}

void edit(Commands& commands, const std::string& key, std::optional<double> value) {
  if (value) commands.edits.emplace_back(key, fmt::format("{:.3g}", *value));
}

void editFlag(Commands& commands, const char* key, std::optional<bool> value) {
  if (value) commands.edits.emplace_back(key, fmt::format("{}", *value));
}

void showLiquid(const Scene& scene, Commands& commands) {
  const Liquid& liquid = scene.liquid;
  const char* transfer = transferNames.at(int(liquid.transfer));
  heading("Liquid");
  ImGui::SameLine();
  faintText("A change starts it again");
  if (const std::optional<int> preset = choice("Preset", presetOf(liquid), presetNames)) {
    const std::string room =
        liquid.maxParticles ? fmt::format(", max_particles = {}", *liquid.maxParticles) : "";
    commands.edits.emplace_back("liquid", fmt::format(R"({{preset = "{}", transfer = "{}"{}}})",
                                                      presetNames.at(*preset), transfer, room));
  }
  edit(commands, "liquid.viscosity",
       slider("Viscosity", liquid.viscosity, {1e-6, 1, "%.2g m²/s", true}, Commit::onRelease));
  edit(commands, "liquid.surface_tension",
       slider("Tension", liquid.surfaceTension, {0, 0.5, "%.3f N/m"}, Commit::onRelease));
  if (const std::optional<int> chosen = choice("Transfer", int(liquid.transfer), transferNames))
    commands.edits.emplace_back("liquid.transfer", transferNames.at(*chosen));
  const double side = std::cbrt(scene.domain.size.x * scene.domain.size.y * scene.domain.size.z);
  edit(commands, "domain.cell",
       slider("Cell size", scene.domain.cell, {side / 128, side / 8, "%.3g m", true}, Commit::onRelease));
}

void showSea(const Sea& sea, const Domain& domain, Commands& commands) {
  heading("Sea");
  const double depth = sea.depth.value_or(sea.level - domain.origin.y);
  const double room = std::min(0.6 * depth, domain.origin.y + domain.size.y - sea.level);
  const double timeOfCell = std::sqrt(domain.cell / -domain.gravity.y);
  for (std::size_t index = 0; index < sea.waves.size(); ++index) {
    const Wave& wave = sea.waves[index];
    const std::string key = fmt::format("sea.wave[{}]", index);
    ImGui::PushID(key.c_str());
    edit(commands, key + ".height",
         slider("Wave height", wave.height, {0, room, "%.2f m"}, Commit::onRelease));
    if (wave.kind != WaveKind::solitary)
      edit(commands, key + ".period",
           slider("  Period", wave.period, {10 * timeOfCell, 100 * timeOfCell, "%.2g s", true},
                  Commit::onRelease));
    const double bearing = glm::degrees(std::atan2(wave.direction.z, wave.direction.x));
    if (const std::optional<double> degrees =
            slider("  Heading", bearing, {-180, 180, "%.0f°"}, Commit::onRelease))
      commands.edits.emplace_back(key + ".direction",
                                  fmt::format("[{:.4f}, 0, {:.4f}]", std::cos(glm::radians(*degrees)),
                                              std::sin(glm::radians(*degrees))));
    ImGui::PopID();
  }
}

void showProps(const WaterStatus& water, Commands& commands) {
  heading("Props");
  Props props = water.props;
  const Solid* ball = solidNamed(*water.scene, ballName);
  const int kind = ball == nullptr || !ball->density              ? -1
                   : *ball->density < water.scene->liquid.density ? 1
                                                                  : 0;
  if (const std::optional<int> chosen = choice("Ball", kind, std::array{"sinker", "floater"}))
    props.ballFloats = *chosen == 1;
  props.hasBoat = checkbox("Boat", solidNamed(*water.scene, boatName) != nullptr).value_or(props.hasBoat);
  ImGui::SameLine();
  props.hasStirrer =
      checkbox("Stirrer", solidNamed(*water.scene, stirrerName) != nullptr).value_or(props.hasStirrer);
  if (props != water.props) commands.props = props;
}

void showSun(const Light& sun, const std::string& key, Commands& commands) {
  const dvec3 toSun = -normalize(toVector(sun.direction.value_or(Vec3{-0.35, -0.85, -0.1})));
  const dvec2 angles = glm::degrees(dvec2(std::asin(toSun.y), std::atan2(toSun.x, toSun.z)));
  const std::optional<double> height = slider("  Height", angles.x, {2, 88, "%.0f°"}, Commit::whileDragged);
  const std::optional<double> bearing =
      slider("  Bearing", angles.y, {-180, 180, "%.0f°"}, Commit::whileDragged);
  if (!height && !bearing) return;
  const dvec2 turn = glm::radians(dvec2(height.value_or(angles.x), bearing.value_or(angles.y)));
  commands.edits.emplace_back(key + ".direction",
                              fmt::format("[{:.4f}, {:.4f}, {:.4f}]", -std::cos(turn.x) * std::sin(turn.y),
                                          -std::sin(turn.x), -std::cos(turn.x) * std::cos(turn.y)));
}

void showLights(const Scene& scene, Commands& commands) {
  heading("Lights");
  const std::vector<Light> daylight{{.kind = LightKind::sun}, {.kind = LightKind::sky}};
  const std::vector<Light>& lights = scene.lights.empty() ? daylight : scene.lights;
  const std::size_t before = commands.edits.size();
  for (std::size_t index = 0; index < lights.size(); ++index) {
    const Light& light = lights[index];
    const std::string key = fmt::format("light[{}]", index);
    const bool isDaylight = light.kind == LightKind::sun || light.kind == LightKind::sky;
    ImGui::PushID(int(index));
    edit(commands, key + ".intensity",
         slider(lightNames.at(int(light.kind)), light.intensity,
                isDaylight ? Range{0, 3, "%.2f"} : Range{1e-4, 1e3, "%.3g", true}, Commit::whileDragged));
    if (light.kind == LightKind::sun) showSun(light, key, commands);
    ImGui::PopID();
  }
  if (scene.lights.empty() && commands.edits.size() > before)
    commands.edits.insert(commands.edits.begin() + std::ptrdiff_t(before),
                          {"light", R"([{kind = "sun"}, {kind = "sky"}])"});
}

void showTimeline(const WaterStatus& water, double end, Input& input) {
  heading("Cache");
  if (const std::optional<double> time =
          slider("Time", water.measured.time, {0, end, "%.3f s"}, Commit::whileDragged)) {
    input.commands.seek = time;
    input.settings.isPaused = true;
  }
  input.settings.isPaused ^= button("Play", !input.settings.isPaused);
}

void showPicture(const Render& render, bool isOnGpu, Input& input) {
  Commands& commands = input.commands;
  heading("Picture");
  edit(commands, "render.exposure",
       slider("Exposure", render.exposure, {-4, 4, "%+.1f stops"}, Commit::whileDragged));
  if (const std::optional<int> chosen = choice("Quality", int(render.quality), qualityNames))
    commands.edits.emplace_back("render.quality", qualityNames.at(*chosen));
  if (checkbox("Hold the frame rate", input.settings.holdsFrameRate)) input.settings.holdsFrameRate ^= true;
  if (!isOnGpu) ImGui::SameLine();
  if (!isOnGpu && checkbox("Draft", input.settings.drafts)) input.settings.drafts ^= true;
  editFlag(commands, "render.restir", checkbox("ReSTIR", render.restir));
  ImGui::SameLine();
  editFlag(commands, "render.interpolate", checkbox("Interpolate frames", render.interpolate));
}

void showMap(const MapStatus& map, Commands& commands) {
  heading("Map");
  if (const std::optional<int> chosen = choice("Show", map.showsLiquid ? 0 : 1, std::array{"liquid", "dye"}))
    commands.showsLiquid = *chosen == 0;
  if (const std::optional<int> chosen = choice("Layout", int(map.layout), layoutNames))
    commands.layout = MapLayout(*chosen);
  commands.resets |= button("Recharge");
}

}  // namespace

void showTabs(Input& input, Desk& desk) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.4f), em(0.4f)});
  const Panel panel("tabs", {0, 0});
  ImGui::PopStyleVar();
  if (button("Water", input.settings.tab == Tab::water)) input.settings.tab = Tab::water;
  ImGui::SameLine(0, em(0.2f));
  if (button("System Map", input.settings.tab == Tab::map)) input.settings.tab = Tab::map;
  ImGui::SameLine(0, em(1));
  desk.showsSettings ^= button("Settings", desk.showsSettings);
  ImGui::SameLine(0, em(0.2f));
  desk.showsHelp ^= button("Help", desk.showsHelp);
}

void showSettings(const Status& status, Input& input, Desk& desk) {
  const bool isWater = status.tab == Tab::water;
  if (status.tab != input.settings.tab || (isWater && !status.water.scene)) return;
  const Panel panel(isWater ? "water settings" : "map settings", {0, 0}, emsUnderTheBar);
  ImGui::PushItemWidth(em(10));
  if (isWater) {
    input.commands.saves |= button("Save scene");
    ImGui::SameLine();
  }
  desk.wantsScreenshot |= button("Screenshot");
  ImGui::SameLine();
  input.commands.togglesRecording ^= button("Record", status.recordedFrames.has_value());
  if (isWater) {
    const Scene& scene = *status.water.scene;
    if (status.water.cacheEnd) {
      showTimeline(status.water, *status.water.cacheEnd, input);
    } else {
      showLiquid(scene, input.commands);
      if (scene.sea) showSea(*scene.sea, scene.domain, input.commands);
      showProps(status.water, input.commands);
    }
    showPicture(scene.render, status.water.isOnGpu, input);
    showLights(*status.water.scene, input.commands);
  } else {
    showMap(status.map, input.commands);
  }
  ImGui::PopItemWidth();
}

}  // namespace meniscus::lab
