// The controls. Those of the water edit keys of its scene, so that saving writes just what is seen.
#include <fmt/core.h>

#include "panels.h"
#include "props.h"
#include "widgets.h"

namespace meniscus::lab {
namespace {

constexpr std::array presetNames{"water", "oil", "honey", "milk", "wine"};
constexpr std::array transferNames{"apic", "flip", "pic"};
constexpr std::array qualityNames{"native", "quality", "balanced", "performance"};
constexpr std::array lightNames{"Sun", "Sky", "Environment", "Area", "Spot", "Point", "Laser"};

/// Known by its colour, which the sliders leave alone; -1 for none.
int presetOf(const Liquid& liquid) {
  for (int preset = 0; preset < int(presetNames.size()); ++preset) {
    if (presetLiquid(LiquidPreset(preset)).absorption.blue == liquid.absorption.blue) return preset;
  }
  return -1;
}

void edit(Deeds& deeds, const std::string& key, std::optional<double> value) {
  if (value) deeds.edits.emplace_back(key, fmt::format("{:.3g}", *value));
}

void editFlag(Deeds& deeds, const char* key, std::optional<bool> value) {
  if (value) deeds.edits.emplace_back(key, fmt::format("{}", *value));
}

void showLiquid(const Scene& scene, Deeds& deeds) {
  const Liquid& liquid = scene.liquid;
  const char* transfer = transferNames.at(int(liquid.transfer));
  heading("Liquid");
  ImGui::SameLine();
  faintText("A change starts it again");
  if (const std::optional<int> preset = choice("Preset", presetOf(liquid), presetNames)) {
    const std::string room =
        liquid.maxParticles ? fmt::format(", max_particles = {}", *liquid.maxParticles) : "";
    deeds.edits.emplace_back("liquid", fmt::format(R"({{preset = "{}", transfer = "{}"{}}})",
                                                   presetNames.at(*preset), transfer, room));
  }
  edit(deeds, "liquid.viscosity",
       slider("Viscosity", liquid.viscosity, {1e-6, 1, "%.2g m²/s", true}, Commit::onRelease));
  edit(deeds, "liquid.surface_tension",
       slider("Tension", liquid.surfaceTension, {0, 0.5, "%.3f N/m"}, Commit::onRelease));
  if (const std::optional<int> chosen = choice("Transfer", int(liquid.transfer), transferNames))
    deeds.edits.emplace_back("liquid.transfer", transferNames.at(*chosen));
  const double side = std::cbrt(scene.domain.size.x * scene.domain.size.y * scene.domain.size.z);
  edit(deeds, "domain.cell",
       slider("Cell size", scene.domain.cell, {side / 128, side / 8, "%.3g m", true}, Commit::onRelease));
}

void showToys(const WaterStatus& water, Deeds& deeds) {
  heading("Toys");
  Toys toys = water.toys;
  const Solid* ball = solidNamed(*water.scene, ballName);
  const int kind = ball == nullptr || !ball->density              ? -1
                   : *ball->density < water.scene->liquid.density ? 1
                                                                  : 0;
  if (const std::optional<int> chosen = choice("Ball", kind, std::array{"sinker", "floater"}))
    toys.ballFloats = *chosen == 1;
  toys.hasBoat = checkbox("Boat", solidNamed(*water.scene, boatName) != nullptr).value_or(toys.hasBoat);
  ImGui::SameLine();
  toys.hasStirrer =
      checkbox("Stirrer", solidNamed(*water.scene, stirrerName) != nullptr).value_or(toys.hasStirrer);
  if (toys != water.toys) deeds.toys = toys;
}

void showSun(const Light& sun, const std::string& key, Deeds& deeds) {
  const dvec3 toSun = -normalize(toVector(sun.direction.value_or(Vec3{-0.35, -0.85, -0.1})));
  const dvec2 angles = glm::degrees(dvec2(std::asin(toSun.y), std::atan2(toSun.x, toSun.z)));
  const std::optional<double> height = slider("  Height", angles.x, {2, 88, "%.0f°"}, Commit::whileDragged);
  const std::optional<double> bearing =
      slider("  Bearing", angles.y, {-180, 180, "%.0f°"}, Commit::whileDragged);
  if (!height && !bearing) return;
  const dvec2 turn = glm::radians(dvec2(height.value_or(angles.x), bearing.value_or(angles.y)));
  deeds.edits.emplace_back(key + ".direction",
                           fmt::format("[{:.4f}, {:.4f}, {:.4f}]", -std::cos(turn.x) * std::sin(turn.y),
                                       -std::sin(turn.x), -std::cos(turn.x) * std::cos(turn.y)));
}

void showLights(const Scene& scene, Deeds& deeds) {
  heading("Lights");
  const std::vector<Light> daylight{{.kind = LightKind::sun}, {.kind = LightKind::sky}};
  const std::vector<Light>& lights = scene.lights.empty() ? daylight : scene.lights;
  const std::size_t before = deeds.edits.size();
  for (std::size_t index = 0; index < lights.size(); ++index) {
    const Light& light = lights[index];
    const std::string key = fmt::format("light[{}]", index);
    const bool isDaylight = light.kind == LightKind::sun || light.kind == LightKind::sky;
    ImGui::PushID(int(index));
    edit(deeds, key + ".intensity",
         slider(lightNames.at(int(light.kind)), light.intensity,
                isDaylight ? Range{0, 3, "%.2f"} : Range{1e-4, 1e3, "%.3g", true}, Commit::whileDragged));
    if (light.kind == LightKind::sun) showSun(light, key, deeds);
    ImGui::PopID();
  }
  if (scene.lights.empty() && deeds.edits.size() > before)
    deeds.edits.insert(deeds.edits.begin() + std::ptrdiff_t(before),
                       {"light", R"([{kind = "sun"}, {kind = "sky"}])"});
}

void showPicture(const Render& render, Input& input) {
  Deeds& deeds = input.deeds;
  heading("Picture");
  edit(deeds, "render.exposure",
       slider("Exposure", render.exposure, {-4, 4, "%+.1f stops"}, Commit::whileDragged));
  if (const std::optional<int> chosen = choice("Quality", int(render.quality), qualityNames))
    deeds.edits.emplace_back("render.quality", qualityNames.at(*chosen));
  if (checkbox("Hold the frame rate", input.wishes.holdsFrameRate)) input.wishes.holdsFrameRate ^= true;
  editFlag(deeds, "render.restir", checkbox("ReSTIR", render.restir));
  ImGui::SameLine();
  editFlag(deeds, "render.interpolate", checkbox("Interpolate frames", render.interpolate));
}

void showMap(const MapStatus& map, Deeds& deeds) {
  heading("Map");
  if (const std::optional<int> chosen = choice("Show", map.showsLiquid ? 0 : 1, std::array{"liquid", "dye"}))
    deeds.showsLiquid = *chosen == 0;
  if (const std::optional<int> chosen = choice("Layout", int(map.layout), layoutNames))
    deeds.layout = MapLayout(*chosen);
  deeds.resets |= button("Recharge");
}

}  // namespace

void showTabs(Input& input, Desk& desk) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.4f), em(0.4f)});
  const Panel panel("tabs", {0, 0});
  ImGui::PopStyleVar();
  if (button("Water", input.wishes.tab == Tab::water)) input.wishes.tab = Tab::water;
  ImGui::SameLine(0, em(0.2f));
  if (button("System Map", input.wishes.tab == Tab::map)) input.wishes.tab = Tab::map;
  ImGui::SameLine(0, em(1));
  desk.showsSettings ^= button("Settings", desk.showsSettings);
  ImGui::SameLine(0, em(0.2f));
  desk.showsHelp ^= button("Help", desk.showsHelp);
}

void showSettings(const Status& status, Input& input, Desk& desk) {
  const bool isWater = status.tab == Tab::water;
  if (status.tab != input.wishes.tab || (isWater && !status.water.scene)) return;
  const Panel panel(isWater ? "water settings" : "map settings", {0, 0}, emsUnderTheBar);
  ImGui::PushItemWidth(em(10));
  if (isWater) {
    input.deeds.saves |= button("Save scene");
    ImGui::SameLine();
  }
  desk.wantsScreenshot |= button("Screenshot");
  ImGui::SameLine();
  input.deeds.togglesRecording ^= button("Record", status.recordedFrames.has_value());
  if (isWater) {
    showLiquid(*status.water.scene, input.deeds);
    showToys(status.water, input.deeds);
    showPicture(status.water.scene->render, input);
    showLights(*status.water.scene, input.deeds);
  } else {
    showMap(status.map, input.deeds);
  }
  ImGui::PopItemWidth();
}

}  // namespace meniscus::lab
