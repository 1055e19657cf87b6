// Particles that move to another rank.
//
// Sums over a cell's particles follow their order, so a rank must give them the one that a single process's
// stable sort would: by their tiles and places in the last step, and then the new ones by id.
#ifndef MENISCUS_LIQUID_PARTICLES_MIGRATION_KERNELS_H
#define MENISCUS_LIQUID_PARTICLES_MIGRATION_KERNELS_H

#include "grid/partition.h"
#include "liquid/particles/binning_kernels.h"

BEGIN_KERNELS

const uint particlesPerSearch = 64u;

struct FindLeaversArgs {
  Particles particles;
  Partition owners;
  Uints ownersOfSlots;  ///< Read where particles have cells. Slot 0's is the rank itself.
  Uints leavers;        ///< A count, and then each one's new rank and its place.
  uint count;
  uint mostLeavers;  ///< Any more are only counted.
};

inline uint ownerOfParticle(IN(FindLeaversArgs) args, uint particle) {
  if (args.particles.hasCells == 0u)
    return ownerOfTile(args.owners, tileOf(ivec3(floor(positionOf(args.particles, particle)))));
  uint cell = args.particles.cell.at[particle];
  return args.ownersOfSlots.at[cell == removedCell ? 0u : cell / tileCells];
}

inline void findLeavers(IN(FindLeaversArgs) args, uint item) {
  uint end = min((item + 1u) * particlesPerSearch, args.count);
  for (uint particle = item * particlesPerSearch; particle < end; ++particle) {
    uint owner = ownerOfParticle(args, particle);
    if (owner == args.owners.rank) continue;
    uint place = atomicAdd(args.leavers.at[0], 1u);
    if (place >= args.mostLeavers) continue;
    args.leavers.at[2u * place + 1u] = owner;
    args.leavers.at[2u * place + 2u] = particle;
  }
}
KERNEL(findLeavers, FindLeaversArgs, 60)

/// The rank's particles as the last sort left them.
struct LastOrder {
  Uints starts;   ///< Of each tile's, and then their end.
  Uints numbers;  ///< Of those tiles, among the ones of all ranks.
  uint tileCount;
  uint unused;
};

/// The second words are compared as differences, since ids wrap.
inline uvec2 sortKeyOf(IN(LastOrder) last, IN(Particles) particles, uint particle) {
  if (particle >= last.starts.at[last.tileCount]) return uvec2(~0u, particles.id.at[particle]);
  uint low = 0u;
  for (uint high = last.tileCount; high > low + 1u;) {
    uint middle = (low + high) / 2u;
    if (last.starts.at[middle] <= particle) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return uvec2(last.numbers.at[low], particle);
}

/// A migrant's record opens with its tile's corner and its sort key.
const uint migrantHeadWords = 5u;

struct SendMigrantsArgs {
  Particles particles;
  LastOrder last;
  Uints places;
  Uints records;
  uint recordWords;
};

inline void sendMigrants(IN(SendMigrantsArgs) args, uint item) {
  uint particle = args.places.at[item];
  uint first = item * args.recordWords;
  ivec3 corner = tileCornerOf(args.particles, particle);
  for (int axis = 0; axis < 3; ++axis) args.records.at[first + uint(axis)] = uint(corner[axis]);
  uvec2 key = sortKeyOf(args.last, args.particles, particle);
  args.records.at[first + 3u] = key.x;
  args.records.at[first + 4u] = key.y;
  args.particles.cell.at[particle] = removedCell;
}
KERNEL(sendMigrants, SendMigrantsArgs, 20)

struct Arrivals {
  Uints records;
  uint recordWords;
  uint firstPlace;
};

struct SettleMigrantsArgs {
  Grid grid;
  Particles particles;
  Arrivals arrivals;
};

inline void settleMigrants(IN(SettleMigrantsArgs) args, uint item) {
  uint particle = args.arrivals.firstPlace + item;
  ivec3 cell = ivec3(offsetOf(args.particles, particle));
  for (int axis = 0; axis < 3; ++axis)
    cell[axis] += int(args.arrivals.records.at[item * args.arrivals.recordWords + uint(axis)]);
  args.particles.cell.at[particle] = cellIndex(args.grid, cell);
}
KERNEL(settleMigrants, SettleMigrantsArgs, 10)

struct OrderArrivalsArgs {
  Particles particles;  ///< The moved ones.
  LastOrder last;
  Arrivals arrivals;
  Uints starts;
  Uints order;
};

inline uvec2 sortKeyAmongArrivals(IN(OrderArrivalsArgs) args, uint particle) {
  if (particle < args.arrivals.firstPlace) return sortKeyOf(args.last, args.particles, particle);
  uint first = (particle - args.arrivals.firstPlace) * args.arrivals.recordWords;
  return uvec2(args.arrivals.records.at[first + 3u], args.arrivals.records.at[first + 4u]);
}

/// The sort has left them last in their cells, and this inserts each in turn. An item is a layer of a tile.
inline void orderArrivals(IN(OrderArrivalsArgs) args, uint layer) {
  for (uint bin = tileCells + 64u * layer; bin < tileCells + 64u * (layer + 1u); ++bin) {
    uint begin = args.starts.at[bin];
    uint end = args.starts.at[bin + 1u];
    uint next = end;
    while (next > begin && args.order.at[next - 1u] >= args.arrivals.firstPlace) --next;
    for (; next < end; ++next) {
      uint arrival = args.order.at[next];
      uvec2 key = sortKeyAmongArrivals(args, arrival);
      uint place = next;
      for (; place > begin; --place) {
        uvec2 before = sortKeyAmongArrivals(args, args.order.at[place - 1u]);
        if (before.x != key.x ? before.x < key.x : int(before.y - key.y) < 0) break;
        args.order.at[place] = args.order.at[place - 1u];
      }
      args.order.at[place] = arrival;
    }
  }
}
KERNEL(orderArrivals, OrderArrivalsArgs, 100)

END_KERNELS

#endif
