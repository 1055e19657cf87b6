// As much of machine.h as the core library needs.
#include "platform/machine.h"

#ifdef __APPLE__
#include <mach/mach.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace meniscus {

std::string processorName() {
  std::array<char, 128> name{};
  std::size_t size = name.size() - 1;
  return sysctlbyname("machdep.cpu.brand_string", name.data(), &size, nullptr, 0) == 0 ? name.data() : "CPU";
}

unsigned usableCores() { return sysconf(_SC_NPROCESSORS_ONLN); }

std::uint64_t memoryAllowed() { return std::uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE); }

std::uint64_t memoryLeft() { return memoryAllowed() - std::min(memoryAllowed(), residentBytes()); }

std::uint64_t residentBytes() {
  mach_task_basic_info usage{};
  mach_msg_type_number_t words = MACH_TASK_BASIC_INFO_COUNT;
  task_info(mach_task_self(), MACH_TASK_BASIC_INFO, reinterpret_cast<task_info_t>(&usage), &words);
  return usage.resident_size;
}

}  // namespace meniscus
#endif
