#include "controls.h"

#include <imgui.h>

namespace meniscus::lab {
namespace {

void toggle(bool& flag) { flag = !flag; }

/// The one after `value` among the enumerators from `first` to `last`, in a ring.
template <class Enum>
Enum after(Enum value, Enum first, Enum last) {
  return value >= last ? first : Enum(int(value) + 1);
}

void obeyWaterKey(SDL_Keycode key, Input& input, Desk& desk) {
  Settings& settings = input.settings;
  switch (key) {
    case SDLK_t:
      return toggle(settings.isInletOn);
    case SDLK_i:
      return toggle(settings.inspects);
    case SDLK_u:
      return toggle(desk.showsDetails);
    case SDLK_v:
      settings.overlay = settings.overlay == Overlay::none ? desk.overlay : Overlay::none;
      return;
    case SDLK_g:
      if (settings.overlay != Overlay::none)
        desk.overlay = after(desk.overlay, Overlay::particles, Overlay::cells);
      settings.overlay = desk.overlay;
      return;
    case SDLK_n:
      settings.shading = after(settings.shading, Shading::shaded, Shading::motion);
      return;
    case SDLK_SPACE:
      input.commands.jumps = true;
      return;
    default:
      return;
  }
}

dvec2 stick(SDL_Scancode left, SDL_Scancode right, SDL_Scancode back, SDL_Scancode ahead) {
  const Uint8* isDown = SDL_GetKeyboardState(nullptr);
  return {isDown[right] - isDown[left], isDown[ahead] - isDown[back]};
}

}  // namespace

void obeyKey(const SDL_KeyboardEvent& key, Input& input, Desk& desk) {
  const SDL_Keycode code = key.keysym.sym;
  if (code == SDLK_PERIOD || code == SDLK_KP_PERIOD) {
    input.settings.isPaused = true;
    // A held key repeats faster than a slow machine steps.
    if (key.repeat == 0 || input.commands.steps == 0) ++input.commands.steps;
  }
  if (key.repeat != 0) return;
  if ((key.keysym.mod & KMOD_CTRL) != 0) {
    input.commands.saves |= code == SDLK_s && input.settings.tab == Tab::water;
    desk.wantsToClose |= code == SDLK_q;
    return;
  }
  switch (code) {
    case SDLK_p:
      return toggle(input.settings.isPaused);
    case SDLK_b:
      input.commands.resets = true;
      return;
    case SDLK_m:
      input.settings.tab = after(input.settings.tab, Tab::water, Tab::map);
      return;
    case SDLK_o:
      return toggle(desk.showsSettings);
    case SDLK_h:
    case SDLK_F1:
      return toggle(desk.showsHelp);
    case SDLK_ESCAPE:
      desk.showsHelp = desk.showsSettings = desk.showsDetails = false;
      return;
    case SDLK_F9:
      return toggle(input.commands.togglesRecording);
    case SDLK_F12:
      desk.wantsScreenshot = true;
      return;
    default:
      if (input.settings.tab == Tab::water) obeyWaterKey(code, input, desk);
  }
}

void obeyHands(Input& input) {
  const bool isCommand = (SDL_GetModState() & KMOD_CTRL) != 0;
  input.settings.roll =
      isCommand ? dvec2(0) : stick(SDL_SCANCODE_A, SDL_SCANCODE_D, SDL_SCANCODE_S, SDL_SCANCODE_W);
  input.settings.helm = stick(SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT, SDL_SCANCODE_DOWN, SDL_SCANCODE_UP);

  const ImGuiIO& io = ImGui::GetIO();
  input.pointer = {};
  if (io.WantCaptureMouse) return;
  input.commands.wheel += io.MouseWheel;
  if (!ImGui::IsMousePosValid()) return;
  const dvec2 window = input.settings.window;
  input.pointer = {dvec2(io.MousePos.x, io.MousePos.y) / window, io.MouseDown[ImGuiMouseButton_Left]};
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) input.commands.press = input.pointer.place;

  // The move that comes with a release is part of the drag, and the one that comes with a press is not.
  const auto moveWith = [&](ImGuiMouseButton button) {
    const bool wasDown =
        ImGui::IsMouseReleased(button) || (io.MouseDown[button] && !ImGui::IsMouseClicked(button));
    return wasDown ? dvec2(io.MouseDelta.x, io.MouseDelta.y) / window : dvec2(0);
  };
  input.commands.drag += moveWith(ImGuiMouseButton_Left);
  input.commands.pan += moveWith(ImGuiMouseButton_Right);
}

std::span<const HelpGroup> helpFor(Tab tab) {
  static const HelpGroup time{"Time", {{"P", "Pause"}, {".", "One substep"}, {"B", "Reset"}}};
  static const HelpGroup window{"Window",
                                {{"O", "Settings"},
                                 {"M", "The other tab"},
                                 {"F12", "Screenshot"},
                                 {"F9", "Record a video"},
                                 {"H", "This help"},
                                 {"Ctrl Q", "Close"}}};
  static const std::array water{HelpGroup{"Play",
                                          {{"W A S D", "Roll the ball"},
                                           {"Space", "Jump"},
                                           {"← ↑ ↓ →", "Steer the boat"},
                                           {"Drag", "Move a body or the stirrer"},
                                           {"T", "Inlet on or off"}}},
                                HelpGroup{"Look",
                                          {{"I", "Follow or inspect"},
                                           {"Drag, wheel", "Orbit, zoom"},
                                           {"Right drag", "Pan, when inspecting"},
                                           {"V", "Solver overlay"},
                                           {"G", "Next overlay"},
                                           {"N", "Next shading"},
                                           {"U", "Details and timings"}}},
                                time, window};
  static const std::array map{
      HelpGroup{"Map", {{"Drag ↑ ↓", "Tip"}, {"Drag ← →", "Orbit"}, {"Hover", "A tank's name and level"}}},
      HelpGroup{"Time", {{"P", "Pause"}, {".", "One step"}, {"B", "Recharge"}}}, window};
  if (tab == Tab::water) return water;
  return map;
}

}  // namespace meniscus::lab
