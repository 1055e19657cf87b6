#include "widgets.h"

namespace meniscus::lab {
namespace {

/// A point on the control's left part, which is not its label.
void notePlace(const char* label) {
  const ImVec2 corner = ImGui::GetItemRectMin();
  if (ImGui::IsItemVisible()) controlPlaces()[label] = {corner.x + em(0.7f), corner.y + em(0.5f)};
}

}  // namespace

std::map<std::string, ivec2>& controlPlaces() {
  static std::map<std::string, ivec2> places;
  return places;
}

Panel::Panel(const char* name, ImVec2 anchor, float emsFromEdge, ImGuiWindowFlags flags) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const ImVec2 margin(em(0.6f), em(0.6f + emsFromEdge));
  ImGui::SetNextWindowPos({std::round(margin.x + anchor.x * (window.x - 2 * margin.x)),
                           std::round(margin.y + anchor.y * (window.y - 2 * margin.y))},
                          ImGuiCond_Always, anchor);
  ImGui::SetNextWindowSizeConstraints({0, 0}, {window.x - 2 * margin.x, window.y - margin.y - margin.x});
  ImGui::Begin(
      name, nullptr,
      flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
}

void text(const std::string& words) { ImGui::TextUnformatted(words.c_str()); }

void text(const std::string& words, ImVec4 color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  text(words);
  ImGui::PopStyleColor();
}

void faintText(const std::string& words) { text(words, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled)); }

void heading(const char* title) {
  if (ImGui::GetCursorPosY() > em(1.5f)) ImGui::Spacing();
  text(title, accentColor);
}

bool button(const char* label, bool isLit) {
  ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(isLit ? ImGuiCol_Header : ImGuiCol_Button));
  const bool isPressed = ImGui::Button(label);
  ImGui::PopStyleColor();
  notePlace(label);
  return isPressed;
}

std::optional<bool> checkbox(const char* label, bool value) {
  const bool isChanged = ImGui::Checkbox(label, &value);
  notePlace(label);
  return isChanged ? std::optional(value) : std::nullopt;
}

std::optional<int> choice(const char* label, int value, std::span<const char* const> names) {
  const bool isOpen =
      ImGui::BeginCombo(label, value >= 0 && value < int(names.size()) ? names[value] : "none");
  if (!isOpen) {
    notePlace(label);
    return std::nullopt;
  }
  std::optional<int> chosen;
  for (int index = 0; index < int(names.size()); ++index) {
    if (ImGui::Selectable(names[index], index == value)) chosen = index;
    notePlace(names[index]);
  }
  ImGui::EndCombo();
  return chosen;
}

std::optional<double> slider(const char* label, double value, const Range& range, Commit commit) {
  // The engine learns of a drag late or only at its end, so its value is kept here meanwhile.
  static std::pair<ImGuiID, double> dragged{0, 0};
  const ImGuiID id = ImGui::GetID(label);
  if (dragged.first == id) value = dragged.second;
  // By its logarithm, since ImGui's own scale stops at the precision of the format.
  const double least = range.isLogarithmic ? std::log(range.least) : range.least;
  const double most = range.isLogarithmic ? std::log(range.most) : range.most;
  double place = range.isLogarithmic ? std::log(std::max(value, range.least)) : value;
  std::array<char, 40> shown{};
  std::snprintf(shown.data(), shown.size(), range.format, value);
  const bool isMoved = ImGui::SliderScalar(label, ImGuiDataType_Double, &place, &least, &most, shown.data(),
                                           ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  notePlace(label);
  if (isMoved) value = range.isLogarithmic ? std::exp(place) : place;
  if (ImGui::IsItemActive()) dragged = {id, value};
  if (ImGui::IsItemDeactivated()) dragged = {0, 0};
  const bool isAsked = commit == Commit::whileDragged ? isMoved : ImGui::IsItemDeactivatedAfterEdit();
  return isAsked ? std::optional(value) : std::nullopt;
}

}  // namespace meniscus::lab
