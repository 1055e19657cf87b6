#pragma once

#include <filesystem>

namespace meniscus {

/// On a file or a folder, among programs. The system lets go of it when the program ends, however it does.
class FileLock {
 public:
  enum class Kind { shared, exclusive };

  /// A file that is not there is made. Throws OutputError.
  explicit FileLock(const std::filesystem::path& fileOrFolder);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  void waitAndTake() const;
  /// Throws InputError, which names `folder`, if another program has it.
  void take(Kind kind, const std::filesystem::path& folder) const;

 private:
  int descriptor_;
};

}  // namespace meniscus
