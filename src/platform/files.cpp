#include "platform/files.h"

#include <fmt/format.h>

#include <fstream>

#include "meniscus/error.h"

namespace meniscus {
namespace {

namespace fs = std::filesystem;

void throwIf(std::error_code error, const char* action, const fs::path& file) {
  if (error) throw OutputError(fmt::format("cannot {} {}: {}", action, file.string(), error.message()));
}

}  // namespace

std::string readWholeFile(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  std::string bytes(error ? 0 : size, '\0');
  if (!error && !std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    error = {errno, std::generic_category()};
  if (error) throw InputError("cannot read " + file.string() + ": " + error.message());
  return bytes;
}

void makeFolders(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  throwIf(error, "make the folder", folder);
}

void removeFile(const fs::path& file) {
  std::error_code error;
  fs::remove(file, error);
  throwIf(error, "remove", file);
}

void moveFile(const fs::path& from, const fs::path& to) {
  makeFolders(to.parent_path());
  std::error_code error;
  fs::rename(from, to, error);
  if (error == std::errc::cross_device_link &&
      fs::copy_file(from, to, fs::copy_options::overwrite_existing, error))
    fs::remove(from, error);
  throwIf(error, "move", from);
}

}  // namespace meniscus
