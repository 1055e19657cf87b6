// An X server of the test's own, with a keyboard, a mouse and no window manager.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>

#include "support/child_process.h"

namespace meniscus::test {

using Pixel = std::array<int, 2>;
using Rgb = std::array<int, 3>;

/// What the server shows of a window.
struct Snapshot {
  Pixel size;
  std::vector<std::uint32_t> pixels;

  Rgb at(Pixel pixel) const;
  /// Of the pixels from `low` up to `high`.
  double shareThat(const std::function<bool(Rgb)>& holds, Pixel low, Pixel high) const;
};

/// Throws if `holds` is still false after minutes, which is long enough on any machine.
void waitUntil(const std::string& what, const std::function<bool()>& holds);

/// Writes into the working folder. Places are in the pixels of the only window.
class Desktop {
 public:
  Desktop();
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;
  ~Desktop();

  /// For DISPLAY.
  const std::string& name() const { return name_; }
  /// Gives it the keyboard.
  void findWindow();

  /// By the name of its symbol, such as "p" or "F12".
  void setKey(const char* key, bool isDown);
  void setButton(int button, bool isDown);
  /// Of keys and the left button, so far.
  int presses() const { return presses_; }
  void moveMouse(Pixel place);
  void resize(Pixel size);
  /// As a window manager does.
  void askToClose();
  Snapshot snapshot();

 private:
  struct Connection;

  ChildProcess server_;
  std::string name_;
  int presses_ = 0;
  std::unique_ptr<Connection> x_;
};

}  // namespace meniscus::test
