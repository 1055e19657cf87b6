#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "map_tab.h"
#include "water_tab.h"

namespace meniscus::lab {

/// What the two tabs show.
struct Subjects {
  SetUp setUp;
  Graph graph;
  std::string graphName;
};

/// Simulates and renders on a thread of its own, so that the window answers while a frame is traced.
class Engine {
 public:
  /// Sends an SDL_USEREVENT whenever there is a new status.
  Engine(Subjects subjects, const DeviceOptions& options, Display& display, Input first);
  ~Engine();

  /// Lets `change` add to what the engine has yet to see. Returns the number of the latest input.
  std::uint64_t post(const std::function<void(Input&)>& change);
  /// Throws what ended the engine, if anything did.
  std::shared_ptr<const Status> status();

 private:
  void run();
  template <class AnyTab>
  double makeFrame(AnyTab& tab, double elapsed);
  template <class AnyTab>
  bool obey(AnyTab& tab);
  Tab wantedTab();
  /// Nothing if it is meant for another tab.
  std::optional<Input> takeInput();
  void publish();

  // Only the engine's thread touches these.
  Status status_;
  Outlet outlet_;
  WaterTab water_;
  MapTab map_;

  std::mutex mutex_;
  std::condition_variable wake_;
  Input pending_;
  std::uint64_t taken_ = 0;
  bool isClosing_ = false;
  std::shared_ptr<const Status> published_;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace meniscus::lab
