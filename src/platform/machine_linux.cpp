#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "platform/machine.h"

namespace meniscus {

std::string processorName() {
  std::ifstream description("/proc/cpuinfo");
  for (std::string line; std::getline(description, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "CPU";
}

namespace {

std::uint64_t capOf(decltype(RLIMIT_AS) resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

std::uint64_t capOnResident() {
  std::uint64_t bytes = std::uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    std::filesystem::path group = "/sys/fs/cgroup";
    for (const std::filesystem::path& part : std::filesystem::path("./" + line.substr(4))) {
      group /= part;
      if (std::uint64_t cap = 0; std::ifstream(group / "memory.max") >> cap) bytes = std::min(bytes, cap);
    }
  }
  return bytes;
}

struct Usage {
  std::uint64_t reserved = 0;
  std::uint64_t resident = 0;
  std::uint64_t data = 0;
};

Usage usage() {
  std::array<std::uint64_t, 6> pages{};
  std::ifstream fields("/proc/self/statm");
  for (std::uint64_t& field : pages) fields >> field;
  const std::uint64_t page = sysconf(_SC_PAGESIZE);
  return {pages[0] * page, pages[1] * page, pages[5] * page};
}

}  // namespace

unsigned usableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : sysconf(_SC_NPROCESSORS_ONLN);
}

std::uint64_t memoryAllowed() { return std::min({capOnResident(), capOf(RLIMIT_AS), capOf(RLIMIT_DATA)}); }

std::uint64_t memoryLeft() {
  const auto [reserved, resident, data] = usage();
  const auto left = [](std::uint64_t cap, std::uint64_t used) { return cap - std::min(cap, used); };
  return std::min(
      {left(capOnResident(), resident), left(capOf(RLIMIT_AS), reserved), left(capOf(RLIMIT_DATA), data)});
}

std::uint64_t residentBytes() { return usage().resident; }

void keepNoFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 128 << 10);
  malloc_trim(0);
}

bool isStandardErrorATerminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace meniscus
