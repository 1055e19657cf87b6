find_package(assimp REQUIRED)
find_package(glm REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

# Every scenes/NAME.toml becomes the built-in scene NAME, which may use those in scenes/meshes.
file(GLOB scene_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scene_files})
foreach(scene_file IN LISTS scene_files)
  cmake_path(GET scene_file STEM LAST_ONLY name)
  file(READ ${scene_file} text)
  string(APPEND built_in_scenes "{\"${name}\", R\"scene(${text})scene\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_scenes.inc CONTENT "@built_in_scenes@" @ONLY)
file(GLOB mesh_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/meshes/*.obj)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${mesh_files})
foreach(mesh_file IN LISTS mesh_files)
  cmake_path(GET mesh_file FILENAME name)
  file(READ ${mesh_file} text)
  string(APPEND built_in_meshes "{\"meshes/${name}\", R\"mesh(${text})mesh\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_meshes.inc CONTENT "@built_in_meshes@" @ONLY)

# Also for the command line, which sees nothing else of this layer.
add_library(meniscus_json INTERFACE)
target_include_directories(meniscus_json INTERFACE json)
target_link_libraries(meniscus_json INTERFACE nlohmann_json::nlohmann_json)

meniscus_layer(io USES grid platform scene SOURCES
  chunks/chunk_file.cpp chunks/parts.cpp chunks/saved_particles.cpp
  image/exr_file.cpp image/png_file.cpp image/texture_file.cpp image/video_file.cpp
  mesh/camera_file.cpp mesh/gltf_accessors.cpp mesh/gltf_file.cpp mesh/gltf_materials.cpp
  mesh/mesh_checks.cpp mesh/mesh_clips.cpp mesh/mesh_file.cpp
  mesh/mesh_import.cpp mesh/mesh_sequence.cpp mesh/mesh_text.cpp mesh/pose_list.cpp
  report/report_file.cpp report/table_file.cpp
  scene/camera_keys.cpp scene/looks_keys.cpp scene/motion_file.cpp
  scene/scene_document.cpp scene/scene_file.cpp scene/scene_keys.cpp
  scene/scene_settings.cpp scene/scene_writer.cpp scene/shape_keys.cpp scene/source_keys.cpp
  scene/table_reader.cpp)
target_include_directories(meniscus_io PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(meniscus_io PRIVATE assimp::assimp glm::glm meniscus_json OpenEXR::OpenEXR PkgConfig::stb
                                          PkgConfig::zstd PNG::PNG tomlplusplus::tomlplusplus)

# Targets of their own, since these alone need the solver.
add_subdirectory(cache)
add_subdirectory(export)
