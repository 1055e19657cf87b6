// Each of these throws InputError, naming the value.
#pragma once

#include <string_view>

#include "meniscus/pipes.h"

namespace meniscus::pipes {

/// Both bounds are allowed. NaN is not.
void checkRange(std::string_view name, double value, double lowest, double highest);
void checkIndex(std::string_view name, std::size_t index, std::size_t count);
void checkTank(const Tank& tank);
void checkSettings(const PipeSettings& settings);
void checkDuration(double seconds);

}  // namespace meniscus::pipes
