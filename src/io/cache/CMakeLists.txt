meniscus_layer(cache USES io sim SOURCES cache.cpp cache_files.cpp cache_writer.cpp frame_pair.cpp playback.cpp
  state_file.cpp state_writer.cpp stored_materials.cpp stored_recipe.cpp)
