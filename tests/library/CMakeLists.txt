add_test(NAME library.Installed COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/installed_test.py --verbose)
set_tests_properties(library.Installed PROPERTIES ENVIRONMENT MENISCUS_BUILD=${PROJECT_BINARY_DIR})

# Never built here: it tells clang-tidy how the examples are compiled.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cpp)
add_library(examples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(examples PRIVATE meniscus)

find_package(Vulkan REQUIRED)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/vulkan examples)
add_test(NAME library.RasterExample COMMAND raster 0.05 6)
set_tests_properties(library.RasterExample PROPERTIES
  ENVIRONMENT VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
  PASS_REGULAR_EXPRESSION "[1-9][0-9][0-9][0-9] triangles, never on the host\n0 complaints"
  SKIP_REGULAR_EXPRESSION "no Vulkan device;not validated")
