#pragma once

#include <string>

#include "io/export/host_liquid.h"

namespace meniscus {

/// The bytes of an OpenVDB file. `cell` is in metres. Throws OutputError if the module for it is missing.
std::string vdbOf(const HostLiquid& liquid, double cell, glm::dvec3 zero);

}  // namespace meniscus
