// Foam, spray and bubbles, which follow the liquid and never act on it. docs/whitewater.md gives the method
// and its limits.
#pragma once

#include "liquid/solver.h"
#include "meniscus/world.h"
#include "whitewater/behaviour.h"
#include "whitewater/diffuse_particles.h"

namespace meniscus {

struct BirthTotals;
struct Flow;
class Forces;
class Regions;

/// Its particles' memory is reserved up front, and a step reads nothing back from the device. A rank has
/// those in its own columns, in no order.
class DiffusePool {
 public:
  DiffusePool(Device& device, const Scene& scene, const Solver& solver, const Regions& drains,
              const Forces& forces);

  /// After its liquid or its gravity has changed.
  void follow(const Scene& scene) { behaviour_ = Behaviour(scene); }

  static std::uint64_t bytesFor(uint capacity);

  /// Right after the solver has moved its particles.
  void advance(double time);
  /// For liquid that has been restored and not stepped, after `beginStep`.
  void advanceOverBake(double time);

  void clear();
  WhitewaterCounts counts();
  DiffuseParticles diffuse() const { return view(AttributeTable::Set::current); }
  const AttributeTable& attributes() const { return attributes_; }
  Count count() const { return {living_, 1, capacity_}; }

  void save(Record& record) const;
  void restore(const Record& record);

 private:
  DiffuseParticles view(AttributeTable::Set set) const;
  DiffuseParticles moved() const { return view(AttributeTable::Set::advected); }
  void advect(const Flow& flow, double time);
  void spawn(const Flow& flow, const Particles& parents);
  void compact();
  // For a rank, in split_pool.cpp.
  void migrate();
  void admitAmongRanks();

  Device* device_;
  const Solver* solver_;
  const Forces* forces_;
  const Regions* drains_;
  Behaviour behaviour_;
  uint capacity_;
  uint steps_ = 0;
  AttributeTable attributes_;
  Buffer<uint> order_;
  Buffer<uint> places_;
  TileArray firstBirths_;
  Buffer<uint> living_;
  Buffer<uint> admitted_;
  Buffer<uint> present_;
  Buffer<uint> tallies_;
  Buffer<BirthTotals> totals_;
  Buffer<uint> ownBirths_;
  Migration migration_;
};

}  // namespace meniscus
