#include "engine.h"

namespace meniscus::lab {

Engine::Engine(Subjects subjects, const DeviceOptions& options, Display& display, Input first)
    : status_{.tab = first.settings.tab, .map = {.name = subjects.graphName}, .isLoading = true},
      outlet_(display, status_),
      water_(std::move(subjects.setUp), options, status_, [this] { publish(); }),
      map_(std::move(subjects.graph), options.threads, status_),
      pending_(std::move(first)),
      published_(std::make_shared<const Status>(status_)),
      thread_([this] {
        try {
          run();
        } catch (...) {
          const std::scoped_lock lock(mutex_);
          failure_ = std::current_exception();
        }
      }) {}

Engine::~Engine() {
  {
    const std::scoped_lock lock(mutex_);
    isClosing_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

std::uint64_t Engine::post(const std::function<void(Input&)>& change) {
  const std::scoped_lock lock(mutex_);
  const Input before = pending_;
  change(pending_);
  if (pending_.settings != before.settings || pending_.commands != before.commands) {
    ++pending_.number;
    wake_.notify_one();
  }
  return pending_.number;
}

std::shared_ptr<const Status> Engine::status() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  return published_;
}

Tab Engine::wantedTab() {
  const std::scoped_lock lock(mutex_);
  return pending_.settings.tab;
}

std::optional<Input> Engine::takeInput() {
  const std::scoped_lock lock(mutex_);
  if (pending_.settings.tab != status_.tab) return std::nullopt;
  taken_ = pending_.number;
  Input input = pending_;
  pending_.commands = {};
  return input;
}

void Engine::publish() {
  auto copy = std::make_shared<const Status>(status_);
  {
    const std::scoped_lock lock(mutex_);
    published_ = std::move(copy);
  }
  SDL_Event news{.type = SDL_USEREVENT};
  SDL_PushEvent(&news);
}

void Engine::run() {
  double lastStart = now();
  for (bool isOpen = true; isOpen;) {
    const double start = now();
    const double elapsed = start - std::exchange(lastStart, start);
    if (const Tab tab = wantedTab(); std::exchange(status_.tab, tab) != tab) outlet_.stopRecording();
    const double period = status_.tab == Tab::water ? makeFrame(water_, elapsed) : makeFrame(map_, elapsed);

    // Input cuts the rest of the period short, but not below a fast display's.
    std::this_thread::sleep_for(std::chrono::duration<double>(start + 1.0 / 60 - now()));
    std::unique_lock lock(mutex_);
    wake_.wait_for(lock, std::chrono::duration<double>(start + period - now()),
                   [&] { return isClosing_ || pending_.number != taken_; });
    isOpen = !isClosing_;
  }
  outlet_.stopRecording();
}

template <class AnyTab>
bool Engine::obey(AnyTab& tab) {
  const std::optional<Input> input = takeInput();
  if (!input) return false;
  tab.obey(*input);
  outlet_.answer(*input);
  if (input->commands.togglesRecording && outlet_.isRecording()) {
    outlet_.stopRecording();
  } else if (input->commands.togglesRecording) {
    outlet_.startRecording(status_.name());
  }
  return true;
}

/// Returns the seconds that it should take.
template <class AnyTab>
double Engine::makeFrame(AnyTab& tab, double elapsed) {
  if (!obey(tab)) return 0;
  tab.simulate(elapsed, outlet_);
  obey(tab);  // What came in meanwhile can still be shown in this frame.
  tab.draw(outlet_);
  status_.isLoading = false;
  publish();
  return tab.period();
}

}  // namespace meniscus::lab
