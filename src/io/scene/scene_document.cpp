#include "io/scene/scene_document.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "io/scene/scene_contents.h"
#include "meniscus/scene_file.h"
#include "scene/scene_limits.h"

namespace meniscus {
namespace {

/// Whether `key` is `outer` or lies inside it.
bool isWithin(const std::string& key, const std::string& outer) {
  return key == outer || key.starts_with(outer + '.') || key.starts_with(outer + '[');
}

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(' ');
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(' ') - first + 1);
}

std::string describe(const toml::node& node) {
  if (const auto* text = node.as_string()) return fmt::format("the text \"{}\"", text->get());
  if (const auto* list = node.as_array()) return fmt::format("a list of {}", list->size());
  if (node.is_table()) return "a table";
  std::ostringstream stream;
  stream << toml::node_view(node);
  return stream.str();
}

[[noreturn]] void refuseType(const std::string& key, const std::string& wanted, const toml::node& found) {
  throw SceneError(key, fmt::format("must be {}, not {}", wanted, describe(found)));
}

double toNumber(const std::string& key, const toml::node& node) {
  if (const auto* integer = node.as_integer()) return static_cast<double>(integer->get());
  if (const auto* real = node.as_floating_point()) return real->get() + 0.0;  // -0.0 becomes 0, as -0 does.
  refuseType(key, "a number without quotes or units, such as 0.5", node);
}

/// toml++ bounds the nesting of values but not the parts of a key, and a long enough one overflows the stack.
/// Returns the line of the first key with too many, or 0.
unsigned lineOfDeepKey(std::string_view text) {
  unsigned line = 1;
  int parts = 1;
  bool isInComment = false;
  for (const char letter : text) {
    line += unsigned(letter == '\n');
    isInComment = letter == '#' || (isInComment && letter != '\n');
    if (letter == '\n' || letter == '=' || letter == ',') parts = 1;
    if (letter == '.' && !isInComment && ++parts > limits::keyParts) return line;
  }
  return 0;
}

/// A table whose only key is "value".
toml::table parseValue(const std::string& text) {
  try {
    toml::table parsed = toml::parse("value = " + text);
    if (parsed.size() == 1) return parsed;
  } catch (const toml::parse_error& error) {
    if (text.starts_with('[') || text.starts_with('{')) throw InputError(std::string(error.description()));
  }
  return toml::table{{"value", text}};
}

/// Puts `value` at the place that `step` names in `parent`, unless it is taken and `replace` is false.
toml::node& place(toml::node& parent, const std::string& parentKey, const toml::path_component& step,
                  const toml::node& value, bool replace) {
  if (step.type() == toml::path_component_type::key) {
    toml::table* table = parent.as_table();
    if (parent.is_array_of_tables()) {
      throw InputError(fmt::format("{0} is a list; say which one, as in {0}[0].{1}", parentKey, step.key()));
    }
    if (table == nullptr) throw InputError(fmt::format("{} is not a table; set it as a whole", parentKey));
    if (replace || !table->contains(step.key())) table->insert_or_assign(step.key(), value);
    return table->at(step.key());
  }
  toml::array* list = parent.as_array();
  if (list == nullptr) throw InputError(fmt::format("{} is not a list; remove the index", parentKey));
  if (step.index() > list->size()) {
    throw InputError(fmt::format("{0} has {1} so far; to add one, set {0}[{1}]", parentKey, list->size()));
  }
  if (step.index() == list->size()) {
    list->push_back(value);
  } else if (replace) {
    list->replace(list->cbegin() + static_cast<std::ptrdiff_t>(step.index()), value);
  }
  return list->at(step.index());
}

void assign(toml::table& root, const toml::path& path, const toml::node& value) {
  const toml::table newTable;
  const toml::array newList;
  toml::node* node = &root;
  for (std::size_t depth = 0; depth < path.size(); ++depth) {
    const bool last = depth + 1 == path.size();
    const toml::node* child = &value;
    if (!last) child = &newList;
    if (!last && path[depth + 1].type() == toml::path_component_type::key) child = &newTable;
    const std::string parentKey = depth == 0 ? "the scene" : path.subpath(0, depth).str();
    node = &place(*node, parentKey, path[depth], *child, last);
  }
}

void collectValues(const std::string& key, const toml::node& node,
                   std::map<std::string, std::string>& values) {
  if (const toml::table* table = node.as_table()) {
    if (key.ends_with(']')) values[key] = "a table";  // Even an empty one adds to its list.
    for (const auto& [name, child] : *table)
      collectValues(fmt::format("{}{}{}", key, key.empty() ? "" : ".", name.str()), child, values);
  } else if (const toml::array* list = node.as_array()) {
    for (std::size_t index = 0; index < list->size(); ++index)
      collectValues(fmt::format("{}[{}]", key, index), list->at(index), values);
  } else if (node.is_number()) {
    values[key] = fmt::format("{}", toNumber(key, node));
  } else {
    values[key] = node.is_string() ? node.as_string()->get() : describe(node);
  }
}

}  // namespace

std::filesystem::path pathFrom(const std::filesystem::path& folder, std::string spelt) {
  std::ranges::replace(spelt, '\\', '/');
  return folder / spelt;
}

SceneDocument::SceneDocument(SceneRecipe& recipe) : recipe_(&recipe), contents_(new Contents{recipe.name}) {
  if (const unsigned line = lineOfDeepKey(recipe.text); line > 0)
    throw InputError(fmt::format("{}:{}: a key has more than {} parts", recipe.name, line, limits::keyParts));
  try {
    contents_->root = toml::parse(recipe.text);
  } catch (const toml::parse_error& error) {
    const std::string_view fault = error.description();
    const bool isInEscape = fault.find("escape sequence") != std::string_view::npos ||
                            fault.find("scalar sequence") != std::string_view::npos;
    throw InputError(fmt::format("{}:{}: not valid TOML at column {}: {}{}", contents_->name,
                                 error.source().begin.line, error.source().begin.column, fault,
                                 isInEscape ? "; put a path that has backslashes in single quotes" : ""));
  }
  for (const std::string& assignment : recipe.overrides) set(assignment);
}

SceneDocument::~SceneDocument() = default;

std::map<std::string, std::string> SceneDocument::values() const {
  std::map<std::string, std::string> values;
  collectValues("", contents_->root, values);
  return values;
}

void SceneDocument::set(const std::string& assignment) {
  const std::string option = "--set " + assignment;
  try {
    const std::size_t equals = assignment.find('=');
    if (lineOfDeepKey(assignment) > 0 ||
        std::ranges::count(assignment.substr(0, equals), '[') > limits::keyParts)
      throw InputError(fmt::format("a key has more than {} parts", limits::keyParts));
    const toml::path path(trimmed(assignment.substr(0, equals)));
    if (equals == std::string::npos || path.empty() || path.str().empty()) {
      throw InputError("write KEY=VALUE, as in domain.cell=0.02 or fill[0].size=[1,1,1]");
    }
    assign(contents_->root, path, parseValue(trimmed(assignment.substr(equals + 1))).at("value"));
    contents_->overrides.insert(contents_->overrides.begin(), {path.str(), option});
  } catch (const InputError& error) {
    throw InputError(option + ": " + error.what());
  }
}

std::string SceneDocument::origin(const std::string& key) const {
  for (std::string outer = key; !outer.empty(); outer = toml::path(outer).parent().str()) {
    const unsigned line = contents_->lineOf(outer);
    for (const auto& [setKey, option] : contents_->overrides) {
      const bool madeByOverride = line == 0 && isWithin(setKey, outer);
      if (madeByOverride || isWithin(outer, setKey) || setKey.starts_with(key + '[')) return option;
    }
    if (line == 0) continue;

    // A value that was right can be made wrong by its neighbours.
    std::string origin = fmt::format("{}:{}", contents_->name, line);
    for (const auto& [setKey, option] : contents_->overrides) {
      if (isWithin(setKey, toml::path(key).parent().str())) origin += ", with " + option;
    }
    return origin;
  }
  return contents_->name;
}

bool SceneDocument::has(const std::string& key) const { return contents_->find(key) != nullptr; }

bool SceneDocument::isFlag(const std::string& key) const {
  return has(key) && contents_->find(key)->is_boolean();
}

double SceneDocument::number(const std::string& key) const { return toNumber(key, *contents_->find(key)); }

std::vector<double> SceneDocument::numbers(const std::string& key, std::size_t count) const {
  const toml::node& node = *contents_->find(key);
  const toml::array* list = node.as_array();
  if (list == nullptr || list->size() != count) {
    refuseType(
        key, fmt::format("a list of {} numbers, such as [{}]", count, fmt::join(std::vector(count, 1), ", ")),
        node);
  }
  std::vector<double> numbers;
  for (const toml::node& item : *list) numbers.push_back(toNumber(key, item));
  return numbers;
}

bool SceneDocument::flag(const std::string& key) const {
  const toml::node& node = *contents_->find(key);
  if (!node.is_boolean()) refuseType(key, "true or false", node);
  return node.as_boolean()->get();
}

std::string SceneDocument::text(const std::string& key) const {
  const toml::node& node = *contents_->find(key);
  if (!node.is_string()) refuseType(key, "text in quotes", node);
  return node.as_string()->get();
}

std::size_t SceneDocument::lengthOfList(const std::string& key) const {
  const toml::node& node = *contents_->find(key);
  if (!node.is_array()) refuseType(key, "a list in square brackets", node);
  return node.as_array()->size();
}

std::vector<std::string> SceneDocument::namesInTable(const std::string& key) const {
  const toml::node& node = *contents_->find(key);
  if (!node.is_table())
    refuseType(key, key.ends_with(']') ? "a table" : "one table, headed [" + key + "]", node);
  std::vector<std::string> names;
  for (const auto& entry : *node.as_table()) names.emplace_back(entry.first.str());
  return names;
}

std::size_t SceneDocument::lengthOfTableList(const std::string& key) const {
  const toml::node& node = *contents_->find(key);
  if (!node.is_array()) {
    refuseType(key, fmt::format("a list of tables, each headed [[{0}]] or set as {0}[0]", key), node);
  }
  return node.as_array()->size();
}

}  // namespace meniscus
