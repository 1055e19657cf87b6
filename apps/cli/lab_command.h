#pragma once

#include "../lab/lab.h"

namespace meniscus::cli {

/// Opens the lab's module, and returns when its window is closed.
void runLab(const lab::Options& options, bool force);

}  // namespace meniscus::cli
