#include "file_record.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <vector>

#include "json_values.h"
#include "meniscus/error.h"

namespace meniscus::cli {
namespace {

using std::filesystem::path;
using Time = FileRecord::Time;

/// The earliest time for a file that is not there.
Time modifiedAt(const path& file) {
  std::error_code absent;
  return std::filesystem::last_write_time(file, absent);
}

std::int64_t ticksOf(Time time) { return time.time_since_epoch().count(); }
Time timeOf(std::int64_t ticks) { return Time(Time::duration(ticks)); }

FileRecord recordOfFirstRelease(std::string stamp, const path& record, const path& report) {
  // A copy of the folder has its files in any order, and some file systems keep times to 2 s.
  constexpr std::chrono::seconds slack{2};
  const Time last = stamp.empty() ? std::max(modifiedAt(record), modifiedAt(report)) : modifiedAt(record);
  return {.stamp = std::move(stamp), .trustedFrom = Time::min(), .trustedUntil = last + slack};
}

}  // namespace

std::optional<FileContents> contentsOf(const path& file) {
  FileContents contents{.modified = ticksOf(modifiedAt(file))};
  std::ifstream stream(file, std::ios::binary);
  for (std::vector<char> block(1 << 16); stream;) {
    stream.read(block.data(), std::ssize(block));
    contents.size += stream.gcount();
    contents.crc32 = crc32(contents.crc32, reinterpret_cast<const Bytef*>(block.data()), stream.gcount());
  }
  return stream.eof() ? std::optional(contents) : std::nullopt;
}

std::optional<FileRecord> FileRecord::read(const path& record, const path& report) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(record, absent)) return std::nullopt;
  std::ifstream stream(record);
  std::string text(std::istreambuf_iterator<char>(stream), {});
  if (!text.starts_with('{')) return recordOfFirstRelease(std::move(text), record, report);
  try {
    const Json json = Json::parse(text);
    FileRecord found{.stamp = json.at("stamp")};
    if (json.contains("size")) found.contents = {json.at("size"), json.at("modified"), json.at("crc32")};
    if (json.contains("writing")) {
      found.trustedFrom = timeOf(json.at("writing").at(0));
      found.trustedUntil = timeOf(json.at("writing").at(1));
    }
    return found;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

// In place, since programs that share a folder take turns by a lock on this file.
void FileRecord::write(const path& record) const {
  Json json{{"stamp", stamp}};
  if (contents)
    json.update({{"size", contents->size}, {"modified", contents->modified}, {"crc32", contents->crc32}});
  if (trustedFrom <= trustedUntil) json["writing"] = {ticksOf(trustedFrom), ticksOf(trustedUntil)};
  if (!(std::ofstream(record) << printed(json) << std::flush))
    throw OutputError(
        fmt::format("cannot write {}: {}", record.string(), std::generic_category().message(errno)));
}

bool FileRecord::describes(const path& file) const {
  if (!contents) return trustedFrom == Time::min() && trusts(file);
  std::error_code absent;
  if (std::filesystem::file_size(file, absent) != contents->size) return false;
  if (ticksOf(modifiedAt(file)) == contents->modified) return true;
  const std::optional<FileContents> now = contentsOf(file);
  return now && now->crc32 == contents->crc32;
}

bool FileRecord::trusts(const path& file) const {
  const Time modified = modifiedAt(file);
  return modified >= trustedFrom && modified <= trustedUntil;
}

}  // namespace meniscus::cli
