// A recipe as one scene file. toml++'s own printer would sort the keys, and spell 0.2 with 17 digits.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <climits>
#include <sstream>

#include "io/scene/scene_contents.h"
#include "meniscus/scene_file.h"
#include "platform/pending_file.h"

namespace meniscus {
namespace {

namespace fs = std::filesystem;

using Entry = std::pair<std::string, const toml::node*>;

/// As the text has them, and then what overrides have added or replaced.
std::vector<Entry> entriesOf(const toml::table& table) {
  std::vector<Entry> entries;
  entries.reserve(table.size());
  for (const auto& [key, node] : table) entries.emplace_back(key.str(), &node);
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
    const unsigned line = entry.second->source().begin.line;
    return line == 0 ? UINT_MAX : line;
  });
  return entries;
}

struct Printer {
  std::function<std::string(const std::string&)> pathFor;

  std::string value(const std::string& key, const toml::node& node) const {
    std::vector<std::string> parts;
    if (const toml::table* table = node.as_table()) {
      for (const auto& [name, child] : entriesOf(*table)) parts.emplace_back(assignment(name, *child));
      return fmt::format("{{ {} }}", fmt::join(parts, ", "));
    }
    if (const toml::array* list = node.as_array()) {
      for (const toml::node& item : *list) parts.emplace_back(value(key, item));
      return fmt::format("[{}]", fmt::join(parts, ", "));
    }
    if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
    std::ostringstream text;
    constexpr auto plainly = toml::format_flags::allow_unicode_strings;
    if (key == "file" || key == "texture" || key == "motion" || key == "start_from") {
      text << toml::toml_formatter(toml::value(pathFor(node.as_string()->get())), plainly);
    } else {
      text << toml::toml_formatter(node, plainly);
    }
    return text.str();
  }

  std::string assignment(const std::string& key, const toml::node& node) const {
    return key + " = " + value(key, node);
  }

  std::string section(const std::string& heading, const toml::node& table) const {
    std::string text = "\n" + heading + "\n";
    for (const auto& [key, node] : entriesOf(*table.as_table())) text += assignment(key, *node) + "\n";
    return text;
  }
};

std::string asObj(const Mesh& mesh) {
  std::string text;
  const auto [originX, originY, originZ] = mesh.origin;
  const bool isFar = originX != 0 || originY != 0 || originZ != 0;
  for (const auto& [x, y, z] : mesh.vertices) {
    text += isFar ? fmt::format("v {} {} {}\n", originX + x, originY + y, originZ + z)
                  : fmt::format("v {} {} {}\n", x, y, z);
  }
  for (const auto& [a, b, c] : mesh.triangles) text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
  return text;
}

}  // namespace

std::string SceneDocument::asToml(const std::function<std::string(const std::string&)>& pathFor) const {
  const Printer printer{pathFor};
  std::string text;
  for (const auto& [name, node] : entriesOf(contents_->root)) {
    if (node->is_table()) {
      text += printer.section("[" + name + "]", *node);
    } else {
      for (const toml::node& table : *node->as_array()) text += printer.section("[[" + name + "]]", table);
    }
  }
  return text.substr(1);
}

void writeScene(SceneRecipe recipe, const fs::path& file) {
  sceneOf(recipe);  // What is printed is then a table or a list of tables at the top, with plain keys.
  const fs::path folder = fs::absolute(file).parent_path();
  const auto pathFor = [&](const std::string& spelt) -> std::string {
    const fs::path source =
        recipe.files.contains(spelt) ? recipe.files.at(spelt) : pathFrom(recipe.folder, spelt);
    const auto mesh = recipe.meshes.find({spelt, UpAxis::y});
    if (mesh == recipe.meshes.end() || !mesh->second->laterPoses.empty() || fs::exists(source))
      return fs::path(spelt).is_absolute() ? source : fs::proximate(fs::absolute(source), folder);
    const std::string name = fmt::format("{}-{}.obj", file.stem().string(), source.stem().string());
    writeWholeFile(folder / name, asObj(*mesh->second));
    return name;
  };
  writeWholeFile(file, SceneDocument(recipe).asToml(pathFor));
}

}  // namespace meniscus
