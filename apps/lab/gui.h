#pragma once

#include <imgui.h>

#include "display.h"

namespace meniscus::lab {

inline const ImVec4 accentColor{0.33f, 0.76f, 0.96f, 1};
inline const ImVec4 warningColor{1.0f, 0.47f, 0.40f, 1};

/// Dear ImGui, with the mouse from SDL. It takes no keys: all of them are the lab's.
class Gui {
 public:
  /// `texts` are the user's, whose letters the font must have.
  explicit Gui(const std::string& texts);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui() { ImGui::DestroyContext(); }

  /// True if a frame must see this event before the next is taken, or a quick click would be lost.
  static bool take(const SDL_Event& event);
  void beginFrame(ivec2 window);
  /// Whether the frame looks different from the one before.
  bool endFrame();
  /// Of the last frame.
  static void paint(const Canvas& canvas);

 private:
  ImVector<ImWchar> letters_;
  double lastFrame_ = now();
  std::size_t digest_ = 0;
};

}  // namespace meniscus::lab
