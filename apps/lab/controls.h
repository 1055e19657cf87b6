// Keys and the mouse.
#pragma once

#include <SDL.h>

#include <span>

#include "input.h"

namespace meniscus::lab {

/// What concerns the window alone.
struct Desk {
  bool showsHelp = false;
  bool showsSettings = false;
  bool showsDetails = false;
  Overlay overlay = Overlay::particles;  ///< The one that V turns on.
  bool wantsScreenshot = false;
  bool wantsToClose = false;
};

void obeyKey(const SDL_KeyboardEvent& key, Input& input, Desk& desk);
/// Inside a frame of the GUI, which says whether the mouse is its own.
void obeyHands(Input& input);

struct KeyHelp {
  const char* keys;
  const char* does;
};
struct HelpGroup {
  const char* title;
  std::vector<KeyHelp> lines;
};
std::span<const HelpGroup> helpFor(Tab tab);

}  // namespace meniscus::lab
