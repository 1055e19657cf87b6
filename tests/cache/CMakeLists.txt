meniscus_test(cache SOURCES format_test.cpp memory_test.cpp saved_state_test.cpp shortage_test.cpp
  state_file_test.cpp LINKS meniscus_cache)
