#include "sim/saved_state.h"

#include "liquid/saved_state.h"
#include "sim/world_state.h"

namespace meniscus {
namespace {

struct Range {
  double least;
  double most;
};

/// Kernels make addresses of some columns, and loop on others.
Range rangeOf(const std::string& column, const Bounds& domain) {
  for (int axis = 0; axis < 3; ++axis) {
    if (column == componentName("liquid.position", axis) ||
        column == componentName("whitewater.position", axis))
      return {domain.low[axis], domain.high[axis]};
    if (column == componentName("liquid.tile.corner", axis))
      return {domain.low[axis] - tileSide, domain.high[axis]};
    if (column == componentName("liquid.offset", axis)) return {0, tileSide};
  }

  if (column.starts_with("liquid.dye")) return {0, 1e6};
  if (column == "sea.advance") return {-0.25, 0.25};
  if (column == "sea.drift") return {-1e6, 1e6};
  if (column == "whitewater.size") return {0, 0.5};
  if (column == "whitewater.kind") return {foamKind, bubbleKind};
  if (column == "liquid.share_by_id" || column == "liquid.volume") return {0, 64};
  if (column.ends_with(".owed") || column.ends_with(".place")) return {0, 1};
  if (column.starts_with("solid.load.")) return {-farAway, farAway};  // In cells, a torque goes as cell⁻⁵.
  return {-1e15, 1e15};  // Far beyond any speed or pressure, but short of overflow when squared and summed.
}

}  // namespace

Bounds domainIn(const Record& record, const CompiledScene& compiled) {
  constexpr int furthest = 2'000'000;
  const auto [low, high] = compiled.firstDomain();
  if (!record.has("sea.shift") || compiled.sea() == nullptr) return {low, high};
  const std::vector<std::int32_t>& cells = record.get<std::int32_t>("sea.shift", 2);
  if (std::ranges::any_of(cells, [](int along) {
        return along % int(CompiledSea::stride) != 0 || along < -furthest || along > furthest;
      }))
    throw InputError("the saved \"sea.shift\" is not a place that the domain can have");
  const vec3 shift = compiled.sea()->followedPartOf({cells[0], 0, cells[1]});
  return {low + shift, high + shift};
}

void checkSavedValues(World& world, const Record& record) {
  const Bounds domain = domainIn(record, stateOf(world).compiled);
  for (const auto& [name, column] : record.columns()) {
    const Range range = rangeOf(name, domain);
    const auto isInRange = [&](auto value) {
      return double(value) >= range.least && double(value) <= range.most;
    };
    if (!std::visit([&](const auto& values) { return std::ranges::all_of(values, isInRange); }, column))
      throw InputError(
          fmt::format("\"{}\" has a value that is not from {:g} to {:g}", name, range.least, range.most));
  }
}

Record saveState(World& world, Saved saved) {
  WorldState& state = stateOf(world);
  const Simulation& simulation = state.simulation;
  Record record;
  record.putValue("time", simulation.time);
  record.putValue("cell", state.compiled.cell());
  const glm::dvec3 zero = state.compiled.zero();
  record.put("zero", std::vector{zero.x, zero.y, zero.z});
  state.diagnostics.save(record);
  state.instruments.save(record);

  state.compiled.bodies().save(record, saved);
  simulation.solver.save(record, saved);
  simulation.sources.save(record);
  saveLedger(simulation.ledger, record);
  if (simulation.sea) {
    const ivec3 shift(state.compiled.container().domain.low - state.compiled.firstDomain().low);
    record.put("sea.shift", std::vector{shift.x, shift.z});
    if (saved == Saved::checkpoint) simulation.sea->save(record);
  }
  if (simulation.whitewater) simulation.whitewater->save(record);
  simulation.wetting.save(record);
  if (saved == Saved::checkpoint) simulation.sleep.save(record);
  return record;
}

void restoreState(World& world, const Record& record) {
  WorldState& state = stateOf(world);
  Simulation& simulation = state.simulation;
  state.noteChange();
  state.instruments.restore(record);
  simulation.time = record.value<double>("time");
  state.diagnostics.restore(record);

  state.compiled.bodies().restore(record);  // First, so that the solver cuts its cells around them.
  if (simulation.sea) {
    simulation.moveDomain(domainIn(record, state.compiled));
    simulation.sea->restore(record);
  }
  simulation.solver.restore(record);
  simulation.sources.restore(record);
  simulation.wetting.restore(record);
  simulation.sleep.restore(record);
  simulation.ledger = restoredLedger(record, simulation.sources, simulation.solver.particles().total(),
                                     simulation.probes.storedVolume());
  if (simulation.whitewater && !state.compiled.scene().whitewater.isAdded)
    simulation.whitewater->restore(record);
}

}  // namespace meniscus
