#include "io/pending_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <utility>

#include "meniscus/error.h"

namespace meniscus {

PendingFile::PendingFile(std::filesystem::path file)
    : file_(std::move(file)),
      hidden_(file_.parent_path() / fmt::format(".{}.partial", file_.filename().string())) {
  write({});
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  std::filesystem::remove(hidden_, ignored);
}

void PendingFile::write(std::string_view bytes) const {
  std::ofstream stream(hidden_, std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) fail(std::generic_category().message(errno));
}

void PendingFile::commit() const {
  std::error_code error;
  std::filesystem::rename(hidden_, file_, error);
  if (error) fail(error.message());
}

void PendingFile::fail(const std::string& reason) const {
  throw OutputError("cannot write " + file_.string() + ": " + reason);
}

void writeWholeFile(const std::filesystem::path& file, std::string_view bytes) {
  const PendingFile pending(file);
  pending.write(bytes);
  pending.commit();
}

std::string readWholeFile(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  std::string bytes(error ? 0 : size, '\0');
  if (!error && !std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    error = {errno, std::generic_category()};
  if (error) throw InputError("cannot read " + file.string() + ": " + error.message());
  return bytes;
}

void makeFolders(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw OutputError("cannot make the folder " + folder.string() + ": " + error.message());
}

}  // namespace meniscus
