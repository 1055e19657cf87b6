#include "gui.h"

#include <fontconfig/fontconfig.h>

#include <string_view>
#include <utility>

namespace meniscus::lab {
namespace {

/// Merges the installed font that best suits a fontconfig pattern into the atlas's only font.
void addFont(const char* wanted, float size, const ImWchar* letters) {
  using Pattern = std::unique_ptr<FcPattern, void (*)(FcPattern*)>;
  const Pattern pattern(FcNameParse(reinterpret_cast<const FcChar8*>(wanted)), FcPatternDestroy);
  FcConfigSubstitute(nullptr, pattern.get(), FcMatchPattern);
  FcDefaultSubstitute(pattern.get());
  FcResult result{};
  const Pattern match(FcFontMatch(nullptr, pattern.get(), &result), FcPatternDestroy);
  FcChar8* file = nullptr;
  if (!match || FcPatternGetString(match.get(), FC_FILE, 0, &file) != FcResultMatch) return;

  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.MergeMode = !atlas.Fonts.empty();
  config.OversampleH = 1;
  config.PixelSnapH = true;
  config.RasterizerMultiply = 1.15f;
  atlas.AddFontFromFileTTF(reinterpret_cast<const char*>(file), size, &config, letters);
}

void setStyle(float zoom) {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowRounding = 8;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = style.TabRounding = 4;
  style.WindowPadding = {12, 10};
  style.FramePadding = {7, 3};
  style.ItemSpacing = {8, 5};
  style.GrabMinSize = style.ScrollbarSize = 8;
  style.AntiAliasedLinesUseTex = false;  // The painter takes the nearest texel.
  style.ScaleAllSizes(zoom);

  const auto set = [&](ImVec4 color, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses) style.Colors[use] = color;
  };
  set({0.92f, 0.95f, 0.97f, 1}, {ImGuiCol_Text});
  set({0.60f, 0.68f, 0.74f, 1}, {ImGuiCol_TextDisabled});
  set({0.04f, 0.07f, 0.10f, 0.88f}, {ImGuiCol_WindowBg});
  set({0.07f, 0.11f, 0.15f, 0.98f}, {ImGuiCol_PopupBg});
  set({1, 1, 1, 0.09f}, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Border});
  set({1, 1, 1, 0.18f}, {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
  set({0.13f, 0.42f, 0.58f, 1},
      {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive});
  set({0.20f, 0.55f, 0.74f, 1}, {ImGuiCol_SliderGrab});
  set(accentColor, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_PlotLines});
  set({0, 0, 0, 0}, {ImGuiCol_ScrollbarBg});
}

template <class Item>
std::size_t digestOf(const ImVector<Item>& items) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(items.Data), std::size_t(items.size_in_bytes())});
}

}  // namespace

Gui::Gui(const std::string& texts) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  SDL_DisplayMode desktop{};
  SDL_GetDesktopDisplayMode(0, &desktop);
  const float zoom = desktop.h > 1600 ? 2 : 1;
  setStyle(zoom);

  ImFontGlyphRangesBuilder letters;
  constexpr std::array<ImWchar, 5> european{0x20, 0x17f, 0x370, 0x4ff, 0};
  letters.AddRanges(european.data());
  letters.AddText("←↑→↓−…●");
  letters.AddText(texts.c_str());
  letters.BuildRanges(&letters_);
  addFont("DejaVu Sans:fontformat=TrueType", 15 * zoom, letters_.Data);
  addFont("sans:lang=zh-cn:fontformat=TrueType", 15 * zoom, letters_.Data);
  if (io.Fonts->Fonts.empty()) io.Fonts->AddFontDefault();
  io.Fonts->Build();
}

bool Gui::take(const SDL_Event& event) {
  ImGuiIO& io = ImGui::GetIO();
  if (event.type == SDL_MOUSEMOTION) io.MousePos = {float(event.motion.x), float(event.motion.y)};
  if (event.type == SDL_MOUSEWHEEL) io.MouseWheel += float(event.wheel.y);
  if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_LEAVE &&
      !ImGui::IsAnyMouseDown())
    io.MousePos = {-FLT_MAX, -FLT_MAX};
  if (event.type != SDL_MOUSEBUTTONDOWN && event.type != SDL_MOUSEBUTTONUP) return false;
  io.MousePos = {float(event.button.x), float(event.button.y)};
  io.MouseDown[event.button.button == SDL_BUTTON_LEFT ? ImGuiMouseButton_Left : ImGuiMouseButton_Right] =
      event.type == SDL_MOUSEBUTTONDOWN;
  return true;
}

void Gui::beginFrame(ivec2 window) {
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {float(window.x), float(window.y)};
  const double before = std::exchange(lastFrame_, now());
  io.DeltaTime = float(std::max(lastFrame_ - before, 1e-6));
  ImGui::NewFrame();
}

bool Gui::endFrame() {
  ImGui::Render();
  const ImDrawData& drawing = *ImGui::GetDrawData();
  std::size_t digest = 0;
  for (int list = 0; list < drawing.CmdListsCount; ++list)
    digest = 31 * digest + digestOf(drawing.CmdLists[list]->VtxBuffer);
  return std::exchange(digest_, digest) != digest;
}

}  // namespace meniscus::lab
