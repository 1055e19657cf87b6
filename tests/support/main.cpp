// With --skip-status, a run in which nothing failed and something was skipped ends with 77. Searching the
// output for a skip, as CTest otherwise does, would let one skipped test hide another's failure.
#include <gmock/gmock.h>

#include <string_view>

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  const bool tellsOfSkips = argc > 1 && std::string_view(argv[1]) == "--skip-status";
  return status == 0 && tellsOfSkips && testing::UnitTest::GetInstance()->skipped_test_count() > 0 ? 77
                                                                                                   : status;
}
