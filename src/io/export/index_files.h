// The files of an export that span its frames. `scene` has its solids in the world's order.
#pragma once

#include "meniscus/export.h"
#include "sim/compiled_scene.h"

namespace meniscus {

std::vector<std::filesystem::path> indexFilesOf(const Scene& scene, const ExportOptions& options);

void writeIndexFiles(const CompiledScene& compiled, const Cache& cache, const std::vector<int>& numbers,
                     const ExportOptions& options, const std::filesystem::path& folder);

}  // namespace meniscus
