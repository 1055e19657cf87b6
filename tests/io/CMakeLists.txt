find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)

meniscus_test(io SOURCES looks_file_test.cpp mesh_file_test.cpp mesh_formats_test.cpp output_files_test.cpp
  scene_file_test.cpp LINKS meniscus_io nlohmann_json::nlohmann_json OpenEXR::OpenEXR PNG::PNG)
