meniscus_test(sea SOURCES files_test.cpp horizon_test.cpp open_water_test.cpp tank_test.cpp waves_test.cpp
  LINKS meniscus_export meniscus_io meniscus_view)
