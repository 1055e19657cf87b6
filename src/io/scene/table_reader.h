// Moves the values of one table of a scene file into a struct, and refuses whatever is left over.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "io/scene/scene_document.h"
#include "meniscus/scene.h"
#include "meniscus/scene_file.h"

namespace meniscus {

/// What all the tables of one scene share.
struct SceneSource {
  const SceneDocument* document = nullptr;  ///< Without one, every table is visited once and nothing is read.
  std::filesystem::path folder;             ///< Where relative paths start.
  const Scene* scene = nullptr;             ///< As far as it has been read.
  std::set<std::string> keysAskedFor;       ///< As "fill.size".
};

/// A condition on a key. Where it does not hold, giving the key is an error.
struct OnlyFor {
  bool holds = true;
  const char* what = "";  ///< Completes "applies only to".
};

template <class Enum>
using NamedValues = std::vector<std::pair<std::string, Enum>>;

class TableReader {
 public:
  TableReader(SceneSource& source, std::string path, std::string heading);

  /// A key that is absent leaves its member as it is.
  template <class Value>
  void read(const std::string& name, Value& member, OnlyFor condition = {}) {
    if (take(name, condition)) convert(keyOf(name), member);
  }

  template <class Value>
  void require(const std::string& name, Value& member, OnlyFor condition = {}) {
    if (take(name, condition)) return convert(keyOf(name), member);
    if (condition.holds) missing_.push_back(name);
  }

  template <class Enum>
  void choose(const std::string& name, Enum& member, const NamedValues<Enum>& values,
              OnlyFor condition = {}) {
    if (take(name, condition)) member = choiceAt(keyOf(name), values);
  }

  template <class Enum>
  void requireChoice(const std::string& name, Enum& member, const NamedValues<Enum>& values,
                     OnlyFor condition = {}) {
    if (take(name, condition))
      member = choiceAt(keyOf(name), values);
    else if (condition.holds)
      missing_.push_back(name);
  }

  template <class Enum>
  void chooseEach(const std::string& name, std::vector<Enum>& members, const NamedValues<Enum>& values,
                  OnlyFor condition = {}) {
    members.resize(take(name, condition) ? source_.document->lengthOfList(keyOf(name)) : 0);
    for (std::size_t index = 0; index < members.size(); ++index)
      members[index] = choiceAt(keyOf(name, index), values);
  }

  void readEach(const std::string& name, std::vector<double>& members) {
    members.resize(take(name, {}) ? source_.document->lengthOfList(keyOf(name)) : 0);
    for (std::size_t index = 0; index < members.size(); ++index) convert(keyOf(name, index), members[index]);
  }

  /// The key names a file, which must exist. A cache keeps a copy of every file that is named this way.
  void readPath(const std::string& name, std::optional<std::filesystem::path>& member,
                OnlyFor condition = {});

  template <class Struct>
  void table(const std::string& name, Struct& member, void (*readKeys)(TableReader&, Struct&)) {
    take(name, {});
    readChild(keyOf(name), name, member, readKeys);
  }

  template <class Struct>
  void table(const std::string& name, std::optional<Struct>& member,
             void (*readKeys)(TableReader&, Struct&)) {
    if (take(name, {}) || source_.document == nullptr)
      readChild(keyOf(name), name, member.emplace(), readKeys);
  }

  template <class Struct>
  void tableList(const std::string& name, std::vector<Struct>& members,
                 void (*readKeys)(TableReader&, Struct&)) {
    members.resize(lengthOfList(name));
    for (std::size_t index = 0; index < members.size(); ++index) {
      readChild(keyOf(name, index), name, members[index], readKeys);
    }
  }

  /// Throws SceneError for a key that was not asked for, then for one that does not apply or is missing.
  /// The order matters: a misspelt key is the usual cause of the other two.
  void finish() const;

  const std::string& path() const { return path_; }
  bool has(const std::string& name) const;
  SceneSource& source() const { return source_; }

 private:
  template <class Struct>
  void readChild(const std::string& key, const std::string& name, Struct& member,
                 void (*readKeys)(TableReader&, Struct&)) {
    children_.emplace_back(source_, key, headingOf(name));
    readKeys(children_.back(), member);
  }

  template <class Enum>
  Enum choiceAt(const std::string& key, const NamedValues<Enum>& values) const {
    std::vector<std::string> names;
    for (const auto& value : values) names.push_back(value.first);
    return values[indexOfChoice(key, names)].second;
  }

  template <class Value>
  void convert(const std::string& key, std::optional<Value>& member) const {
    convert(key, member.emplace());
  }
  template <class Value>
  void convert(const std::string& key, std::variant<bool, Value>& member) const {
    isFlag(key) ? convert(key, member.template emplace<0>()) : convert(key, member.template emplace<1>());
  }
  bool isFlag(const std::string& key) const;
  void convert(const std::string& key, double& member) const;
  void convert(const std::string& key, int& member) const;
  void convert(const std::string& key, bool& member) const;
  void convert(const std::string& key, std::string& member) const;
  void convert(const std::string& key, Vec3& member) const;
  void convert(const std::string& key, Color& member) const;
  void convert(const std::string& key, std::array<int, 2>& member) const;

  /// Notes that the key exists, and says whether there is a value to read.
  bool take(const std::string& name, OnlyFor condition);
  std::size_t indexOfChoice(const std::string& key, const std::vector<std::string>& names) const;
  std::size_t lengthOfList(const std::string& name);
  std::string keyOf(const std::string& name) const;
  std::string keyOf(const std::string& name, std::size_t index) const;
  std::string headingOf(const std::string& name) const;

  SceneSource& source_;
  std::string path_;     ///< "fill[2]"
  std::string heading_;  ///< "fill"
  std::vector<std::string> given_;
  std::vector<std::string> known_;

  std::vector<std::string> missing_;
  std::vector<std::pair<std::string, std::string>> notApplying_;
  std::vector<TableReader> children_;
};

}  // namespace meniscus
