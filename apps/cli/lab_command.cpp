#include "lab_command.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <tuple>

#include "failures.h"
#include "meniscus/error.h"
#include "named_result.h"

namespace meniscus::cli {

void runLab(const lab::Options& options, bool force) {
  std::vector<std::tuple<NamedResult, std::string, std::filesystem::file_time_type>> results;
  std::error_code absent;
  for (const std::string& file : {options.screenshot, options.state}) {
    if (!file.empty())
      results.emplace_back(NamedResult(file, force), file, std::filesystem::last_write_time(file, absent));
  }

  void* module = dlopen("libmeniscus_lab.so", RTLD_NOW);
  void* entry = module == nullptr ? nullptr : dlsym(module, "meniscusRunLab");
  if (entry == nullptr) {
    throw Error(
        fmt::format("the lab needs Meniscus built with SDL2 and Dear ImGui ({}); `meniscus run SCENE` makes "
                    "pictures without it",
                    dlerror()));
  }
  Failures failures;
  failures.attempt([&] { reinterpret_cast<decltype(&meniscusRunLab)>(entry)(options); });
  failures.attempt([&] {
    for (const auto& [result, file, before] : results) {
      if (std::filesystem::last_write_time(file, absent) != before) result.record();
    }
  });
  failures.throwFirst();
}

}  // namespace meniscus::cli
