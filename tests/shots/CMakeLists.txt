meniscus_test(shots SOURCES color_test.cpp deforming_test.cpp directed_test.cpp playback_test.cpp
  LINKS meniscus_export meniscus_io meniscus_view)
