#include "platform/file_lock.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "meniscus/error.h"

namespace meniscus {

FileLock::FileLock(const std::filesystem::path& fileOrFolder)
    : descriptor_(open(fileOrFolder.c_str(),
                       O_CLOEXEC | (is_directory(fileOrFolder) ? O_RDONLY : O_RDWR | O_CREAT), 0666)) {
  if (descriptor_ >= 0) return;
  throw OutputError(
      fmt::format("cannot write {}: {}", fileOrFolder.string(), std::generic_category().message(errno)));
}

FileLock::~FileLock() { close(descriptor_); }

void FileLock::waitAndTake() const { flock(descriptor_, LOCK_EX); }

void FileLock::take(Kind kind, const std::filesystem::path& folder) const {
  // Some network file systems have no locks, and say so with another error.
  if (flock(descriptor_, (kind == Kind::shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0 || errno != EWOULDBLOCK)
    return;
  throw InputError(
      fmt::format("another program is writing {}; wait for it, or choose another folder", folder.string()));
}

}  // namespace meniscus
