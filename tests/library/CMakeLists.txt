add_test(NAME library.Installed COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/installed_test.py --verbose)
set_tests_properties(library.Installed PROPERTIES ENVIRONMENT MENISCUS_BUILD=${PROJECT_BINARY_DIR})

# Never built here: it tells clang-tidy how the examples are compiled.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cpp)
add_library(examples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(examples PRIVATE meniscus)
