#include "result_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <utility>

#include "meniscus/error.h"
#include "meniscus/report.h"

namespace meniscus::cli {
namespace {

namespace fs = std::filesystem;

bool isThere(const fs::path& file) {
  std::error_code unreadable;
  return fs::exists(file, unreadable);
}

bool isEmptyFile(const fs::path& file) {
  std::error_code notAFile;
  return fs::file_size(file, notAFile) == 0;
}

/// Whether it starts as a PNG does, is shorter than it was written, and lacks the chunk that ends one.
bool isCutShortPng(const fs::path& file, const FileRecord& record) {
  constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";
  constexpr std::string_view ending = "IEND\xae\x42\x60\x82";
  if (file.extension() != ".png") return false;
  std::ifstream stream(file, std::ios::binary);
  const auto readEight = [&] {
    std::string bytes(8, '\0');
    bytes.resize(stream.read(bytes.data(), std::ssize(bytes)).gcount());
    return bytes;
  };
  if (!stream || !signature.starts_with(readEight())) return false;
  std::error_code absent;
  if (record.contents && fs::file_size(file, absent) >= record.contents->size) return false;
  stream.seekg(-std::ssize(ending), std::ios::end);
  return readEight() != ending;
}

void removeIfEmpty(const fs::path& folder) {
  std::error_code absent;
  if (!fs::is_directory(fs::symlink_status(folder, absent))) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) removeIfEmpty(entry);
  rmdir(folder.c_str());
}

}  // namespace

ResultFolder::ResultFolder(fs::path folder, bool force) : folder_(std::move(folder)), force_(force) {}

fs::path ResultFolder::recordPath(const fs::path& name) const { return folder_ / ".meniscus" / name; }

std::optional<FileRecord> ResultFolder::recordOf(const fs::path& name) const {
  return FileRecord::read(recordPath(name), pathOf(reportName));
}

ResultFolder::Standing ResultFolder::standingOf(const fs::path& name) const {
  const fs::path file = pathOf(name);
  if (!isThere(file)) return Standing::absent;
  if (isEmptyFile(file)) return Standing::cutShort;
  const std::optional<FileRecord> record = recordOf(name);
  if (!record) return Standing::foreign;
  if (isCutShortPng(file, *record)) return Standing::cutShort;
  if (record->describes(file) || record->trusts(file)) return Standing::ours;
  return record->contents || record->trustedUntil > FileRecord::Time::min() ? Standing::changed
                                                                            : Standing::foreign;
}

void ResultFolder::refuse(const fs::path& name, bool wasOurs) const {
  throw InputError(fmt::format(
      "{} {}, and would be replaced; move it, write elsewhere, or add --force", pathOf(name).string(),
      wasOurs ? "has been changed since it was written" : "is not from an earlier run"));
}

void ResultFolder::requireOurs(const Names& names) const {
  if (force_) return;
  for (const fs::path& name : names) {
    // Twice, since another program of ours may replace the file between a look at its record and at itself.
    if (standingOf(name) < Standing::changed) continue;
    if (const Standing again = standingOf(name); again >= Standing::changed)
      refuse(name, again == Standing::changed);
  }
}

void ResultFolder::requireOurReport(const fs::path& name) const {
  const fs::path file = pathOf(name);
  if (force_ || !isThere(file) || isEmptyFile(file) || isUnchangedReport(file)) return;
  bool isReport = true;
  try {
    readReport(file);
  } catch (const InputError&) {
    isReport = false;
  }
  refuse(name, isReport);
}

bool ResultFolder::isFinished(const Names& names, const std::string& stamp) const {
  return std::ranges::all_of(names, [&](const fs::path& name) {
    const std::optional<FileRecord> record = recordOf(name);
    if (!record || record->stamp != stamp) return false;
    const Standing standing = standingOf(name);
    if (standing == Standing::changed) return name.extension() == ".png";
    return standing == Standing::ours && record->describes(pathOf(name));
  });
}

bool ResultFolder::isWhole(const fs::path& name) const {
  const Standing standing = standingOf(name);
  if (standing == Standing::absent || standing == Standing::cutShort) return false;
  return !recordOf(name).value_or(FileRecord()).stamp.starts_with(partMark);
}

ResultFolder::Names ResultFolder::filesIn(const fs::path& part, std::optional<int> first) const {
  Names names;
  std::error_code noFolder;
  for (const auto& record : fs::recursive_directory_iterator(recordPath(part), noFolder)) {
    const std::string file = record.path().filename();
    int number = -1;
    std::from_chars(file.data(), file.data() + file.size(), number);
    if (!record.is_regular_file() || (first && number < *first)) continue;
    fs::path name = part / record.path().lexically_relative(recordPath(part));
    const Standing standing = standingOf(name);
    if (standing == Standing::ours || standing == Standing::cutShort) names.push_back(std::move(name));
  }
  return names;
}

std::unique_ptr<FileLock> ResultFolder::turnAt(const fs::path& name) const {
  makeFolders(recordPath(name).parent_path());
  const bool isNew = !isThere(recordPath(name));
  auto lock = std::make_unique<FileLock>(recordPath(name));
  lock->waitAndTake();
  // Left empty, it would pass for a record of the first release.
  if (isNew && isEmptyFile(recordPath(name))) FileRecord().write(recordPath(name));
  return lock;
}

std::unique_ptr<FileLock> ResultFolder::lockPictures(FileLock::Kind kind) const {
  const fs::path file = recordPath("pictures.lock");
  makeFolders(file.parent_path());
  auto lock = std::make_unique<FileLock>(file);
  lock->take(kind, folder_);
  return lock;
}

void ResultFolder::write(const Names& names, const std::string& stamp,
                         const std::function<void()>& writeFiles) const {
  using namespace std::chrono_literals;
  requireOurs(names);
  // If the program dies between a file and its record, only the time shows that the file is ours.
  const FileRecord::Time now = FileRecord::Time::clock::now();
  std::vector<FileRecord> before;
  for (const fs::path& name : names) {
    makeFolders(pathOf(name).parent_path());
    makeFolders(recordPath(name).parent_path());
    FileRecord claim = recordOf(name).value_or(FileRecord());
    if (!claim.contents && standingOf(name) == Standing::ours) {
      if (!claim.describes(pathOf(name))) claim.stamp.clear();
      claim.contents = contentsOf(pathOf(name));
    }
    before.push_back({claim.stamp, claim.contents});
    FileRecord{claim.stamp, claim.contents, now - 2s, now + 1min}.write(recordPath(name));
  }
  std::vector<fs::file_time_type> times;
  std::error_code absent;
  for (const fs::path& name : names) times.push_back(fs::last_write_time(pathOf(name), absent));

  try {
    writeFiles();
  } catch (const std::exception&) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      const bool isWritten = fs::last_write_time(pathOf(names[i]), absent) != times[i];
      try {
        (isWritten ? FileRecord{partMark, contentsOf(pathOf(names[i]))} : before[i])
            .write(recordPath(names[i]));
      } catch (const OutputError&) {
        break;  // The first failure is the one to tell.
      }
    }
    throw;
  }
  record(names, stamp);
}

void ResultFolder::record(const Names& names, const std::string& stamp) const {
  for (const fs::path& name : names) {
    makeFolders(recordPath(name).parent_path());
    FileRecord{stamp, contentsOf(pathOf(name))}.write(recordPath(name));
  }
}

void ResultFolder::restamp(const Names& names, const std::string& stamp) const {
  for (const fs::path& name : names) {
    if (const std::optional<FileRecord> record = recordOf(name); record && record->contents)
      FileRecord{stamp, record->contents}.write(recordPath(name));
  }
}

void ResultFolder::remove(const Names& names) const {
  for (const fs::path& name : names) {
    if (!isThere(recordPath(name)) || standingOf(name) >= Standing::changed) continue;
    removeFile(pathOf(name));
    removeFile(recordPath(name));
  }
}

void ResultFolder::move(const Names& names, const ResultFolder& target, bool withRecords) const {
  for (const fs::path& name : names) {
    const auto moveIt = [&] { moveFile(pathOf(name), target.pathOf(name)); };
    if (withRecords) {
      target.write({name}, recordOf(name).value_or(FileRecord()).stamp, moveIt);
    } else {
      moveIt();
    }
    removeFile(recordPath(name));
  }
}

void ResultFolder::removeEmptyFolders() const { removeIfEmpty(folder_); }

}  // namespace meniscus::cli
