meniscus_test(film SOURCES exr_test.cpp flicker_test.cpp passes_test.cpp view_test.cpp
  LINKS meniscus_io meniscus_view)
