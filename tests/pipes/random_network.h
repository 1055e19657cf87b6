// Seeded networks for the tests and the benchmark.
#pragma once

#include <vector>

#include "meniscus/pipes.h"
#include "pipes/random.h"

namespace meniscus::test {

inline std::array<double, 3> randomDirection(pipes::Random& random) {
  std::array<double, 3> direction{};
  for (double& component : direction) component = random.centred();
  return direction;
}

/// Self loops and parallel pipes come by chance.
inline std::vector<Pipe> randomPipes(pipes::Random& random, std::size_t tankCount, std::size_t pipeCount) {
  std::vector<Pipe> result(pipeCount);
  for (Pipe& pipe : result) {
    pipe.from = random.below(tankCount);
    pipe.to = random.below(tankCount);
    pipe.direction = randomDirection(random);
  }
  return result;
}

}  // namespace meniscus::test
