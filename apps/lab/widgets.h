// Dear ImGui's widgets, for values that the engine owns: each returns what the user asks for, if anything.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "gui.h"

namespace meniscus::lab {

/// Where each control of this frame is, by its label.
std::map<std::string, ivec2>& controlPlaces();

/// In the font's size, which follows the screen's.
inline float em(float count) { return count * ImGui::GetFontSize(); }

/// A panel that fits its contents, while this lives. `anchor` is a share of both the window and the panel.
class Panel {
 public:
  Panel(const char* name, ImVec2 anchor, float emsFromEdge = 0, ImGuiWindowFlags flags = 0);
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;
  ~Panel() { ImGui::End(); }
};

void text(const std::string& words, ImVec4 color);
void text(const std::string& words);
void faintText(const std::string& words);
void heading(const char* title);

bool button(const char* label, bool isLit = false);
std::optional<bool> checkbox(const char* label, bool value);
std::optional<int> choice(const char* label, int value, std::span<const char* const> names);

struct Range {
  double least;
  double most;
  const char* format;
  bool isLogarithmic = false;
};
enum class Commit { onRelease, whileDragged };
std::optional<double> slider(const char* label, double value, const Range& range, Commit commit);

}  // namespace meniscus::lab
