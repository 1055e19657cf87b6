// Someone at the real program's window, who waits for what they did to show.
#pragma once

#include <nlohmann/json.hpp>

#include "desktop.h"
#include "support/scratch_folder.h"

namespace meniscus::test {

using nlohmann::json;
using Condition = std::function<bool(const json&)>;

/// A tank 0.8 m wide with 0.2 m of water and a red ball in it, seen from the front and above.
constexpr const char* tinyScene = R"(
domain = { size = [0.8, 0.6, 0.8], cell = 0.1 }
time = { duration = 1, step = 0.025 }
fill = [{ size = [0.8, 0.2, 0.8], position = [0.4, 0.1, 0.4] }]
emitter = [{ position = [0.12, 0.45, 0.12], radius = 0.06, speed = 0.3 }]
camera = { position = [0.4, 1.3, 1.7], target = [0.4, 0.2, 0.4] }
[[solid]]
name = "ball"
shape = "sphere"
radius = 0.14
position = [0.4, 0.14, 0.4]
density = 2500
color = [1, 0, 0]
)";

class User {
 public:
  static constexpr Pixel size{560, 400};

  User(const std::string& device, const std::string& file, const std::string& text = tinyScene)
      : file_(folder.write(file, text)),
        lab_({"env", "DISPLAY=" + desktop.name(), "SDL_VIDEODRIVER=x11", "LP_NUM_THREADS=0", MENISCUS_PROGRAM,
              "lab", file_, "--device", device, "--threads", "1", "--size", "560,400", "--state",
              "state.json"}) {
    await("the first picture", [](const json&) { return true; });
    desktop.findWindow();
  }

  /// The first state that holds, and whose picture shows every key and click so far.
  json await(const std::string& what, const Condition& holds) {
    json state;
    waitUntil(what, [&] {
      if (!lab_.isRunning())
        throw std::runtime_error("the lab ended before " + what + ": " + lab_.wait().err);
      state = json::parse(readFile("state.json"), nullptr, false);
      return state.is_object() && state["current"] &&
             state.value("presses", desktop.presses()) == desktop.presses() && holds(state);
    });
    return state;
  }

  /// `where` is a JSON pointer.
  json await(const char* where, const json& value) {
    return await(std::string(where) + " = " + value.dump(), [&](const json& state) {
      return state.contains(json::json_pointer(where)) && state[json::json_pointer(where)] == value;
    });
  }

  json awaitAbove(const char* where, double least) {
    return await(std::string(where) + " > " + std::to_string(least), [&](const json& state) {
      return state.value(json::json_pointer(where), json()).is_number() &&
             state[json::json_pointer(where)] > least;
    });
  }

  json state() {
    return await("a picture", [](const json&) { return true; });
  }

  /// Vulkan presents in its own time, so the server may be a frame behind the state.
  void see(const std::string& what, const std::function<bool(const Snapshot&)>& holds) {
    waitUntil(what, [&] { return holds(desktop.snapshot()); });
  }

  void press(const char* key) {
    desktop.setKey(key, true);
    desktop.setKey(key, false);
  }

  /// Near its left end, or so many pixels to the right of that.
  void click(const std::string& control, int right = 0) {
    const Pixel place = await(
        control, [&](const json& now) { return now["controls"].contains(control); })["controls"][control];
    desktop.moveMouse({place[0] + right, place[1]});
    desktop.setButton(1, true);
    desktop.setButton(1, false);
  }

  void drag(Pixel from, Pixel to, int button = 1) {
    desktop.moveMouse(from);
    desktop.setButton(button, true);
    desktop.moveMouse(to);
    desktop.setButton(button, false);
  }

  /// As on a machine so busy that the lab finds all of it waiting at once.
  void whileStalled(const std::function<void()>& act) {
    lab_.signalGroup(SIGSTOP);
    act();
    lab_.signalGroup(SIGCONT);
  }

  Outcome close() {
    desktop.askToClose();
    waitUntil("the end", [&] { return !lab_.isRunning(); });
    return lab_.wait();
  }

  ScratchFolder folder;
  Desktop desktop;

 private:
  std::string file_;
  ChildProcess lab_;
};

}  // namespace meniscus::test
