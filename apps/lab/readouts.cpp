// The panels that only tell. The mouse goes through them to the water.
#include <fmt/core.h>

#include <numeric>

#include "panels.h"
#include "widgets.h"

namespace meniscus::lab {
namespace {

constexpr ImGuiWindowFlags passive = ImGuiWindowFlags_NoMouseInputs | ImGuiWindowFlags_NoScrollbar;

void addText(const std::string& words, ImVec4 color) {
  ImGui::SameLine(0, em(1));
  text(words, color);
}

void showFrameRate(const Status& status, const Meters& meters, const Settings& settings) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.8f), em(0.6f)});
  const Panel panel("frame rate", {1, 0}, 0, passive);
  ImGui::PopStyleVar();
  const double between = meters.interpolated.perSecond(now());
  text(fmt::format("{:.0f} fps", meters.rendered.perSecond(now())) +
       (between > 0 ? fmt::format(" + {:.0f} interpolated", between) : ""));
  const bool isWater = status.tab == Tab::water;
  if (status.isLoading) {
    addText("Loading…", accentColor);
  } else if (settings.isPaused) {
    addText(isWater && status.water.isRefining ? "Paused, refining" : "Paused", accentColor);
  } else if (isWater) {
    addText(fmt::format("{:.2f}× real time", status.water.speed), ImGui::GetStyleColorVec4(ImGuiCol_Text));
  }
  if (status.recordedFrames) addText(fmt::format("● {} frames", *status.recordedFrames), warningColor);
}

void showFigure(const char* name, const std::string& value) {
  faintText(name);
  ImGui::SameLine(em(7.5f));
  text(value);
}

void showPlot(const char* name, const Meters::History& history) {
  constexpr int recent = 8;
  faintText(name);
  ImGui::SameLine(em(7.5f));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {2, 2});
  ImGui::PlotLines("", history.data(), int(history.size()), 0, nullptr, 0,
                   std::max(*std::ranges::max_element(history), 1.0f), {em(7), em(1.4f)});
  ImGui::PopStyleVar();
  ImGui::SameLine();
  text(fmt::format("{:.1f} ms", std::accumulate(history.end() - recent, history.end(), 0.0f) / recent));
}

void showDetails(const WaterStatus& water, const Meters& meters) {
  ImGui::SetNextWindowContentSize({em(18.5f), 0});
  const Panel panel("details", {1, 0}, emsUnderTheBar, passive);
  const Measurements& measured = water.measured;
  heading("World");
  showFigure("Time", fmt::format("{:.2f} s", measured.time));
  showFigure("Substeps", fmt::format("{} of {:.3g} ms", water.substeps, 1e3 * water.substep));
  showFigure("Particles", fmt::format("{}", measured.particles));
  showFigure("Top speed", fmt::format("{:.2f} m/s", measured.maxSpeed));
  showFigure("In, out", fmt::format("{:.3g}, {:.3g} m³", measured.emitted, measured.drained));
  heading("Frames");
  showFigure("Rendered", fmt::format("{}", meters.rendered.total()));
  showFigure("Interpolated", fmt::format("{}", meters.interpolated.total()));
  showFigure("Traced", fmt::format("{}×{} for {}×{}", water.tracedSize.x, water.tracedSize.y,
                                   water.pictureSize.x, water.pictureSize.y));
  showFigure("Photons", fmt::format("{}", water.photons));
  heading("Time a frame");
  for (std::size_t cost = 0; cost < costNames.size(); ++cost) showPlot(costNames[cost], meters.costs[cost]);
  faintText(water.device);
}

void showScale(const OverlayLegend& legend) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(em(14), em(0.6f));
  const auto colorAt = [&](std::size_t stop) {
    return IM_COL32(legend.colors[stop][0], legend.colors[stop][1], legend.colors[stop][2], 255);
  };
  const float stride = size.x / float(legend.colors.size() - 1);
  for (std::size_t stop = 0; stop + 1 < legend.colors.size(); ++stop) {
    const float left = corner.x + float(stop) * stride;
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor({left, corner.y}, {left + stride, corner.y + size.y},
                                                        colorAt(stop), colorAt(stop + 1), colorAt(stop + 1),
                                                        colorAt(stop));
  }
  ImGui::Dummy(size);
  const float left = ImGui::GetCursorPosX();
  faintText(fmt::format("{:g}", legend.least));
  for (const auto& [share, value] : {std::pair(0.5f, legend.middle), std::pair(1.0f, legend.most)}) {
    const std::string label = fmt::format("{:g}", value);
    ImGui::SameLine(left + share * (size.x - ImGui::CalcTextSize(label.c_str()).x));
    faintText(label);
  }
}

/// Whatever is not as it starts.
void showModes(const WaterStatus& water, const Settings& settings) {
  constexpr std::array overlays{"",
                                "Particles by speed, m/s",
                                "Grid velocity, m/s",
                                "Pressure, Pa",
                                "Divergence before pressure, 1/s",
                                "Liquid cells; pale ones touch the air"};
  constexpr std::array shadings{"", "Normals", "Brick ids", "Motion", "Caustics"};
  std::vector<std::string> lines{settings.inspects ? "Inspection camera" : "",
                                 settings.isInletOn ? "" : "Inlet off", shadings.at(int(settings.shading)),
                                 overlays.at(int(settings.overlay))};
  std::erase(lines, "");
  if (lines.empty()) return;
  const Panel panel("modes", {0.5f, 1}, 0, passive);
  for (const std::string& line : lines) text(line);
  if (settings.overlay != Overlay::none && !water.legend.colors.empty()) showScale(water.legend);
}

void showMessages(const Status& status, const Notice& notice) {
  constexpr double secondsShown = 6;
  const bool hasProblem = !status.problem.empty() && status.tab == Tab::water;
  const bool hasNotice = !notice.text.empty() && now() < notice.time + secondsShown;
  if (!hasProblem && !hasNotice) return;
  const Panel panel("messages", {0.5f, 0}, emsUnderTheBar, passive);
  ImGui::PushTextWrapPos(em(21));
  if (hasProblem) text(status.problem, warningColor);
  if (hasNotice) text(notice.text);
  ImGui::PopTextWrapPos();
}

void showHovered(const HoveredNode& node) {
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(em(24));
  text(node.name);
  ImGui::PopTextWrapPos();
  if (node.level) text(fmt::format("{:.0f} % full", 100 * *node.level), accentColor);
  ImGui::EndTooltip();
}

void showHelp(Tab tab) {
  const Panel panel(tab == Tab::water ? "water help" : "map help", {0.5f, 0.5f}, 0, passive);
  const std::span<const HelpGroup> groups = helpFor(tab);
  for (const auto& [column, keysWidth] :
       {std::pair(groups.first(2), em(6.5f)), std::pair(groups.subspan(2), em(4))}) {
    ImGui::BeginGroup();
    for (const HelpGroup& group : column) {
      heading(group.title);
      for (const KeyHelp& line : group.lines) {
        text(line.keys);
        ImGui::SameLine(keysWidth);
        faintText(line.does);
      }
    }
    ImGui::EndGroup();
    ImGui::SameLine(0, em(2));
  }
}

}  // namespace

void showReadouts(const Status& status, const Meters& meters, const Notice& notice, const Settings& settings,
                  const Desk& desk) {
  showFrameRate(status, meters, settings);
  if (status.tab == Tab::water) {
    if (desk.showsDetails && status.water.scene) showDetails(status.water, meters);
    showModes(status.water, settings);
  } else if (status.map.hovered && ImGui::IsMousePosValid()) {
    showHovered(*status.map.hovered);
  }
  showMessages(status, notice);
  if (desk.showsHelp) showHelp(status.tab);
}

}  // namespace meniscus::lab
