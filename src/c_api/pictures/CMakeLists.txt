meniscus_layer(c_pictures USES c_api HIDES view SOURCES pictures.cpp)
