// A state that ranks have written in parts. Its file then holds what they have in common, and names the
// parts, which hold each rank's particles and cells. docs/cache.md gives the format.
#pragma once

#include "grid/bisection.h"
#include "io/chunks/chunk_file.h"

namespace meniscus {

/// It holds the parts of one file, of every attempt to write it.
std::filesystem::path partsFolder(const std::filesystem::path& file);
std::filesystem::path partFile(const std::filesystem::path& file, std::uint64_t token, uint rank);

/// Moves out what belongs in a part. What stays then names the parts of `ranks` ranks, by `token`.
Record takePart(Record& record, std::uint64_t token, uint ranks);

/// As one process would have written it, whether it is in parts or not. Both throw InputError.
Record readWhole(const std::filesystem::path& file);
/// What one of `ranks` is to own, with the cuts that say so. Parts that have none of it are not read.
Record readShare(const std::filesystem::path& file, uint rank, uint ranks);

}  // namespace meniscus
