// Ctrl-C and SIGTERM. A command looks at `interrupted` between its steps; where one step may be long, a
// second thread ends the program in its place.
#pragma once

#include <functional>

namespace meniscus::cli {

/// From now on they only ask to stop. Another, a second or more later, ends the program.
void catchInterrupts();
bool interrupted();

/// Calls `work`. If a request to stop has waited 2 s for it, the program ends with status 1 where it stands.
void runAbandonably(const std::function<void()>& work);

/// While it lives, `save` is called before the program ends in that way. It runs on another thread, beside
/// the abandoned work and nothing else.
class OnAbandon {
 public:
  explicit OnAbandon(std::function<void()> save);
  OnAbandon(const OnAbandon&) = delete;
  OnAbandon& operator=(const OnAbandon&) = delete;
  ~OnAbandon();
};

}  // namespace meniscus::cli
