find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(test_main OBJECT support/main.cpp support/validate_vulkan.cpp)
target_link_libraries(test_main PUBLIC GTest::gmock)

# meniscus_test(NAME SOURCES files... LINKS targets...) makes the test program NAME_tests.
# With ONE_RUN_A_DRIVER, its tests on each Vulkan path share a process.
function(meniscus_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg ONE_RUN_A_DRIVER "" "SOURCES;LINKS")
  add_executable(${name}_tests ${arg_SOURCES})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_tests PRIVATE MENISCUS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Test bodies take much longer to optimise than to run.
  target_compile_options(${name}_tests PRIVATE -O1)
  target_link_libraries(${name}_tests PRIVATE ${arg_LINKS} test_main)
  set(filter "*")
  if(arg_ONE_RUN_A_DRIVER)
    set(filter "-*/vulkan:*/pipeline")
    foreach(path vulkan pipeline)
      add_test(NAME ${name}.all/${path} COMMAND ${name}_tests --gtest_filter=*/${path} --skip-status)
      # First, so that they fill the driver's cache for the other suites.
      set_tests_properties(${name}.all/${path} PROPERTIES COST 1000 SKIP_RETURN_CODE 77)
    endforeach()
  endif()
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
                       TEST_FILTER ${filter} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
if(MENISCUS_LEAN)
  list(FILTER suites EXCLUDE REGEX "/(lab|library|map|python)/CMakeLists.txt$")
endif()
if(MENISCUS_CORE_ONLY)
  list(FILTER suites INCLUDE REGEX "/tests/(device|grid|linear|liquid|live|scene|surface)/CMakeLists.txt$")
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
