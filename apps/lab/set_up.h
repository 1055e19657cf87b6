#pragma once

#include <filesystem>

#include "input.h"
#include "meniscus/cache.h"
#include "meniscus/scene_file.h"

namespace meniscus::lab {

/// A scene's file or a cache, and what the panel has changed in it.
class SetUp {
 public:
  /// Throws InputError.
  SetUp(const std::string& fileOrName, const std::vector<std::string>& overrides);

  /// Read again, with the props but without the edits, which would hide what was typed.
  SetUp reread() const;
  /// Replaces earlier edits of the same key, or inside it.
  void edit(const Edit& edit);
  void setProps(const Props& props) { props_ = props; }

  const std::filesystem::path& file() const { return file_; }
  const Props& props() const { return props_; }
  const std::optional<Cache>& cache() const { return cache_; }
  /// For running without end, with a name for every free body. Throws InputError.
  Scene scene() const;
  void save(const Camera& camera, const std::filesystem::path& file) const;

 private:
  SceneRecipe recipe() const;

  std::filesystem::path file_;
  std::optional<Cache> cache_;
  std::vector<std::string> overrides_;
  SceneRecipe asRead_;
  std::vector<Edit> edits_;
  Props props_;
};

/// Tells when a file has been written.
class FileWatch {
 public:
  explicit FileWatch(std::filesystem::path file) : file_(std::move(file)) { hasChanged(); }
  /// Since the last call. A file that is gone, as while an editor replaces it, has not.
  bool hasChanged();

 private:
  std::filesystem::path file_;
  std::pair<std::filesystem::file_time_type, std::uintmax_t> seen_;
};

/// STEM-1.EXTENSION in the working folder, or the first such name that is free.
std::filesystem::path freshName(const std::string& stem, const char* extension);

}  // namespace meniscus::lab
