// As much of this layer as the core library needs.
#include "platform/files.h"
#include "platform/machine.h"
#include "platform/pages.h"
#include "platform/pending_file.h"

#ifdef _WIN32
#include <fmt/core.h>
#include <windows.h>

#include <array>
#include <fstream>

#include "meniscus/error.h"

namespace meniscus {
namespace {

MEMORYSTATUSEX memoryStatus() {
  MEMORYSTATUSEX status{.dwLength = sizeof(MEMORYSTATUSEX)};
  GlobalMemoryStatusEx(&status);
  return status;
}

}  // namespace

std::string processorName() {
  std::array<char, 128> name{};
  DWORD size = name.size();
  return RegGetValueA(HKEY_LOCAL_MACHINE, R"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)",
                      "ProcessorNameString", RRF_RT_REG_SZ, nullptr, name.data(), &size) == ERROR_SUCCESS
             ? name.data()
             : "CPU";
}

unsigned usableCores() { return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); }

std::uint64_t memoryAllowed() { return memoryStatus().ullTotalPhys; }

/// Windows refuses memory at its commit limit, and not when the machine's is full.
std::uint64_t memoryLeft() { return memoryStatus().ullAvailPageFile; }

void* allocatePages(std::size_t bytes) {
  return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void freePages(void* pages, std::size_t /*bytes*/) { VirtualFree(pages, 0, MEM_RELEASE); }

std::filesystem::path userCacheFolder() {
  const wchar_t* folder = _wgetenv(L"LOCALAPPDATA");
  return folder != nullptr ? folder : L"";
}

void writeWholeFile(const std::filesystem::path& file, std::string_view bytes) {
  std::filesystem::path pending = file;
  pending += fmt::format(".{}.partial", GetCurrentThreadId());
  if ((std::ofstream(pending, std::ios::binary) << bytes << std::flush).good() &&
      MoveFileExW(pending.c_str(), file.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0)
    return;
  DeleteFileW(pending.c_str());
  throw OutputError("cannot write " + file.string());
}

}  // namespace meniscus
#endif
