// Counts the memory traffic of a software Vulkan driver's kernels, by adding a tally to every access in their
// SPIR-V. A sector of 32 bytes, which is what a card's memory moves, counts once for each dispatch that reads
// it and once for each that writes it. So a cache is taken to serve a dispatch, and to keep nothing for the
// next.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "device/device.h"

namespace meniscus::test {

/// It applies to the Vulkan devices that are opened while it lives. They must be a software driver's, whose
/// addresses are the host's.
class TrafficMeter {
 public:
  TrafficMeter();
  TrafficMeter(const TrafficMeter&) = delete;
  TrafficMeter& operator=(const TrafficMeter&) = delete;
  ~TrafficMeter();

  /// The bytes that `work` moves, by kernel.
  std::map<std::string, double> measure(Device& device, const std::function<void()>& work);
};

}  // namespace meniscus::test
