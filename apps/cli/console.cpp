#include "console.h"
#include "platform/machine.h"

#include <cstdio>
#include <new>

namespace meniscus::cli {
namespace {

// With wrapping off, a status stays on one line of a narrow terminal.
constexpr const char* wrapOff = "\x1b[?7l";
constexpr const char* wrapOn = "\x1b[?7h";
constexpr const char* eraseLine = "\r\x1b[K";

bool statusIsShown = false;
bool isMuted = false;

}  // namespace

bool consoleIsTerminal() { return isStandardErrorATerminal(); }

void muteNotes(bool mutes) { isMuted = mutes; }

void showStatus(const std::string& text) {
  if (isMuted) return;
  std::fprintf(stderr, "%s%s%s%s", eraseLine, wrapOff, text.c_str(), wrapOn);
  statusIsShown = true;
}

void clearStatus() {
  if (statusIsShown) std::fputs(eraseLine, stderr);
  statusIsShown = false;
}

void printNote(const std::string& text) {
  if (isMuted) return;
  clearStatus();
  std::fprintf(stderr, "%s\n", text.c_str());
}

void printWarning(const std::string& text) { printNote("warning: " + text); }

void printError(const std::string& text) { printNote("error: " + text); }

std::string messageOf(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) == nullptr) return error.what();
  return "out of memory; raise domain.cell, or make the picture smaller";
}

}  // namespace meniscus::cli
