// Preloaded into the program, it logs in renamed.log whether each file was synced before it was renamed.
#include <dlfcn.h>
#include <sys/stat.h>

#include <cstdio>
#include <fstream>
#include <mutex>
#include <set>

namespace {

std::mutex mutex;
std::set<ino_t> synced;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's
extern "C" int fsync(int descriptor) {
  struct stat file {};
  fstat(descriptor, &file);
  const std::scoped_lock lock(mutex);
  synced.insert(file.st_ino);
  return 0;
}

extern "C" int rename(const char* from, const char* to) noexcept {
  struct stat file {};
  stat(from, &file);
  const std::scoped_lock lock(mutex);
  std::ofstream("renamed.log", std::ios::app)
      << to << (synced.erase(file.st_ino) > 0 ? " was synced\n" : " was not synced\n");
  return reinterpret_cast<decltype(&rename)>(dlsym(RTLD_NEXT, "rename"))(from, to);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
