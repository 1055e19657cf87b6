#include "map/read/dot_label.h"

#include <libxml/HTMLparser.h>

#include <memory>
#include <sstream>

namespace meniscus::map {
namespace {

/// Without empty lines, and with single spaces.
std::string tidied(const std::string& text) {
  std::string result;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    char separator = '\n';
    for (std::string word; words >> word; separator = ' ') {
      if (!result.empty()) result += separator;
      result += word;
    }
  }
  return result;
}

// libxml2 bounds the depth of the tree.
void appendText(const xmlNode* node, std::string& text) {
  for (; node != nullptr; node = node->next) {
    if (node->type == XML_TEXT_NODE) {
      const std::string_view content = reinterpret_cast<const char*>(node->content);
      // Records are also written as tables with a bar between them.
      if (tidied(std::string(content)) == "|") continue;
      for (const char character : content) text += character == '\n' ? ' ' : character;
    } else if (node->type == XML_ELEMENT_NODE) {
      appendText(node->children, text);
      const std::string_view tag = reinterpret_cast<const char*>(node->name);
      if (tag == "br" || tag == "tr") text += '\n';
      if (tag == "td") text += ' ';
    }
  }
}

}  // namespace

std::string textOfHtmlLabel(std::string_view html) {
  constexpr int options = HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET;
  const std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document(
      htmlReadMemory(html.data(), int(html.size()), nullptr, "UTF-8", options), xmlFreeDoc);
  std::string text;
  if (document) appendText(document->children, text);
  return tidied(text);
}

std::string textOfQuotedLabel(std::string_view label, const std::map<char, std::string>& names, bool record) {
  std::string text;
  bool inPortName = false;
  for (std::size_t index = 0; index < label.size(); ++index) {
    const char character = label[index];
    if (character == '\\' && index + 1 < label.size()) {
      const char escaped = label[++index];
      if (names.contains(escaped)) {
        text += names.at(escaped);
      } else {
        text += escaped == 'n' || escaped == 'l' || escaped == 'r' ? '\n' : escaped;
      }
    } else if (record && (character == '<' || character == '>')) {
      inPortName = character == '<';
    } else if (record && (character == '|' || character == '{' || character == '}')) {
      text += '\n';
    } else if (!inPortName) {
      text += character;
    }
  }
  return tidied(text);
}

}  // namespace meniscus::map
