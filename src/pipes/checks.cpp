#include "pipes/checks.h"

#include <fmt/core.h>

#include "meniscus/error.h"

namespace meniscus::pipes {

void checkRange(std::string_view name, double value, double lowest, double highest) {
  if (value >= lowest && value <= highest) return;
  throw InputError(fmt::format("{} is {}, but must be from {} to {}", name, value, lowest, highest));
}

void checkIndex(std::string_view name, std::size_t index, std::size_t count) {
  if (index >= count) throw InputError(fmt::format("there is no {} {}: there are {}", name, index, count));
}

void checkTank(const Tank& tank) {
  checkRange("capacity", tank.capacity, 0.001, 1e6);
  checkRange("inflow", tank.inflow, 0, 1e6);
  checkRange("outflow", tank.outflow, 0, 1e6);
}

void checkSettings(const PipeSettings& settings) {
  checkRange("cellsPerPipe", settings.cellsPerPipe, 2, 1024);
  checkRange("gravity", settings.gravity, 0, 1e6);
  checkRange("drag", settings.drag, 0, 1e6);
  checkRange("levelling", settings.levelling, 0, 1e6);
  checkRange("junctionSpeed", settings.junctionSpeed, 0, 1e6);
  checkRange("threads", settings.threads, 0, 1024);
}

void checkDuration(double seconds) { checkRange("the time step, dt,", seconds, 0, 3600); }

}  // namespace meniscus::pipes
