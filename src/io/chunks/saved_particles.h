// The liquid's particles in a saved state, whichever format it has. Lengths are in cells. Each function
// throws InputError.
#pragma once

#include <glm/glm.hpp>

#include "core/record.h"

namespace meniscus {

std::vector<glm::dvec3> savedPositions(const Record& record);
/// Over an eighth of a cell.
std::vector<float> savedVolumes(const Record& record);

}  // namespace meniscus
