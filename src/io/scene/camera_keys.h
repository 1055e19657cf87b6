#pragma once

#include "io/scene/table_reader.h"

namespace meniscus {

void readCamera(TableReader& table, Camera& camera);
void readRender(TableReader& table, Render& render);

}  // namespace meniscus
