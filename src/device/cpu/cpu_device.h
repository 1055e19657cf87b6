#pragma once

#include "device/device.h"

namespace meniscus {

/// With SIMD off every kernel runs as written, which is what the SIMD schedules are tested against.
enum class Simd { off, on };

/// `threads` = 0 takes every core.
std::unique_ptr<Device> openCpuDevice(int threads, Simd simd, const TaskSystem& tasks = {},
                                      const Allocator& allocator = {});

}  // namespace meniscus
