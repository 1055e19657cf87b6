// What the operating system says of the machine and of this process.
#pragma once

#include <cstdint>
#include <string>

namespace meniscus {

std::string processorName();
/// Those that this thread may run on.
unsigned usableCores();

/// The least of the machine's memory and the caps that a shell, a container or a job queue has set.
std::uint64_t memoryAllowed();

/// What this process can still take. A shell's caps count what it has reserved, and the others what it has
/// touched.
std::uint64_t memoryLeft();

std::uint64_t residentBytes();
/// From now on, memory that is freed goes back to the system at once, so that `residentBytes` follows it.
void keepNoFreedMemory();

bool isStandardErrorATerminal();

}  // namespace meniscus
