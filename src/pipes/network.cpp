#include "pipes/network.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "meniscus/error.h"
#include "pipes/checks.h"
#include "pipes/random.h"

namespace meniscus::pipes {
namespace {

constexpr double mostCells = 1e9;

std::array<double, 3> unitOrZero(const std::array<double, 3>& vector) {
  for (const double component : vector) checkRange("a direction's component", component, -1e100, 1e100);
  const double length = std::hypot(vector[0], vector[1], vector[2]);
  if (length == 0) return {};
  return {vector[0] / length, vector[1] / length, vector[2] / length};
}

// Tanks of one degree are kept together, so that the processor predicts the length of their loops.
void connectTanks(Network& network, std::span<const Tank> tanks, std::span<const Pipe> pipes) {
  std::vector<std::vector<std::uint32_t>> mouths(tanks.size());
  for (std::size_t pipe = 0; pipe < pipes.size(); ++pipe) {
    checkIndex("tank", std::max(pipes[pipe].from, pipes[pipe].to), tanks.size());
    mouths[pipes[pipe].from].push_back(network.fromMouth(pipe));
    mouths[pipes[pipe].to].push_back(network.toMouth(pipe));
  }
  std::vector<std::uint32_t> order(tanks.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return mouths[a].size() < mouths[b].size(); });

  network.slotOfTank.resize(tanks.size());
  for (const auto tank : order) {
    network.slotOfTank[tank] = network.tanks.size();
    network.tanks.push_back({.capacity = std::floor(tanks[tank].capacity * dropsPerCell),
                             .firstMouth = std::uint32_t(network.mouthsByTank.size()),
                             .mouthCount = std::uint32_t(mouths[tank].size())});
    network.mouthsByTank.insert(network.mouthsByTank.end(), mouths[tank].begin(), mouths[tank].end());
  }
  network.mouthsByTank.resize(2 * pipes.size() + mouthLookahead);
}

}  // namespace

Network::Network(std::span<const Tank> tankList, std::span<const Pipe> pipeList, const PipeSettings& chosen)
    : settings(chosen),
      arena(chosen.threads > 0 ? std::min(chosen.threads, tbb::info::default_concurrency())
                               : tbb::task_arena::automatic),
      pipeCount(pipeList.size()),
      paddedCount((pipeCount + pipesPerBlock - 1) / pipesPerBlock * pipesPerBlock) {
  checkSettings(settings);
  checkRange("the number of cells", double(pipeCount) * settings.cellsPerPipe, 0, mostCells);
  for (const Tank& tank : tankList) {
    checkTank(tank);
    if (tank.inflow > 0 || tank.outflow > 0) openTanks.push_back(accounts.size());
    accounts.push_back({.inflow = tank.inflow * dropsPerCell, .outflow = tank.outflow * dropsPerCell});
  }
  connectTanks(*this, tankList, pipeList);

  for (AlignedFloats& component : direction) component.resize(paddedCount);
  velocity.resize(paddedCount);
  descent.resize(2 * paddedCount);
  drops.resize(paddedCount * settings.cellsPerPipe);
  for (std::size_t pipe = 0; pipe < pipeCount; ++pipe) aimPipe(pipe, pipeList[pipe].direction);
}

void Network::aimGravity(const std::array<double, 3>& towards) {
  const auto unit = unitOrZero(towards);
  if (unit == std::array<double, 3>{}) throw InputError("gravity's direction must not be zero");
  gravity = unit;
}

void Network::aimPipe(std::size_t pipe, const std::array<double, 3>& towards) {
  checkIndex("pipe", pipe, pipeCount);
  const auto unit = unitOrZero(towards);
  for (int axis = 0; axis < 3; ++axis) direction[axis][pipe] = float(unit[axis]);
}

void Network::charge(std::uint64_t seed, double level) {
  checkRange("level", level, 0, 1);
  Random random(seed);
  const double amplitude = 0.6 * std::min(level, 1 - level);
  const int cells = settings.cellsPerPipe;
  for (std::size_t pipe = 0; pipe < pipeCount; ++pipe) {
    // A whole number of waves leaves the pipe's mean at `level`.
    const double waves = double(1 + random.below(std::min(3, cells - 1)));
    const double phase = random.unit();
    for (int cell = 0; cell < cells; ++cell) {
      const double wave = std::sin(2 * std::numbers::pi * (waves * cell / cells + phase));
      drops[cellIndex(pipe, cell)] = float(std::round((level + amplitude * wave) * dropsPerCell));
    }
    velocity[pipe] = 0;
  }
  for (TankState& tank : tanks) tank.level = std::round(level * tank.capacity);
  for (Account& account : accounts) account.supplied = account.drained = 0;
}

}  // namespace meniscus::pipes
