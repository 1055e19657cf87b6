#include "c_api/calls.h"

#include <array>
#include <cstdio>
#include <new>

#include "device/cpu/allocation_error.h"

namespace meniscus {
namespace {

/// Of a fixed size, since it may have to say that memory has run out.
thread_local std::array<char, 1024> message{};

}  // namespace

mnStatus failure(mnStatus status, const char* text) noexcept {
  std::snprintf(message.data(), message.size(), "%s", text);
  return status;
}

Registry<mnWorldId, CWorld>& worlds() {
  static Registry<mnWorldId, CWorld> registry("world");
  return registry;
}

mnStatus statusOfException() noexcept {
  try {
    throw;
  } catch (const StaleIdError& error) {
    return failure(mn_staleId, error.what());
  } catch (const BusyError& error) {
    return failure(mn_busy, error.what());
  } catch (const InputError& error) {
    return failure(mn_badInput, error.what());
  } catch (const DeviceMemoryError& error) {
    return failure(mn_outOfMemory, error.what());
  } catch (const MemoryError& error) {
    return failure(mn_outOfMemory, error.what());
  } catch (const AllocationError& error) {
    return failure(mn_outOfMemory, error.what());
  } catch (const std::bad_alloc&) {
    return failure(mn_outOfMemory, "out of memory");
  } catch (const DeviceError& error) {
    return failure(mn_deviceError, error.what());
  } catch (const SimulationError& error) {
    return failure(mn_simulationError, error.what());
  } catch (const std::exception& error) {
    return failure(mn_internalError, error.what());
  } catch (...) {
    return failure(mn_internalError, "a callback threw an exception");
  }
}

}  // namespace meniscus

uint32_t mnGetAbiVersion() { return MN_ABI_VERSION; }
const char* mnGetMessage() { return meniscus::message.data(); }
