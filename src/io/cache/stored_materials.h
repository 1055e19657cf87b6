// A mesh's own materials, in a cache's scene.
#pragma once

#include "core/record.h"
#include "meniscus/scene.h"

namespace meniscus {

void storeMaterials(const Mesh& mesh, const std::string& prefix, Record& record);
/// Throws InputError.
void readStoredMaterials(const Record& record, const std::string& prefix, Mesh& mesh);

}  // namespace meniscus
