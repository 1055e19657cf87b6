#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "meniscus/error.h"
#include "platform/files.h"

namespace meniscus {

namespace fs = std::filesystem;

fs::path userCacheFolder() {
  if (const char* folder = std::getenv("XDG_CACHE_HOME"); folder != nullptr && *folder == '/') return folder;
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? fs::path(home) / ".cache" : fs::path();
}

void prepareFolder(const fs::path& folder) {
  makeFolders(folder);
  if (faccessat(AT_FDCWD, folder.empty() ? "." : folder.c_str(), W_OK | X_OK, AT_EACCESS) == 0) return;
  throw OutputError(fmt::format("cannot write in {}: {}; choose another folder",
                                folder.empty() ? "." : folder.string(),
                                std::generic_category().message(errno)));
}

}  // namespace meniscus
