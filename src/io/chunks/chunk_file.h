// A Record on disk. docs/cache.md gives the format, which every later version must read.
#pragma once

#include <filesystem>
#include <string_view>

#include "core/record.h"

namespace meniscus {

/// Missing, cut short or failing a checksum; as against a sound file that we may not read or cannot
/// understand.
class DamagedFile : public InputError {
 public:
  using InputError::InputError;
};

/// The file appears whole or not at all. Throws OutputError.
void writeChunks(const Record& record, const std::filesystem::path& file);

/// Only the chunks whose names start with `prefix` are read and checked. Throws InputError.
Record readChunks(const std::filesystem::path& file, std::string_view prefix = "");

}  // namespace meniscus
