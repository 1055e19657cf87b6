// File operations whose errors name the file. Those that change anything throw OutputError.
#pragma once

#include <filesystem>
#include <string>

namespace meniscus {

/// Throws InputError.
std::string readWholeFile(const std::filesystem::path& file);

/// Where programs keep what they can make again. Empty if the user has no home.
std::filesystem::path userCacheFolder();

/// With its parents. An empty path is the working folder.
void makeFolders(const std::filesystem::path& folder);
/// As `makeFolders`, and throws now, not after the work, if it is read-only.
void prepareFolder(const std::filesystem::path& folder);
/// One that is not there is no error.
void removeFile(const std::filesystem::path& file);
/// Also to another file system. Makes the folders that it needs.
void moveFile(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace meniscus
