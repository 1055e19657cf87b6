#pragma once

#include <filesystem>

#include "support/child_process.h"

namespace meniscus::test {

/// While this lives, the folder itself takes no new file from the programs that it runs.
class ReadOnly {
 public:
  explicit ReadOnly(std::filesystem::path folder) : folder_(std::move(folder)) {
    permissions(folder_, std::filesystem::perms::owner_write, std::filesystem::perm_options::remove);
  }
  ReadOnly(const ReadOnly&) = delete;
  ReadOnly& operator=(const ReadOnly&) = delete;
  ~ReadOnly() {
    std::error_code ignored;
    permissions(folder_, std::filesystem::perms::owner_write, std::filesystem::perm_options::add, ignored);
  }

  /// Root runs it without its right to ignore permissions.
  Outcome run(std::vector<std::string> arguments) const {
    if (geteuid() == 0)
      arguments.insert(arguments.begin(),
                       {"setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"});
    return runProgram(std::move(arguments));
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace meniscus::test
