// What is remembered of a file that the program wrote, to tell it later from one that someone has changed.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace meniscus::cli {

struct FileContents {
  std::uintmax_t size = 0;
  std::int64_t modified = 0;  ///< While this and the size stay the same, the file need not be read.
  std::uint32_t crc32 = 0;
};

/// Empty if the file cannot be read.
std::optional<FileContents> contentsOf(const std::filesystem::path& file);

struct FileRecord {
  using Time = std::filesystem::file_time_type;

  /// Empty if there is none. A record of the first release is a bare stamp, and trusts whatever is no newer
  /// than itself or than `report`, which that release wrote last.
  static std::optional<FileRecord> read(const std::filesystem::path& record,
                                        const std::filesystem::path& report);
  /// Throws OutputError.
  void write(const std::filesystem::path& record) const;

  /// Whether the file is the one that `stamp` is about.
  bool describes(const std::filesystem::path& file) const;
  /// Whether the file was modified at a time when the program was writing it.
  bool trusts(const std::filesystem::path& file) const;

  std::string stamp;  ///< What the file was made from.
  std::optional<FileContents> contents;
  Time trustedFrom = Time::max();
  Time trustedUntil = Time::min();
};

}  // namespace meniscus::cli
