// Graphviz cannot be stopped within a statement, and "{a b …} -> {c d …}" may hold a hundred million edges.
// It also keeps a copy of each node for every enclosing subgraph, and a place on it for every attribute's
// name. So these are counted in the text first.
#include "map/read/dot_size.h"

#include <fmt/core.h>
#include <glib.h>

#include <algorithm>
#include <set>

#include "core/spelling.h"
#include "map/read/readers.h"
#include "map/read/values.h"
#include "meniscus/error.h"

namespace meniscus::map {
namespace {

constexpr std::size_t mostSubgraphs = 100'000;
constexpr std::size_t mostAttributeNames = 250;
/// A node may be mentioned many times, so the text gives only a bound. Below this, Graphviz's count decides.
constexpr std::size_t mostMentionedEdges = 30 * mostEdges;

bool isInWord(char letter) {
  return g_ascii_isalnum(letter) || letter == '_' || letter == '.' ||
         static_cast<unsigned char>(letter) > 127;
}

/// Of the word, string, comment or sign that starts the text. One that is left open takes it all.
std::size_t tokenLength(std::string_view text) {
  const auto through = [&](std::string_view end, std::size_t from) {
    return std::min(text.find(end, from), text.size()) + end.size();
  };
  if (text.starts_with("/*")) return through("*/", 2);
  if (text.starts_with("//") || text[0] == '#') return through("\n", 1);
  if (text.starts_with("->") || text.starts_with("--")) return 2;
  if (isInWord(text[0])) return std::ranges::find_if_not(text, isInWord) - text.begin();
  if (text[0] != '"' && text[0] != '<') return 1;

  std::size_t length = 1;
  for (int open = 1; open > 0 && length < text.size(); ++length) {
    const char letter = text[length];
    if (text[0] == '<') {
      open += int(letter == '<') - int(letter == '>');
    } else if (letter == '\\') {
      ++length;
    } else if (letter == '"') {
      open = 0;
    }
  }
  return length;
}

class Tally {
 public:
  void add(std::string_view token) {
    if (g_ascii_isspace(token[0]) || token[0] == '/' || token[0] == '#' || token == "-") return;
    if (token == "=") attributeNames_.insert(previous_);
    if (token == "[" || token == "]") isInAttributes_ = token == "[";
    if (!isInAttributes_) addToStatement(token);
    previous_ = token;

    checkCount("subgraphs", subgraphs_, mostSubgraphs);
    checkCount("different attribute names", attributeNames_.size(), mostAttributeNames);
    if (edges_ > mostMentionedEdges) checkGraphSize(0, edges_);
  }

 private:
  /// Counts of nodes between a pair of braces.
  struct Scope {
    std::size_t all = 0;
    std::size_t tails = 0;  ///< Before the last arrow.
    std::size_t heads = 0;  ///< In the list or subgraph at hand.
    bool goesOn = false;    ///< Whether the next nodes join those.
  };

  void addToStatement(std::string_view token) {
    Scope& scope = scopes_.back();
    const bool isName = isInWord(token[0]) || token[0] == '"' || token[0] == '<';
    if (token == "{") {
      if (scopes_.size() > deepestNesting)
        throw InputError(fmt::format("nested more than {} deep", deepestNesting));
      ++subgraphs_;
      scopes_.emplace_back();
    } else if (token == "}" && scopes_.size() > 1) {
      const std::size_t nodes = scope.all;
      scopes_.pop_back();
      mention(nodes);
    } else if (token == "->" || token == "--") {
      scope = {scope.all, scope.heads, 0, true};
    } else if (token == "," || token == ":") {
      scope.goesOn = true;
    } else if (token == ";" || token == "]") {
      scope = {scope.all};
    } else if (isName && lowerCase(token) != "subgraph" && lowerCase(previous_) != "subgraph") {
      mention(1);
    }
  }

  void mention(std::size_t nodes) {
    Scope& scope = scopes_.back();
    if (!scope.goesOn) scope = {scope.all};
    edges_ += scope.tails * nodes;
    scope = {scope.all + nodes, scope.tails, scope.heads + nodes, false};
  }

  std::vector<Scope> scopes_ = std::vector<Scope>(1);
  std::set<std::string_view> attributeNames_;
  std::string_view previous_;
  bool isInAttributes_ = false;
  std::size_t subgraphs_ = 0;
  std::size_t edges_ = 0;
};

}  // namespace

void checkDotSize(std::string_view text, const std::string& source) {
  Tally tally;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view token = text.substr(at, tokenLength(text.substr(at)));
    try {
      tally.add(token);
    } catch (const InputError& error) {
      failAt(source, text, at, error.what());
    }
    at += token.size();
  }
}

}  // namespace meniscus::map
