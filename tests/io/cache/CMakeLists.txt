meniscus_test(cache SOURCES format_test.cpp memory_test.cpp saved_state_test.cpp state_file_test.cpp LINKS meniscus_cache meniscus_view)
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)  # It replaces operator new, as the sanitizers do.
  target_sources(cache_tests PRIVATE shortage_test.cpp)
endif()
