#pragma once

#include "pipes/network.h"

namespace meniscus::pipes {

/// Ways to run a step. All give the same bits.
enum class Lane { plain, simd, threaded };

Lane fastestLane(const Network& network);
void step(Network& network, double seconds, Lane lane);

}  // namespace meniscus::pipes
