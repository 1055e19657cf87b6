#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace meniscus {

/// Makes a file appear whole or not at all, even after a power cut: it is written under a hidden name,
/// synced, and then renamed.
class PendingFile {
 public:
  /// Creates the hidden file, so that a folder that cannot be written is found at once. Fails if
  /// another program is writing the same file.
  explicit PendingFile(std::filesystem::path file);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const std::filesystem::path& hiddenPath() const { return hidden_; }
  void write(std::string_view bytes) const;
  void commit() const;
  /// Throws OutputError under the file's final name.
  [[noreturn]] void fail(const std::string& reason) const;

 private:
  std::filesystem::path file_;
  std::filesystem::path hidden_;
  int descriptor_ = -1;  ///< Of the hidden file, on which it holds a lock.
};

void writeWholeFile(const std::filesystem::path& file, std::string_view bytes);

}  // namespace meniscus
