// Linked into every test program, so that it and the programs that it starts validate their use of Vulkan.
#include <cstdlib>

namespace {

[[maybe_unused]] const int validationRequested = setenv("MENISCUS_VULKAN_VALIDATION", "1", /*replace=*/0);

}  // namespace
