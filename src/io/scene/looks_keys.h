// The keys for materials and lights.
#pragma once

#include "io/scene/table_reader.h"

namespace meniscus {

void readMaterial(TableReader& table, Solid& solid);
void readFloor(TableReader& table, Floor& floor);
void readLight(TableReader& table, Light& light);

}  // namespace meniscus
