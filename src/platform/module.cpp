#include "platform/module.h"

#include <dlfcn.h>

namespace meniscus {

ModuleEntry findInModule(const char* file, const char* symbol, ModuleScope scope) {
  void* module = dlopen(file, RTLD_NOW | (scope == ModuleScope::global ? RTLD_GLOBAL : RTLD_LOCAL));
  void* address = module == nullptr ? nullptr : dlsym(module, symbol);
  return {address, address == nullptr ? dlerror() : ""};
}

}  // namespace meniscus
