find_package(CLI11 REQUIRED)
find_package(ZLIB REQUIRED)

add_executable(meniscus_cli main.cpp bench_measure.cpp bench_print.cpp console.cpp describe_commands.cpp
                            file_record.cpp film.cpp frame_range.cpp interrupt.cpp job.cpp
                            pictures.cpp previews.cpp progress.cpp
                            replay_commands.cpp result_folder.cpp run_folder.cpp
                            lab_command.cpp run_command.cpp sweep_command.cpp team.cpp)
target_compile_definitions(meniscus_cli PRIVATE MENISCUS_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and CLI11 is slow to optimise.
target_compile_options(meniscus_cli PRIVATE -O1)
target_link_libraries(meniscus_cli PRIVATE meniscus CLI11::CLI11 fmt::fmt meniscus_json meniscus_platform ZLIB::ZLIB)
set_target_properties(meniscus_cli PROPERTIES OUTPUT_NAME meniscus RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                              BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS meniscus_cli)

if(MENISCUS_LEAN)
  target_compile_definitions(meniscus_cli PRIVATE MENISCUS_LEAN)
  return()
endif()
target_sources(meniscus_cli PRIVATE map_command.cpp map_run.cpp)

# Optional modules are opened by name when first needed, from the library's folder.
add_subdirectory(../lab ../lab)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(MPI_FOUND)
  add_library(meniscus_mpi MODULE mpi_job.cpp mpi_team.cpp)
  target_include_directories(meniscus_mpi PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(meniscus_mpi PRIVATE MPI::MPI_CXX)
  set_target_properties(meniscus_mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS meniscus_mpi DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
foreach(module meniscus_mpi meniscus_vdb)
  if(TARGET ${module})
    add_dependencies(meniscus_cli ${module})
  endif()
endforeach()
