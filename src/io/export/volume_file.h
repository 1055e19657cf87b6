#pragma once

#include <string>

#include "io/export/host_liquid.h"
#include "surface/mesher.h"

namespace meniscus {

/// The bytes of an OpenVDB file.  Throws OutputError if the module for it is missing.
std::string vdbOf(WorldState& world, Mesher& mesher, const Shapes& solidsOnHost);

}  // namespace meniscus
