// The keys of what adds, removes and drives liquid. Their ranges are in scene/source_checks.cpp.
#pragma once

#include "io/scene/table_reader.h"

namespace meniscus {

void readFill(TableReader& table, Fill& fill);
void readEmitter(TableReader& table, Emitter& emitter);
void readDrain(TableReader& table, Drain& drain);
void readForce(TableReader& table, Force& force);

}  // namespace meniscus
