// Matching what people type against the names that exist, which are in lower case.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace meniscus {

using Words = std::vector<std::string>;

/// Changes ASCII letters only.
std::string lowerCase(std::string_view text);

/// `did you mean "size"?` if one of the names is near to `typed`, else `use one of: ` and all of them.
std::string suggest(std::string_view typed, const Words& names);

/// For where other names are allowed too: `; did you mean "inflow"?` if `typed` is not among the names but
/// is one slip from one, and else nothing. Two slips would take "opacity" for "capacity".
std::string hintAtSlip(std::string_view typed, const Words& names);

/// The place of `typed`, in either letter case, among the choices. Throws InputError.
std::size_t choiceOf(std::string_view subject, std::string_view typed, const Words& choices);

}  // namespace meniscus
