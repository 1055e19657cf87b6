// Two tanks and a pipe, as in an hourglass: lets the liquid run down, and turns it over.
#include <meniscus/pipes.h>

#include <cstdio>
#include <vector>

int main() {
  const std::vector<meniscus::Tank> tanks{{.capacity = 200}, {.capacity = 200}};
  const std::vector<meniscus::Pipe> pipes{{.from = 0, .to = 1, .direction = {0, -1, 0}}};
  meniscus::PipeNetwork network(tanks, pipes);
  network.charge(1, 0.25);

  std::puts("first tank  second tank  total");
  for (const double gravity : {-1, 1}) {
    network.aimGravity({0, gravity, 0});
    network.step(60);
    std::printf("%10.1f %12.1f %6.1f\n", network.tankLevel(0), network.tankLevel(1), network.totalVolume());
  }
}
