// The public face of the solver: checked indices, and cell volumes in place of drops.
#include <numeric>

#include "meniscus/pipes.h"
#include "pipes/checks.h"
#include "pipes/step.h"

namespace meniscus {

using pipes::checkIndex;
using pipes::dropsPerCell;

PipeNetwork::PipeNetwork(std::span<const Tank> tanks, std::span<const Pipe> pipes,
                         const PipeSettings& settings)
    : network_(std::make_unique<pipes::Network>(tanks, pipes, settings)) {}
PipeNetwork::PipeNetwork(PipeNetwork&&) noexcept = default;
PipeNetwork& PipeNetwork::operator=(PipeNetwork&&) noexcept = default;
PipeNetwork::~PipeNetwork() = default;

void PipeNetwork::charge(std::uint64_t seed, double level) { network_->charge(seed, level); }
void PipeNetwork::aimGravity(const std::array<double, 3>& direction) { network_->aimGravity(direction); }
void PipeNetwork::aimPipe(std::size_t pipe, const std::array<double, 3>& direction) {
  network_->aimPipe(pipe, direction);
}
void PipeNetwork::step(double seconds) { pipes::step(*network_, seconds, pipes::fastestLane(*network_)); }

std::size_t PipeNetwork::tankCount() const { return network_->tanks.size(); }
std::size_t PipeNetwork::pipeCount() const { return network_->pipeCount; }
int PipeNetwork::cellsPerPipe() const { return network_->settings.cellsPerPipe; }
std::array<double, 3> PipeNetwork::gravityDirection() const { return network_->gravity; }

double PipeNetwork::fill(std::size_t pipe, int cell) const {
  checkIndex("pipe", pipe, pipeCount());
  checkIndex("cell", cell, cellsPerPipe());
  return network_->drops[network_->cellIndex(pipe, cell)] / dropsPerCell;
}

double PipeNetwork::velocity(std::size_t pipe) const {
  checkIndex("pipe", pipe, pipeCount());
  return network_->velocity[pipe];
}

double PipeNetwork::axialGravity(std::size_t pipe) const {
  checkIndex("pipe", pipe, pipeCount());
  return network_->slope(pipe);
}

double PipeNetwork::tankLevel(std::size_t tank) const {
  checkIndex("tank", tank, tankCount());
  return network_->tank(tank).level / dropsPerCell;
}

double PipeNetwork::supplied(std::size_t tank) const {
  checkIndex("tank", tank, tankCount());
  return network_->accounts[tank].supplied / dropsPerCell;
}

double PipeNetwork::drained(std::size_t tank) const {
  checkIndex("tank", tank, tankCount());
  return network_->accounts[tank].drained / dropsPerCell;
}

double PipeNetwork::totalVolume() const {
  double drops = std::accumulate(network_->drops.begin(), network_->drops.end(), 0.0);
  for (const pipes::TankState& tank : network_->tanks) drops += tank.level;
  return drops / dropsPerCell;
}

}  // namespace meniscus
