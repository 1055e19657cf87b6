// Node-link JSON, as NetworkX and D3 write it.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <sstream>
#include <unordered_map>

#include "map/read/json_fault.h"
#include "map/read/readers.h"
#include "map/read/values.h"
#include "meniscus/error.h"

namespace meniscus::map {
namespace {

using Json = nlohmann::json;
using Event = Json::parse_event_t;

/// The first of these keys that has a value.
const Json* member(const Json& object, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    const auto found = object.find(key);
    if (found != object.end() && !found->is_null()) return &*found;
  }
  return nullptr;
}

std::string textOf(const Json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

double numberOf(const char* key, const Json& value) {
  return value.is_number() ? value.get<double>() : parseNumber(key, textOf(value));
}

std::optional<std::array<double, 3>> positionOf(const Json& item) {
  if (const Json* list = member(item, {"pos"})) {
    const std::string text = textOf(*list);
    return parsePosition(list->is_array() ? text.substr(1, text.size() - 2) : text);
  }
  if (member(item, {"x"}) == nullptr || member(item, {"y"}) == nullptr) return std::nullopt;
  const Json* z = member(item, {"z"});
  return std::array{numberOf("x", item["x"]), numberOf("y", item["y"]), z != nullptr ? numberOf("z", *z) : 0};
}

/// Of a list at the top level.
bool startsItem(int depth, Event event) {
  return depth == 2 && event != Event::object_end && event != Event::array_end;
}

class Reader {
 public:
  Reader(std::string_view text, const std::string& source) : text_(text), source_(source) {}

  Graph read() {
    checkSize();
    const Json document = Json::parse(text_);
    const Json* directed = member(document, {"directed"});
    if (directed != nullptr && !directed->is_boolean()) fail("directed", 0, "must be true or false");
    graph_.directed = directed == nullptr || directed->get<bool>();

    const char* edgesKey = member(document, {"links"}) != nullptr ? "links" : "edges";
    for (const char* key : {"nodes", edgesKey}) {
      if (member(document, {key}) != nullptr) continue;
      failAt(source_, text_, 0,
             R"(a graph in JSON needs both lists: {"nodes": […], "links": […]})" +
                 misspeltKeyIn(document, {"nodes", "links", "edges"}));
    }
    readList(document, "nodes", &Reader::addNode);
    readList(document, edgesKey, &Reader::addEdge);
    return std::move(graph_);
  }

 private:
  void checkSize() const {
    Json list;
    std::size_t items = 0;
    scan([&](int depth, Event event, const Json& value) {
      if (depth > int(deepestNesting))
        throw InputError(fmt::format("nested more than {} deep", deepestNesting));
      if (depth == 1 && event == Event::key) list = value, items = 0;
      if (!startsItem(depth, event)) return;
      ++items;
      checkGraphSize(list == "nodes" ? items : 0, list == "links" || list == "edges" ? items : 0);
    });
  }

  /// Parses without keeping anything, and reports an error, `visit`'s too, at its line.
  void scan(const std::function<void(int depth, Event, const Json&)>& visit) const {
    std::istringstream stream{std::string(text_)};
    const auto failHere = [&](std::string_view fault) {
      const std::size_t next = stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
      failAt(source_, text_, next - 1, fault);
    };
    std::string lastKey;
    try {
      std::ignore = Json::parse(stream, [&](int depth, Event event, Json& value) {
        if (event == Event::key) lastKey = value;
        visit(depth, event, value);
        return event == Event::object_start || event == Event::array_start || event == Event::key;
      });
    } catch (const InputError& error) {
      failHere(error.what());
    } catch (const Json::exception& error) {
      failHere(syntaxFault(error, lastKey));
    }
  }

  /// Reports a fault in a top-level key's nth item, counted from 1; or in the key itself, for 0.
  void fail(const std::string& key, std::size_t nth, const std::string& fault) const {
    bool inside = false;
    std::size_t seen = 0;
    scan([&](int depth, Event event, const Json& value) {
      if (depth == 1 && event == Event::key) inside = value == key;
      if (inside && startsItem(depth, event)) ++seen;
      if (inside && seen == nth) throw InputError(fmt::format("\"{}\": {}", key, fault));
    });
    failAt(source_, text_, 0, fault);
  }

  void readList(const Json& document, const char* key, void (Reader::*add)(const Json&)) {
    const Json& list = document[key];
    if (!list.is_array()) fail(key, 0, "must be a list");
    for (std::size_t index = 0; index < list.size(); ++index) {
      try {
        (this->*add)(list[index]);
      } catch (const InputError& error) {
        fail(key, index + 1, error.what());
      }
    }
  }

  void addNode(const Json& item) {
    const Json* name = item.is_object() ? member(item, {"id", "key", "name"}) : &item;
    const Json* label = member(item, {"label", "name"});
    GraphNode node{.name = name != nullptr ? textOf(*name) : std::to_string(graph_.nodes.size()),
                   .position = positionOf(item)};
    node.label = label != nullptr ? textOf(*label) : node.name;
    for (const TankKey& key : tankKeys) {
      if (const Json* value = member(item, {key.name})) node.tank.*key.member = numberOf(key.name, *value);
    }
    checkNode(node);
    for (const auto& entry : item.items()) warnOfMisspeltKey(graph_, entry.key(), source_);

    const bool hasId = item.is_number() || member(item, {"id", "key"}) != nullptr;
    numbersAreIds_ = numbersAreIds_ || hasId;
    if (!indexOf_.emplace(node.name, graph_.nodes.size()).second) {
      if (hasId) throw InputError(fmt::format("a second node is called \"{:.60}\"", node.name));
      indexOf_[node.name] = ambiguous;
    }
    graph_.nodes.push_back(std::move(node));
  }

  std::size_t endOf(const Json* end) const {
    // D3 saves a running graph with whole nodes in place of their ids.
    if (const Json* id = member(*end, {"id", "key", "name"})) end = id;
    if (!numbersAreIds_ && end->is_number_unsigned() && *end < graph_.nodes.size()) return *end;
    const auto found = indexOf_.find(textOf(*end));
    if (found != indexOf_.end() && found->second != ambiguous) return found->second;
    throw InputError(fmt::format("{} node is called \"{:.60}\"",
                                 found == indexOf_.end() ? "no" : "more than one", textOf(*end)));
  }

  void addEdge(const Json& item) {
    const Json* label = member(item, {"label"});
    const Json* from = member(item, {"source", "from"});
    const Json* to = member(item, {"target", "to"});
    if (from == nullptr || to == nullptr)
      throw InputError(R"(each needs a "source" and a "target")" + misspeltKeyIn(item, {"source", "target"}));
    graph_.edges.push_back({endOf(from), endOf(to), label != nullptr ? textOf(*label) : ""});
  }

  static constexpr std::size_t ambiguous = -1;

  std::string_view text_;
  const std::string& source_;
  Graph graph_;
  std::unordered_map<std::string, std::size_t> indexOf_;
  bool numbersAreIds_ = false;  // else they are places in the list of nodes
};

}  // namespace

Graph parseNodeLink(std::string_view text, const std::string& source) {
  checkUtf8(text, source);
  return Reader(text, source).read();
}

}  // namespace meniscus::map
