#include "meniscus/pipes.h"

#include "bindings.h"

namespace meniscus::python {
namespace {

using Direction = std::array<double, 3>;

struct SharedNetwork {
  /// A second at a time, with Ctrl-C heeded in between.
  void step(double seconds) {
    constexpr double longestAllowed = 3600;
    while (seconds > 1 && seconds <= longestAllowed) {
      turns.take([&] { network.step(1); });
      seconds -= 1;
      heedSignals();
    }
    turns.take([&] { network.step(seconds); });
  }

  py::object fills() {
    const int cells = network.cellsPerPipe();
    std::vector<double> values(network.pipeCount() * cells);
    turns.take([&] {
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = network.fill(i / cells, int(i % cells));
    });
    return arrayOf(values).attr("reshape")(-1, cells);
  }

  PipeNetwork network;
  Turns turns;
};

template <auto valueOf, auto count>
py::object ofEach(SharedNetwork& self) {
  std::vector<double> values((self.network.*count)());
  self.turns.take([&] {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = (self.network.*valueOf)(i);
  });
  return arrayOf(values);
}

template <auto method, class... Arguments>
auto inTurn(SharedNetwork& self, Arguments... arguments) {
  return self.turns.take([&] { return (self.network.*method)(arguments...); });
}

SharedNetwork* makeNetwork(const std::vector<Tank>& tanks, const std::vector<Pipe>& pipes, int cellsPerPipe,
                           double gravity, double drag, double levelling, double junctionSpeed, int threads) {
  return new SharedNetwork{
      PipeNetwork(tanks, pipes, {cellsPerPipe, gravity, drag, levelling, junctionSpeed, threads})};
}

}  // namespace

void bindPipes(py::module_& module) {
  const Tank tank;
  py::class_<Tank>(module, "Tank", "Its capacity is in cell volumes, and its flows in those a second.")
      .def(py::init<double, double, double>(), py::kw_only(), "capacity"_a = tank.capacity,
           "inflow"_a = tank.inflow, "outflow"_a = tank.outflow);
  py::class_<Pipe>(module, "Pipe", "Between two tanks, by their indices.")
      .def(py::init<std::size_t, std::size_t, Direction>(), "start"_a, "end"_a,
           "direction"_a = Pipe().direction);

  const PipeSettings usual;
  constexpr auto pipes = &PipeNetwork::pipeCount;
  constexpr auto tanks = &PipeNetwork::tankCount;
  py::class_<SharedNetwork>(module, "PipeNetwork",
                            "Liquid in pipes and tanks, for display. Lengths are in cells.")
      .def(py::init(&makeNetwork), "tanks"_a, "pipes"_a, py::kw_only(),
           "cells_per_pipe"_a = usual.cellsPerPipe, "gravity"_a = usual.gravity, "drag"_a = usual.drag,
           "levelling"_a = usual.levelling, "junction_speed"_a = usual.junctionSpeed,
           "threads"_a = usual.threads)
      .def("charge", &inTurn<&PipeNetwork::charge, std::uint64_t, double>, py::kw_only(), "seed"_a, "level"_a,
           "Fills everything to the fraction `level`, at rest, with seeded waves.")
      .def("aim_gravity", &inTurn<&PipeNetwork::aimGravity, Direction>, "direction"_a)
      .def("aim_pipe", &inTurn<&PipeNetwork::aimPipe, std::size_t, Direction>, "pipe"_a, "direction"_a)
      .def("step", &SharedNetwork::step, "seconds"_a)
      .def("fills", &SharedNetwork::fills, "From 0 to 1, by pipe and then by cell from its start.")
      .def("velocities", &ofEach<&PipeNetwork::velocity, pipes>, "In cells a second, from start to end.")
      .def("tank_levels", &ofEach<&PipeNetwork::tankLevel, tanks>)
      .def("supplied", &ofEach<&PipeNetwork::supplied, tanks>,
           "By each tank's inflow, since the last charge.")
      .def("drained", &ofEach<&PipeNetwork::drained, tanks>, "By each tank's outflow, since the last charge.")
      .def("total_volume", &inTurn<&PipeNetwork::totalVolume>);
}

}  // namespace meniscus::python
