#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace meniscus {

struct SceneRecipe;

/// Of a file as a scene names it, with Windows' separators or ours.
std::filesystem::path pathFrom(const std::filesystem::path& folder, std::string spelt);

/// A scene's TOML, with its overrides, and where each value came from. It knows no key's meaning.
/// A key is a path such as "fill[0].size"; the empty path is the top table.
class SceneDocument {
 public:
  /// The recipe must outlive this. Throws InputError if the text is not TOML or an override is wrong.
  explicit SceneDocument(SceneRecipe& recipe);
  ~SceneDocument();

  /// Gathers the files that the keys name.
  SceneRecipe& recipe() const { return *recipe_; }
  /// Every number, flag and text by its key, spelt in one way.
  std::map<std::string, std::string> values() const;
  /// Of a valid scene. `pathFor` respells the names of files.
  std::string asToml(const std::function<std::string(const std::string&)>& pathFor) const;

  /// "dam.toml:12", or the override. A key that is absent is placed at its table.
  std::string origin(const std::string& key) const;

  bool has(const std::string& key) const;
  bool isFlag(const std::string& key) const;

  // These need a key that is there, and throw SceneError for a value of another type.
  double number(const std::string& key) const;
  std::vector<double> numbers(const std::string& key, std::size_t count) const;
  bool flag(const std::string& key) const;
  std::string text(const std::string& key) const;
  std::size_t lengthOfList(const std::string& key) const;
  std::vector<std::string> namesInTable(const std::string& key) const;
  std::size_t lengthOfTableList(const std::string& key) const;

 private:
  struct Contents;

  /// Applies "key=value". A value that is not TOML is taken as text.
  void set(const std::string& assignment);

  SceneRecipe* recipe_;
  std::unique_ptr<Contents> contents_;
};

}  // namespace meniscus
