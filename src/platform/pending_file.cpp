#include "platform/pending_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <utility>

#include "meniscus/error.h"

namespace meniscus {
namespace {

bool isNamed(int descriptor, const std::filesystem::path& name) {
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor, &opened) == 0 && stat(name.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/// A file system that cannot sync folders keeps the file whole all the same, so its error is ignored.
void syncFolder(const std::filesystem::path& folder) {
  const int descriptor = open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

PendingFile::PendingFile(std::filesystem::path file)
    : file_(std::move(file)),
      hidden_(file_.parent_path() / fmt::format(".{}.partial", file_.filename().string())),
      descriptor_(open(hidden_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail(std::generic_category().message(errno));
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(hidden_, ignored) && isNamed(descriptor_, hidden_)) return;
  // Some network file systems have no locks, and say so with another error.
  const bool isLocked = flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (isLocked || !isNamed(descriptor_, hidden_)) {
    close(descriptor_);
    fail("another program is writing it");
  }
  std::filesystem::resize_file(hidden_, 0, ignored);
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  // After a commit, the hidden name may be another program's.
  if (isNamed(descriptor_, hidden_)) std::filesystem::remove(hidden_, ignored);
  close(descriptor_);
}

void PendingFile::write(std::string_view bytes) const {
  std::ofstream stream(hidden_, std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) fail(std::generic_category().message(errno));
}

void PendingFile::commit() const {
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail(std::generic_category().message(errno));
  std::error_code error;
  std::filesystem::rename(hidden_, file_, error);
  if (error) fail(error.message());
  syncFolder(file_.parent_path());
}

void PendingFile::fail(const std::string& reason) const {
  throw OutputError("cannot write " + file_.string() + ": " + reason);
}

void writeWholeFile(const std::filesystem::path& file, std::string_view bytes) {
  const PendingFile pending(file);
  pending.write(bytes);
  pending.commit();
}

}  // namespace meniscus
