// scripts/install-packages on a system whose apt lacks one package.
#include <gmock/gmock.h>

#include "support/child_process.h"
#include "support/scratch_folder.h"

namespace meniscus::test {
namespace {

using testing::HasSubstr;

class InstallPackages : public testing::Test {
 protected:
  /// As apt does, it installs nothing of a list that has the package.
  Outcome installWithout(const std::string& package) const {
    const std::map<std::string, std::string> programs{
        {"dpkg-query", "exit 1"},
        {"sudo", R"(exec "$@")"},
        {"apt-get", R"(case " $* " in *" )" + package + R"( "*) exit 100;; esac; echo "$*" >>installed)"}};
    for (const auto& [name, text] : programs) {
      std::filesystem::permissions(scratch_.write("bin/" + name, "#!/bin/sh\n" + text + "\n"),
                                   std::filesystem::perms::owner_all);
    }
    return runProgram({"env", "PATH=" + scratch_.path().string() + "/bin:/usr/bin:/bin",
                       MENISCUS_SOURCE_DIR "/scripts/install-packages", "build"});
  }

 private:
  ScratchFolder scratch_;
};

TEST_F(InstallPackages, GoesOnWithoutAnOptionalOne) {
  const Outcome outcome = installWithout("libimgui-dev");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("without the packages for the lab"));
  EXPECT_THAT(readFile("installed"), testing::AllOf(HasSubstr("glslc"), HasSubstr("libopenvdb-dev")));
}

TEST_F(InstallPackages, NamesTheLeastReleasesWhereANeededOneIsMissing) {
  const Outcome outcome = installWithout("glslc");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("Ubuntu 24.04"));
}

}  // namespace
}  // namespace meniscus::test
