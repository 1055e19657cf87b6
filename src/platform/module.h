// Optional modules, which are opened by name when first needed, from the folder of the library.
#pragma once

#include <string>

namespace meniscus {

/// `global` is for a module whose own plug-ins must see its symbols, as Open MPI's must.
enum class ModuleScope { local, global };

struct ModuleEntry {
  void* address = nullptr;
  std::string problem;  ///< Why there is no address.
};

/// The module stays loaded.
ModuleEntry findInModule(const char* file, const char* symbol, ModuleScope scope = ModuleScope::local);

}  // namespace meniscus
