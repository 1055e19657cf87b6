// The text of report.json, which caches also hold.
#pragma once

#include "meniscus/report.h"

namespace meniscus {

/// Without its warnings and checksum.
std::string textOf(const Report& report);
/// Gives back every number exactly. Throws InputError.
Report parseReport(const std::string& text);

}  // namespace meniscus
