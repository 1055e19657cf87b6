// The window's loop: events in, panels and the engine's pictures out.
#include "lab.h"

#include <fmt/core.h>

#include <csignal>

#include "bench.h"
#include "engine.h"
#include "panels.h"
#include "state_file.h"
#include "widgets.h"

namespace meniscus::lab {
namespace {

namespace fs = std::filesystem;

/// By its name's ending or, where that says nothing, by whether it reads as one.
std::optional<Graph> graphIn(const fs::path& file) {
  std::string ending = file.extension();
  for (char& letter : ending) letter = char(std::tolower(static_cast<unsigned char>(letter)));
  if (ending == ".dot" || ending == ".gv" || ending == ".json") return readGraph(file);
  std::error_code absent;
  if (ending == ".toml" || !fs::is_regular_file(file, absent)) return std::nullopt;
  try {
    return readGraph(file);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string textsOf(const Subjects& subjects) {
  std::string texts = subjects.setUp.file().string() + subjects.graphName;
  for (const GraphNode& node : subjects.graph.nodes) texts += node.label.empty() ? node.name : node.label;
  return texts;
}

class Window {
 public:
  Window(const Options& options, Subjects subjects, Tab tab)
      : options_(options),
        display_(openDisplay({options.size[0], options.size[1]}, options.device)),
        gui_(textsOf(subjects)),
        settings_{.window = display_->size(), .tab = tab, .shading = subjects.setUp.scene().render.view},
        engine_(std::move(subjects), options.device, *display_, {settings_}),
        status_(engine_.status()) {
    if (options.benchSeconds) bench_.emplace(*options.benchSeconds);
  }

  void run() {
    while (!isDone()) turn();
    std::signal(SIGINT, SIG_DFL);  // For whoever cannot wait for the engine's last frame.
    if (bench_) bench_->print(*status_, meters_);
    if (!options_.screenshot.empty())
      writePng(display_->capture(shown_.slot, Gui::paint), options_.screenshot);
  }

 private:
  bool isDone() const {
    return desk_.wantsToClose || (bench_ && bench_->isOver()) ||
           (options_.frames && meters_.rendered.total() >= std::uint64_t(*options_.frames));
  }

  void turn() {
    const Events events = waitForEvents();
    status_ = engine_.status();
    if (status_->water.hasFailed && (options_.frames || bench_)) throw SimulationError(status_->problem);
    if (status_->notice.time > notice_.time) notice_ = status_->notice;
    const bool hasNewPicture = takeFrame();
    isSettling_ = layOut(events.keys);
    if (hasNewPicture || isSettling_ || events.needRepainting) display_->show(shown_.slot, Gui::paint);

    if (std::exchange(desk_.wantsScreenshot, false)) takeScreenshot();
    if (bench_) bench_->observe(*status_, meters_, posted_, shown_);
    if (options_.state.empty()) return;
    const bool isCurrent =
        shown_.number > 0 && shown_.answers == posted_ && !isSettling_ && !status_->isLoading;
    writeState({*status_, meters_, notice_, settings_, desk_, presses_, isCurrent, display_->isDirect()},
               options_.state);
  }

  struct Events {
    std::vector<SDL_KeyboardEvent> keys;
    bool needRepainting = false;
  };

  Events waitForEvents() {
    // A panel takes a frame or two to find its size.
    double patience = isSettling_ ? 0.005 : 0.25;
    for (const Frame& frame : status_->frames) {
      if (frame.number > shown_.number) patience = std::min(patience, frame.due - now());
    }
    if (bench_) patience = std::min(patience, bench_->act());

    Events events;
    SDL_Event event;
    for (int found = SDL_WaitEventTimeout(&event, int(std::ceil(1e3 * std::max(patience, 0.0)))); found != 0;
         found = SDL_PollEvent(&event)) {
      desk_.wantsToClose |= event.type == SDL_QUIT;
      events.needRepainting |= event.type == SDL_WINDOWEVENT || (bench_ && event.type == SDL_MOUSEWHEEL);
      if (event.type == SDL_KEYDOWN) events.keys.push_back(event.key);
      const bool isKeyPress = event.type == SDL_KEYDOWN && event.key.repeat == 0;
      presses_ +=
          isKeyPress || (event.type == SDL_MOUSEBUTTONDOWN && event.button.button == SDL_BUTTON_LEFT) ? 1 : 0;
      // A key may close a panel, which would swallow a click that came in the same frame.
      if (Gui::take(event) || isKeyPress) break;
    }
    return events;
  }

  /// The first that is due and has not been shown.
  bool takeFrame() {
    const auto frame =
        std::ranges::find_if(status_->frames, [&](const Frame& next) { return next.number > shown_.number; });
    if (frame == status_->frames.end() || frame->due > now()) return false;
    shown_ = *frame;
    (shown_.isInterpolated ? meters_.interpolated : meters_.rendered).count(now());
    if (!shown_.isInterpolated && status_->tab == Tab::water) meters_.add(status_->water.costs);
    return true;
  }

  /// Returns whether the panels have changed.
  bool layOut(const std::vector<SDL_KeyboardEvent>& keys) {
    gui_.beginFrame(display_->size());
    controlPlaces().clear();
    posted_ = engine_.post([&](Input& input) {
      input.settings.window = display_->size();
      for (const SDL_KeyboardEvent& key : keys) obeyKey(key, input, desk_);
      obeyHands(input);
      showTabs(input, desk_);
      if (desk_.showsSettings) showSettings(*status_, input, desk_);
      settings_ = input.settings;
    });
    showReadouts(*status_, meters_, notice_, settings_, desk_);
    return gui_.endFrame();
  }

  void takeScreenshot() {
    notice_ = trySaving([&] {
      fs::path file = freshName(status_->name(), "png");
      writePng(display_->capture(shown_.slot, [](const Canvas&) {}), file);
      return file;
    });
  }

  const Options& options_;
  WindowSystem system_;
  std::unique_ptr<Display> display_;
  Gui gui_;
  Settings settings_;
  Engine engine_;
  std::shared_ptr<const Status> status_;
  std::optional<Bench> bench_;

  Desk desk_;
  Meters meters_;
  Notice notice_;
  Frame shown_;
  std::uint64_t posted_ = 0;
  std::uint64_t presses_ = 0;
  bool isSettling_ = true;
};

}  // namespace
}  // namespace meniscus::lab

void meniscusRunLab(const meniscus::lab::Options& options) {
  using namespace meniscus;
  using namespace meniscus::lab;
  std::error_code absent;
  for (const std::string& result : {options.screenshot, options.state}) {
    if (fs::equivalent(result, options.file, absent))
      throw InputError(fmt::format("{} is the file to open; write the result to another", result));
  }
  std::optional<Graph> graph = graphIn(options.file);
  if (graph) {
    for (const std::string& warning : graph->warnings) fmt::print(stderr, "warning: {}\n", warning);
  }
  const Tab tab = graph ? Tab::map : Tab::water;
  Subjects subjects{SetUp(graph ? Options().file : options.file, options.overrides),
                    graph ? std::move(*graph) : demoGraph(), graph ? fs::path(options.file).stem() : "demo"};
  Window(options, std::move(subjects), tab).run();
}
