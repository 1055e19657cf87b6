#include "io/cache/state_file.h"

#include "io/chunks/parts.h"
#include "io/report/report_file.h"
#include "sim/saved_state.h"
#include "sim/world_state.h"

namespace meniscus {

StateFile::StateFile(const std::filesystem::path& file, std::string_view prefix)
    : name_(file.string()), record_(prefix.empty() ? readWhole(file) : readChunks(file, prefix)) {}

StateFile::StateFile(const std::filesystem::path& file, World& world) : name_(file.string()) {
  const Ranks& ranks = stateOf(world).device->ranks();
  record_ = ranks.areSeveral() ? readShare(file, ranks.rank(), ranks.size()) : readWhole(file);
}

template <class Read>
auto StateFile::orDamaged(const Read& read) const {
  try {
    return read();
  } catch (const InputError& error) {
    throw DamagedFile(fmt::format("{} is damaged: {}", name_, error.what()));
  }
}

std::string StateFile::reportText() const {
  return orDamaged([&] { return record_.text("report"); });
}

Measurements StateFile::measurements() const {
  return orDamaged([&] {
    const Report report = parseReport(record_.text("report"));
    if (report.frames.empty()) throw InputError("its report has no frame");
    return report.frames.front();
  });
}

Timings StateFile::timings() const {
  return orDamaged([&] { return parseReport(record_.text("report")).seconds.value_or(Timings()); });
}

void StateFile::check(World& world) const {
  orDamaged([&] { checkSavedValues(world, record_); });
}

void StateFile::restore(World& world) const {
  stateOf(world).requireUnedited("load a frame");
  check(world);
  try {
    restoreState(world, record_);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} does not fit the scene: {}", name_, error.what()));
  }
}

}  // namespace meniscus
