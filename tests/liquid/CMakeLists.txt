meniscus_test(liquid SOURCES step_test.cpp transfer_test.cpp LINKS meniscus_liquid)
if(MENISCUS_CORE_ONLY)
  return()
endif()
meniscus_test(liquid_scenes SOURCES air_test.cpp body_test.cpp floating_test.cpp frame_rate_test.cpp friction_test.cpp
  real_mesh_test.cpp tension_test.cpp thin_wall_test.cpp
  vessel_test.cpp viscosity_test.cpp
  LINKS meniscus_io meniscus_view)
