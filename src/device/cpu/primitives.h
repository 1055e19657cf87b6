// Scan and sort on the CPU; `Device` states what each one does.
#pragma once

#include <vector>

#include "device/device.h"

namespace meniscus {

void scanOnCpu(const uint* values, uint* sums, uint count);
void sortOnCpu(const uint* keys, uint count, uint* order, uint* starts, uint bins,
               std::vector<uint>& scratch);

}  // namespace meniscus
