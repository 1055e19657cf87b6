// Liquid in a network of pipes and tanks: a model for display, not hydraulics.
//
// Lengths are in cells and volumes in cell volumes. Liquid is neither made nor lost, and the same
// calls give the same bits at any thread count. Wrong arguments throw InputError and change nothing.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "meniscus/api.h"

namespace meniscus {

namespace pipes {
struct Network;
}

struct Tank {
  double capacity = 96;  ///< cell volumes
  double inflow = 0;     ///< cell volumes a second, from outside, while there is room
  double outflow = 0;    ///< cell volumes a second, to outside, while there is liquid
};

struct Pipe {
  std::size_t from = 0;                       ///< index of a tank
  std::size_t to = 0;                         ///< may equal `from`
  std::array<double, 3> direction{0, -1, 0};  ///< from → to, of any length; zero is always level
};

struct PipeSettings {
  int cellsPerPipe = 48;
  double gravity = 96;        ///< cells/s²
  double drag = 4;            ///< 1/s; an upright pipe settles at gravity / drag
  double levelling = 15;      ///< cells²/s, from a deeper cell to a shallower one
  double junctionSpeed = 24;  ///< cells/s through the mouth of an upright pipe
  int threads = 0;            ///< the most that a large network uses; 0 takes every core
};

class MENISCUS_API PipeNetwork {
 public:
  /// Starts empty, with gravity along -Y.
  PipeNetwork(std::span<const Tank> tanks, std::span<const Pipe> pipes, const PipeSettings& settings = {});
  PipeNetwork(PipeNetwork&&) noexcept;
  PipeNetwork& operator=(PipeNetwork&&) noexcept;
  ~PipeNetwork();

  /// Fills everything to the fraction `level`, at rest, with seeded waves in the pipes.
  /// Clears the accounts.
  void charge(std::uint64_t seed, double level);
  /// Any length but zero will do.
  void aimGravity(const std::array<double, 3>& direction);
  void aimPipe(std::size_t pipe, const std::array<double, 3>& direction);
  /// Advances by up to an hour, in equal parts of at most 1/60 s.
  void step(double seconds);

  std::size_t tankCount() const;
  std::size_t pipeCount() const;
  int cellsPerPipe() const;
  /// A unit vector.
  std::array<double, 3> gravityDirection() const;

  /// From 0 to 1. Cell 0 is at the `from` end.
  double fill(std::size_t pipe, int cell) const;
  /// In cells/s, positive from → to.
  double velocity(std::size_t pipe) const;
  /// The cosine between the pipe and gravity: positive if `to` is the low end.
  double axialGravity(std::size_t pipe) const;
  /// In cell volumes, from 0 to the tank's capacity.
  double tankLevel(std::size_t tank) const;
  /// What the tank's inflow has added since the last charge.
  double supplied(std::size_t tank) const;
  /// What the tank's outflow has removed since the last charge.
  double drained(std::size_t tank) const;
  double totalVolume() const;

 private:
  std::unique_ptr<pipes::Network> network_;
};

}  // namespace meniscus
