pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

meniscus_layer(cache USES io sim SOURCES cache.cpp cache_files.cpp cache_writer.cpp chunk_file.cpp
  state_file.cpp stored_recipe.cpp)
target_link_libraries(meniscus_cache PRIVATE PkgConfig::zstd nlohmann_json::nlohmann_json)
