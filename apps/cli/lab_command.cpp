#include "lab_command.h"

#include <fmt/core.h>

#include <tuple>

#include "failures.h"
#include "meniscus/error.h"
#include "named_result.h"
#include "platform/module.h"

namespace meniscus::cli {

void runLab(const lab::Options& options, bool force) {
  std::vector<std::tuple<NamedResult, std::string, std::filesystem::file_time_type>> results;
  std::error_code absent;
  for (const std::string& file : {options.screenshot, options.state}) {
    if (!file.empty())
      results.emplace_back(NamedResult(file, force), file, std::filesystem::last_write_time(file, absent));
  }

  const auto [entry, problem] = findInModule("libmeniscus_lab.so", "meniscusRunLab");
  if (entry == nullptr) {
    throw Error(
        fmt::format("the lab needs Meniscus built with SDL2 and Dear ImGui ({}); `meniscus run SCENE` makes "
                    "pictures without it",
                    problem));
  }
  const auto run = reinterpret_cast<decltype(&meniscusRunLab)>(entry);
  Failures failures;
  failures.attempt([&] { run(options); });
  failures.attempt([&] {
    for (const auto& [result, file, before] : results) {
      if (std::filesystem::last_write_time(file, absent) != before) result.record();
    }
  });
  failures.throwFirst();
}

}  // namespace meniscus::cli
