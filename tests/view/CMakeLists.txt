meniscus_test(view SOURCES exr_test.cpp flicker_test.cpp look_test.cpp overlay_test.cpp view_test.cpp LINKS meniscus_c_pictures meniscus_io meniscus_view)
