#include "lab_command.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "meniscus/error.h"

namespace meniscus::cli {

void runLab(const lab::Options& options) {
  void* module = dlopen("libmeniscus_lab.so", RTLD_NOW);
  void* entry = module == nullptr ? nullptr : dlsym(module, "meniscusRunLab");
  if (entry == nullptr) {
    throw Error(
        fmt::format("the lab needs Meniscus built with SDL2 and Dear ImGui ({}); `meniscus run SCENE` makes "
                    "pictures without it",
                    dlerror()));
  }
  reinterpret_cast<decltype(&meniscusRunLab)>(entry)(options);
}

}  // namespace meniscus::cli
