// Linked into every test program, so that it and the programs that it starts validate their use of Vulkan.
#include "environment.h"

namespace {

[[maybe_unused]] const bool isValidationRequested = [] {
  constexpr const char* name = "MENISCUS_VULKAN_VALIDATION";
  if (std::getenv(name) == nullptr) meniscus::test::setVariable(name, "1");
  return true;
}();

}  // namespace
