meniscus_layer(export USES cache view
  SOURCES exporter.cpp geometry_files.cpp host_liquid.cpp index_files.cpp sea_mesh.cpp solid_meshes.cpp
          surface_mesh.cpp usd_clip.cpp usd_stage.cpp wet_points.cpp volume_file.cpp)
target_link_libraries(meniscus_export PRIVATE meniscus_json)

# A module that is opened when first needed, since loading OpenVDB takes longer than many a command.
find_path(OPENVDB_INCLUDE_DIR openvdb/openvdb.h)
find_library(OPENVDB_LIBRARY openvdb)
if(OPENVDB_INCLUDE_DIR AND OPENVDB_LIBRARY AND NOT MENISCUS_LEAN)
  add_library(meniscus_vdb MODULE vdb_module.cpp)
  target_include_directories(meniscus_vdb SYSTEM PRIVATE ${OPENVDB_INCLUDE_DIR})
  # The hot code is in OpenVDB's own library, and its templates are slow to optimise.
  target_compile_options(meniscus_vdb PRIVATE -O0 -fvisibility-inlines-hidden)
  target_link_libraries(meniscus_vdb PRIVATE ${OPENVDB_LIBRARY} TBB::tbb)
  set_target_properties(meniscus_vdb PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS meniscus_vdb DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
