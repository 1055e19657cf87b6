#include "io/scene/table_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/spelling.h"
#include "scene/value_checks.h"

namespace meniscus {
namespace {

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

int toWhole(const std::string& key, double number) {
  checkRange(key, number, std::numeric_limits<int>::min(), std::numeric_limits<int>::max());
  if (number != std::floor(number))
    throw SceneError(key, fmt::format("must be a whole number, not {}", number));
  return static_cast<int>(number);
}

}  // namespace

TableReader::TableReader(SceneSource& source, std::string path, std::string heading)
    : source_(source), path_(std::move(path)), heading_(std::move(heading)) {
  if (source_.document != nullptr && source_.document->has(path_))
    given_ = source_.document->namesInTable(path_);
}

void TableReader::readPath(const std::string& name, std::optional<std::filesystem::path>& member,
                           OnlyFor condition) {
  std::optional<std::string> relative;
  read(name, relative, condition);
  if (!relative) return;
  member = source_.document->recipe()
               .files.try_emplace(*relative, pathFrom(source_.folder, *relative))
               .first->second;
  std::error_code error;
  if (!std::filesystem::is_regular_file(*member, error)) {
    throw SceneError(keyOf(name), fmt::format("cannot read {}: {}", member->string(),
                                              error ? error.message() : "Not a file"));
  }
}

void TableReader::finish() const {
  for (const std::string& name : given_) {
    if (contains(known_, name)) continue;

    throw SceneError(keyOf(name), "unknown key; " + suggest(name, known_));
  }
  if (!notApplying_.empty()) {
    const auto& [name, what] = notApplying_.front();
    const std::string mend = missing_.empty()
                                 ? "remove it"
                                 : fmt::format("choose that, or did you mean \"{}\"?", missing_.front());
    throw SceneError(keyOf(name), fmt::format("applies only to {}; {}", what, mend));
  }
  if (!missing_.empty()) {
    throw SceneError(keyOf(missing_.front()),
                     "is missing, and has no default; add it to the table " + heading_);
  }
  for (const TableReader& child : children_) child.finish();
}

void TableReader::convert(const std::string& key, double& member) const {
  member = source_.document->number(key);
}

void TableReader::convert(const std::string& key, int& member) const {
  member = toWhole(key, source_.document->number(key));
}

void TableReader::convert(const std::string& key, bool& member) const {
  member = source_.document->flag(key);
}

void TableReader::convert(const std::string& key, std::string& member) const {
  member = source_.document->text(key);
}

bool TableReader::isFlag(const std::string& key) const { return source_.document->isFlag(key); }

void TableReader::convert(const std::string& key, Vec3& member) const {
  const std::vector<double> numbers = source_.document->numbers(key, 3);
  member = {numbers[0], numbers[1], numbers[2]};
}

void TableReader::convert(const std::string& key, Color& member) const {
  Vec3 channels;
  convert(key, channels);
  member = {channels.x, channels.y, channels.z};
}

void TableReader::convert(const std::string& key, std::array<int, 2>& member) const {
  const std::vector<double> numbers = source_.document->numbers(key, 2);
  member = {toWhole(key, numbers[0]), toWhole(key, numbers[1])};
}

bool TableReader::has(const std::string& name) const { return contains(given_, name); }

bool TableReader::take(const std::string& name, OnlyFor condition) {
  if (contains(known_, name)) return false;  // It has been read in another meaning.
  known_.push_back(name);
  source_.keysAskedFor.insert(headingOf(name));
  if (!contains(given_, name)) return false;
  if (!condition.holds) notApplying_.emplace_back(name, condition.what);
  return condition.holds;
}

std::size_t TableReader::indexOfChoice(const std::string& key, const std::vector<std::string>& names) const {
  const std::string typed = source_.document->text(key);
  try {
    return choiceOf("value", typed, names);
  } catch (const InputError& error) {
    throw SceneError(key, error.what());
  }
}

std::size_t TableReader::lengthOfList(const std::string& name) {
  if (take(name, {})) return source_.document->lengthOfTableList(keyOf(name));
  return source_.document == nullptr ? 1 : 0;
}

std::string TableReader::keyOf(const std::string& name) const {
  return path_.empty() ? name : path_ + '.' + name;
}

std::string TableReader::keyOf(const std::string& name, std::size_t index) const {
  return fmt::format("{}[{}]", keyOf(name), index);
}

std::string TableReader::headingOf(const std::string& name) const {
  return heading_.empty() ? name : heading_ + '.' + name;
}

}  // namespace meniscus
