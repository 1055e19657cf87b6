#pragma once

#include <optional>

#include "core/stopwatch.h"
#include "device/device.h"

namespace meniscus {

/// Adds the wall time of `work`, and of what it gave the device to do, to a total.
template <class Work>
void timed(Device& device, double& total, const Work& work) {
  const Stopwatch stopwatch;
  work();
  device.finish();
  total += stopwatch.seconds();
}

/// For totals that are left out of a report until something adds to them.
inline double& started(std::optional<double>& total) { return total ? *total : total.emplace(0); }

}  // namespace meniscus
