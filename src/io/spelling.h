// Matching what people type against the names that exist.
#pragma once

#include <string>
#include <vector>

namespace meniscus {

/// Changes ASCII letters only.
std::string lowerCase(std::string text);

/// `did you mean "size"?` if one of the names is near to `typed`, else `use one of: ` and all of them.
std::string suggest(const std::string& typed, const std::vector<std::string>& names);

}  // namespace meniscus
