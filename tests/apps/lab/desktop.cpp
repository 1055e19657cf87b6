#include "desktop.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>

#include <chrono>
#include <cstring>
#include <thread>

#include "support/scratch_folder.h"

namespace meniscus::test {

Rgb Snapshot::at(Pixel pixel) const {
  const std::uint32_t bytes = pixels.at(pixel[0] + pixel[1] * size[0]);
  return {int(bytes >> 16 & 255), int(bytes >> 8 & 255), int(bytes & 255)};
}

double Snapshot::shareThat(const std::function<bool(Rgb)>& holds, Pixel low, Pixel high) const {
  int count = 0;
  for (int y = low[1]; y < high[1]; ++y) {
    for (int x = low[0]; x < high[0]; ++x) count += holds(at({x, y})) ? 1 : 0;
  }
  return double(count) / ((high[0] - low[0]) * (high[1] - low[1]));
}

void waitUntil(const std::string& what, const std::function<bool()>& holds) {
  using namespace std::chrono;
  // A cold shader cache on a busy machine is the slow case.
  const auto deadline = steady_clock::now() + minutes(5);
  while (!holds()) {
    if (steady_clock::now() > deadline) throw std::runtime_error("gave up waiting for " + what);
    std::this_thread::sleep_for(milliseconds(15));
  }
}

struct Desktop::Connection {
  Display* display;
  Window window = 0;

  XWindowAttributes attributes() const {
    XWindowAttributes attributes{};
    XGetWindowAttributes(display, window, &attributes);
    return attributes;
  }
  void flush() const { XSync(display, False); }
};

// With -r a key does not repeat, however long a busy machine takes to release it.
Desktop::Desktop()
    : server_({"sh", "-c", "exec Xvfb -displayfd 3 -nolisten tcp -r -screen 0 1024x768x24 3>display"}) {
  waitUntil("Xvfb", [&] {
    if (!server_.isRunning()) throw std::runtime_error("Xvfb did not start: " + server_.wait().err);
    return readFile("display").ends_with('\n');
  });
  name_ = ":" + std::to_string(std::stoi(readFile("display")));
  x_ = std::make_unique<Connection>(XOpenDisplay(name_.c_str()));
  if (x_->display == nullptr) throw std::runtime_error("cannot open " + name_);
}

Desktop::~Desktop() {
  XCloseDisplay(x_->display);
  server_.signalGroup(SIGTERM);  // It then removes its socket.
  while (server_.isRunning()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

void Desktop::findWindow() {
  Window unused = 0;
  Window* windows = nullptr;
  unsigned count = 0;
  XQueryTree(x_->display, DefaultRootWindow(x_->display), &unused, &unused, &windows, &count);
  const std::vector<Window> all(windows, windows + count);
  XFree(windows);
  for (const Window window : all) {
    x_->window = window;
    if (x_->attributes().map_state == IsViewable) break;
  }
  XSetInputFocus(x_->display, x_->window, RevertToParent, CurrentTime);
  x_->flush();
}

void Desktop::setKey(const char* key, bool isDown) {
  presses_ += isDown ? 1 : 0;
  // SDL takes a press within 2 ms of the same key's release for auto-repeat, which the lab may drop.
  const unsigned long delayMilliseconds = isDown ? 10 : 0;
  XTestFakeKeyEvent(x_->display, XKeysymToKeycode(x_->display, XStringToKeysym(key)), isDown,
                    delayMilliseconds);
  x_->flush();
}

void Desktop::setButton(int button, bool isDown) {
  presses_ += isDown && button == 1 ? 1 : 0;
  XTestFakeButtonEvent(x_->display, button, isDown, CurrentTime);
  x_->flush();
}

void Desktop::moveMouse(Pixel place) {
  const XWindowAttributes window = x_->attributes();
  XTestFakeMotionEvent(x_->display, 0, window.x + place[0], window.y + place[1], CurrentTime);
  x_->flush();
}

void Desktop::resize(Pixel size) {
  XResizeWindow(x_->display, x_->window, size[0], size[1]);
  x_->flush();
}

void Desktop::askToClose() {
  XEvent event{.xclient = {.type = ClientMessage,
                           .window = x_->window,
                           .message_type = XInternAtom(x_->display, "WM_PROTOCOLS", False),
                           .format = 32}};
  event.xclient.data.l[0] = long(XInternAtom(x_->display, "WM_DELETE_WINDOW", False));
  XSendEvent(x_->display, x_->window, False, NoEventMask, &event);
  x_->flush();
}

Snapshot Desktop::snapshot() {
  const XWindowAttributes window = x_->attributes();
  XImage* image = XGetImage(x_->display, x_->window, 0, 0, window.width, window.height, AllPlanes, ZPixmap);
  Snapshot snapshot{{window.width, window.height},
                    std::vector<std::uint32_t>(std::size_t(window.width) * window.height)};
  std::memcpy(snapshot.pixels.data(), image->data, 4 * snapshot.pixels.size());
  XDestroyImage(image);
  return snapshot;
}

}  // namespace meniscus::test
