// Outside test data lives in ../shared, beside the checkout, and may be absent.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>

namespace meniscus::test {

inline std::filesystem::path sharedFile(const std::filesystem::path& relative) {
  return std::filesystem::path(MENISCUS_SOURCE_DIR).parent_path() / "shared" / relative;
}

}  // namespace meniscus::test

#define SKIP_WITHOUT_SHARED_FILES() \
  if (!std::filesystem::exists(meniscus::test::sharedFile("data"))) GTEST_SKIP() << "../shared is absent"
