#pragma once

#include <cstddef>

namespace meniscus {

/// Zeroed memory straight from the system, which costs nothing until it is written and is given back at once.
/// Null if there is none.
void* allocatePages(std::size_t bytes);
void freePages(void* pages, std::size_t bytes);

}  // namespace meniscus
