#include "result_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <memory>
#include <utility>

#include "meniscus/error.h"

namespace meniscus::cli {
namespace {

using std::filesystem::path;

void throwIf(std::error_code error, const char* action, const path& file) {
  if (error) throw OutputError(fmt::format("cannot {} {}: {}", action, file.string(), error.message()));
}

bool isThere(const path& file) {
  std::error_code unreadable;
  return std::filesystem::exists(file, unreadable);
}

void makeFolder(const path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  throwIf(error, "make the folder", folder);
}

void removeFile(const path& file) {
  std::error_code error;
  std::filesystem::remove(file, error);
  throwIf(error, "remove", file);
}

void writeStamp(const path& twin, const std::string& stamp) {
  if (!(std::ofstream(twin) << stamp << std::flush)) throwIf({errno, std::generic_category()}, "write", twin);
}

}  // namespace

ResultFolder::ResultFolder(path folder) : folder_(std::move(folder)) {}

void ResultFolder::requireOurs(const Names& names) const {
  for (const path& name : names) {
    if (!isThere(pathOf(name)) || isThere(twinOf(name))) continue;
    throw InputError(
        fmt::format("{} is not from an earlier run, and would be replaced; move it, choose another "
                    "folder with -o, or add --force",
                    pathOf(name).string()));
  }
}

bool ResultFolder::isFinished(const Names& names, const std::string& stamp) const {
  return std::ranges::all_of(names, [&](const path& name) {
    std::string found;
    return std::getline(std::ifstream(twinOf(name)), found, '\0') && found == stamp && isThere(pathOf(name));
  });
}

void ResultFolder::claim(const Names& names) const {
  for (const path& name : names) {
    makeFolder(pathOf(name).parent_path());
    makeFolder(twinOf(name).parent_path());
    writeStamp(twinOf(name), "");
  }
}

void ResultFolder::finish(const Names& names, const std::string& stamp) const {
  for (const path& name : names) writeStamp(twinOf(name), stamp);
}

bool ResultFolder::make(const Names& names, const std::string& stamp, bool again,
                        const std::function<void()>& write) const {
  const path first = twinOf(names.front());
  makeFolder(first.parent_path());
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock(std::fopen(first.c_str(), "ae"), std::fclose);
  if (!lock) throwIf({errno, std::generic_category()}, "write", first);
  flock(fileno(lock.get()), LOCK_EX);

  if (!again && isFinished(names, stamp)) return false;
  claim(names);
  write();
  finish(names, stamp);
  return true;
}

void ResultFolder::remove(const path& name) const {
  if (!isThere(twinOf(name))) return;
  removeFile(pathOf(name));
  removeFile(twinOf(name));
}

void ResultFolder::removeFrames(const path& part, int first) const {
  Names stale;
  std::error_code noFolder;
  for (const auto& twin : std::filesystem::recursive_directory_iterator(twinOf(part), noFolder)) {
    const std::string name = twin.path().filename();
    int number = -1;
    std::from_chars(name.data(), name.data() + name.size(), number);
    if (number >= first) stale.push_back(part / twin.path().lexically_relative(twinOf(part)));
  }
  for (const path& name : stale) remove(name);
}

void prepareFolder(const path& folder) {
  makeFolder(folder);
  if (faccessat(AT_FDCWD, folder.c_str(), W_OK | X_OK, AT_EACCESS) == 0) return;
  throw OutputError(fmt::format("cannot write in {}: {}; choose another folder", folder.string(),
                                std::generic_category().message(errno)));
}

}  // namespace meniscus::cli
