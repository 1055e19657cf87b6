// What a SceneDocument holds, for the files that read and write TOML.
#pragma once

#include <toml++/toml.h>

#include "io/scene/scene_document.h"

namespace meniscus {

struct SceneDocument::Contents {
  struct Override {
    std::string key;
    std::string option;
  };

  std::string name;
  toml::table root;
  std::vector<Override> overrides;  ///< The latest comes first.

  const toml::node* find(const std::string& key) const {
    return key.empty() ? &root : root.at_path(key).node();
  }

  /// 0 for what did not come from the text.
  unsigned lineOf(const std::string& key) const {
    const toml::node* node = find(key);
    return node == nullptr ? 0 : node->source().begin.line;
  }
};

}  // namespace meniscus
