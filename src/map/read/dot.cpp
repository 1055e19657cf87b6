// DOT, through Graphviz's own parser. That parser keeps global state, so one thread uses it at a time.
#include <cgraph.h>
#include <fmt/core.h>
#include <glib.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "core/spelling.h"
#include "map/read/dot_label.h"
#include "map/read/dot_size.h"
#include "map/read/readers.h"
#include "map/read/values.h"
#include "meniscus/error.h"

namespace meniscus::map {
namespace {

using DotGraph = std::unique_ptr<Agraph_t, decltype(&agclose)>;

/// What cgraph's callbacks, which take no context, work on.
struct Parse {
  std::string_view unread;
  std::string complaints;
  std::size_t nodes = 0;
  std::size_t edges = 0;
};
Parse parse;
std::mutex parseMutex;

int readPiece(void* /*channel*/, char* buffer, int size) {
  if (parse.nodes > mostNodes || parse.edges > mostEdges) return 0;
  const std::size_t count = parse.unread.copy(buffer, size);
  parse.unread.remove_prefix(count);
  return int(count);
}

// Edges past the limit are refused as they come, since one statement may hold many.
long nameObject(void* state, int kind, char* name, IDTYPE* id, int create) {
  if (create != 0 && kind == AGNODE) ++parse.nodes;
  if (create != 0 && kind == AGEDGE && ++parse.edges > mostEdges) return 0;
  return AgIdDisc.map(state, kind, name, id, create);
}

int keepComplaint(char* text) {
  parse.complaints += text;
  return 0;
}

/// The first line that has the prefix, or else the first of all.
std::string firstComplaint(std::string_view prefix, const std::string& source) {
  const std::size_t start = parse.complaints.find(prefix);
  const std::string rest = parse.complaints.substr(start == std::string::npos ? 0 : start + prefix.size());
  return fmt::format("{}: {:.200}", source, rest.substr(0, rest.find('\n')));
}

DotGraph parseOneGraph(std::string_view text, const std::string& source) {
  static Agiddisc_t ids = AgIdDisc;
  static Agiodisc_t input = AgIoDisc;
  static Agdisc_t discipline = AgDefaultDisc;
  ids.map = nameObject;
  input.afread = readPiece;
  discipline.id = &ids;
  discipline.io = &input;

  parse = {.unread = text};
  const agusererrf hostHandler = agseterrf(keepComplaint);
  agreseterrors();
  agreadline(1);
  DotGraph graph(agread(&parse, &discipline), agclose);
  // Reading on finds trailing rubbish, and leaves nothing in the scanner for the next file.
  std::size_t graphs = graph ? 1 : 0;
  while (graph && DotGraph(agread(&parse, &discipline), agclose)) ++graphs;
  const bool failed = agreseterrors() >= AGERR;
  agseterrf(hostHandler);

  try {
    checkGraphSize(parse.nodes, parse.edges);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", source, error.what()));
  }
  if (failed) {
    checkUtf8(text, source);
    constexpr std::string_view fullStack = "memory exhausted";  // Braces have been counted already.
    if (const std::size_t at = parse.complaints.find(fullStack); at != std::string::npos)
      parse.complaints.replace(at, fullStack.size(), "a chain of edges is too long for Graphviz; split it");
    throw InputError(firstComplaint("Error: ", source));
  }
  if (graphs == 0) failAt(source, text, 0, "there is no graph here; one looks like digraph { a -> b }");
  if (graphs > 1) throw InputError(fmt::format("{}: holds {} graphs; give each a file", source, graphs));
  return graph;
}

char* attributeOf(void* object, const char* name) { return agget(object, const_cast<char*>(name)); }

std::string attributeText(void* object, const char* name) {
  const char* value = attributeOf(object, name);
  return value != nullptr ? value : "";
}

bool declaresLatin1(Agraph_t* graph) {
  const std::string charset = lowerCase(attributeText(graph, "charset"));
  return charset == "latin1" || charset == "latin-1" || charset == "l1" || charset == "iso-8859-1";
}

std::string labelOf(void* object, const std::map<char, std::string>& names) {
  char* label = attributeOf(object, "label");
  if (label == nullptr) return "";
  if (aghtmlstr(label) != 0) return textOfHtmlLabel(label);
  return textOfQuotedLabel(label, names, attributeText(object, "shape").ends_with("record"));
}

// cgraph keeps no line numbers, so a bad value is found again by its text.
std::size_t offsetOfValue(std::string_view text, std::string_view key, std::string_view value) {
  for (std::size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
    const std::size_t start = text.find_first_not_of(" \t\n=\"", at + key.size());
    if (start != std::string_view::npos && text.substr(start).starts_with(trimmed(value))) return at;
  }
  return 0;
}

GraphNode nodeOf(Agnode_t* dotNode, std::string_view text, const std::string& source) {
  GraphNode node{.name = agnameof(dotNode)};
  node.label = labelOf(dotNode, {{'N', node.name}, {'G', agnameof(agraphof(dotNode))}});
  if (node.label.empty()) node.label = textOfQuotedLabel(node.name, {}, false);

  const auto read = [&](const char* key, const auto& store) {
    const std::string value = attributeText(dotNode, key);
    if (value.empty()) return;
    try {
      store(value);
      checkNode(node);
    } catch (const InputError& error) {
      failAt(source, text, offsetOfValue(text, key, value),
             fmt::format("node \"{:.60}\": {}", node.name, error.what()));
    }
  };
  read("pos", [&](const std::string& value) { node.position = parsePosition(value); });
  for (const TankKey& key : tankKeys) {
    read(key.name, [&](const std::string& value) { node.tank.*key.member = parseNumber(key.name, value); });
  }
  return node;
}

Graph graphOf(Agraph_t* dot, std::string_view text, const std::string& source) {
  Graph graph{.directed = agisdirected(dot) != 0};
  // Such as that "2b" is two nodes.
  if (!parse.complaints.empty()) graph.warnings.push_back(firstComplaint("Warning: ", source));
  for (Agsym_t* key = agnxtattr(dot, AGNODE, nullptr); key != nullptr; key = agnxtattr(dot, AGNODE, key))
    warnOfMisspeltKey(graph, key->name, source);

  std::unordered_map<Agnode_t*, std::size_t> indexOf;
  std::map<std::size_t, Agedge_t*> edgesInFileOrder;
  for (Agnode_t* node = agfstnode(dot); node != nullptr; node = agnxtnode(dot, node)) {
    indexOf[node] = graph.nodes.size();
    graph.nodes.push_back(nodeOf(node, text, source));
    for (Agedge_t* edge = agfstout(dot, node); edge != nullptr; edge = agnxtout(dot, edge)) {
      edgesInFileOrder.emplace(std::size_t(AGSEQ(edge)), edge);
    }
  }
  for (const auto& [order, edge] : edgesInFileOrder) {
    const std::string tail = agnameof(agtail(edge));
    const std::string head = agnameof(aghead(edge));
    const std::string both = fmt::format("{}{}{}", tail, graph.directed ? "->" : "--", head);
    graph.edges.push_back({indexOf[agtail(edge)], indexOf[aghead(edge)],
                           labelOf(edge, {{'T', tail}, {'H', head}, {'E', both}})});
  }
  return graph;
}

}  // namespace

Graph parseDot(std::string_view text, const std::string& source) {
  checkDotSize(text, source);
  const std::scoped_lock lock(parseMutex);
  const DotGraph dot = parseOneGraph(text, source);
  if (declaresLatin1(dot.get())) {
    const std::unique_ptr<char, decltype(&g_free)> utf8(
        g_convert(text.data(), gssize(text.size()), "UTF-8", "ISO-8859-1", nullptr, nullptr, nullptr),
        g_free);
    return graphOf(parseOneGraph(utf8.get(), source).get(), utf8.get(), source);
  }
  checkUtf8(text, source);
  return graphOf(dot.get(), text, source);
}

}  // namespace meniscus::map
