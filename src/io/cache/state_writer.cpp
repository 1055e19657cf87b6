#include "io/cache/state_writer.h"

#include <random>
#include <utility>

#include "io/chunks/parts.h"
#include "platform/files.h"

namespace meniscus {
namespace {

using std::filesystem::path;

/// Those that stay for want of a permission only take room.
void removePartsBut(const path& file, const path& keptStem = {}) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(partsFolder(file), ignored)) {
    if (entry.path().stem() != keptStem) std::filesystem::remove(entry.path(), ignored);
  }
  std::filesystem::remove(partsFolder(file), ignored);
  std::filesystem::remove(partsFolder(file).parent_path(), ignored);
}

}  // namespace

void removeState(const path& file) {
  removeFile(file);
  removePartsBut(file);
}

void StateWriter::start(Ranks& ranks, std::vector<File> files, std::function<void()> then) {
  const path first = files.front().path;
  std::vector<File> parts;
  path keptStem;
  if (ranks.areSeveral()) {
    std::random_device entropy;
    const std::uint64_t token = ranks.fromFirst(std::vector{std::uint64_t{entropy()} << 32 | entropy()})[0];
    keptStem = partFile(first, token, 0).stem();
    for (auto& [file, record] : files)
      parts.push_back({partFile(file, token, ranks.rank()), takePart(record, token, ranks.size())});
  }
  std::function<void()> write = [files = std::move(files), then = std::move(then), keptStem] {
    for (const auto& [file, record] : files) {
      writeChunks(record, file);
      removePartsBut(file, keptStem);
    }
    then();
  };
  if (ranks.areSeveral()) {
    commit_ = std::exchange(write, [parts = std::move(parts)] {
      for (const auto& [file, record] : parts) {
        makeFolders(file.parent_path());
        writeChunks(record, file);
      }
    });
  }
  try {
    writing_ = std::async(std::launch::async, std::move(write));
  } catch (const std::system_error&) {
    throw OutputError(fmt::format(
        "cannot write {}: out of memory or threads; raise the limit, or domain.cell", first.string()));
  }
}

void StateWriter::wait(Ranks& ranks) {
  const std::function<void()> commit = std::exchange(commit_, nullptr);
  ranks.together([&] {
    if (writing_.valid()) writing_.get();
  });
  if (!commit) return;
  ranks.together([&] {
    if (ranks.isFirst()) commit();
  });
}

}  // namespace meniscus
