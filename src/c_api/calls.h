// What every function of the C API does: it finds what ids stand for, checks pointers, and lets no exception
// out.
#pragma once

#include <bit>
#include <span>

#include "c_api/registry.h"
#include "meniscus/meniscus.h"
#include "meniscus/world.h"

namespace meniscus {

constexpr std::uint32_t cookie = 0x6d6e0000 + MN_ABI_VERSION;

struct CWorld {
  World world;
  mnStatus failure = mn_ok;
  GridFields fields;
  std::shared_ptr<void> view;  ///< After the world, which must outlive it.
};

Registry<mnWorldId, CWorld>& worlds();

/// Keeps the text for mnGetMessage, and returns the status.
mnStatus failure(mnStatus status, const char* text) noexcept;
/// The same within a `catch`.
mnStatus statusOfException() noexcept;

template <class Work>
mnStatus guarded(const Work& work) noexcept {
  try {
    work();
    return mn_ok;
  } catch (...) {
    return statusOfException();
  }
}

/// `work` takes the CWorld. If it fails other than for its input, it may have left that half changed, and no
/// more work is done but one that mends that kind of failure.
template <class Work>
mnStatus inEntry(mnWorldId id, const Work& work, mnStatus mended = mn_ok) noexcept {
  std::shared_ptr<CWorld> entry;
  const mnStatus status = guarded([&] {
    entry = worlds().get(id);
    if (entry->failure == mn_ok || entry->failure == mended) work(*entry);
  });
  if (status == mn_ok && entry->failure != mn_ok && entry->failure != mended)
    return failure(entry->failure, "this world has failed in an earlier call");
  if (entry && (status == mn_ok || status > mn_busy)) entry->failure = status;
  return status;
}

template <class Work>
mnStatus inWorld(mnWorldId id, const Work& work) noexcept {
  return inEntry(id, [&](CWorld& entry) { work(entry.world); });
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw InputError(std::string(name) + " is null");
  return *pointer;
}

template <class T>
std::span<T> required(T* first, std::size_t count, const char* name) {
  return {count > 0 ? &required(first, name) : first, count};
}

template <class Def>
const Def& definition(const Def* def) {
  if (required(def, "the definition").cookie != cookie)
    throw InputError("a definition must start as its mnDefault function gives it");
  return *def;
}

/// A C enumerator, of which `last` is the highest.
template <class Enum>
Enum enumOf(std::int32_t value, std::int32_t last, const char* name) {
  if (value < 0 || value > last) throw InputError(std::string(name) + " cannot be " + std::to_string(value));
  return Enum(value);
}

inline Vec3 fromC(mnVec3 vector) { return std::bit_cast<Vec3>(vector); }
inline mnVec3 toC(const Vec3& vector) { return std::bit_cast<mnVec3>(vector); }
inline Quaternion fromC(mnQuat rotation) { return std::bit_cast<Quaternion>(rotation); }
inline TimelinePoint fromC(mnTimelinePoint point) { return {point.semaphore, point.value}; }
inline mnTimelinePoint toC(const TimelinePoint& point) { return {point.semaphore, point.value}; }
inline mnArray toC(const SharedArray& array) { return std::bit_cast<mnArray>(array); }

}  // namespace meniscus
