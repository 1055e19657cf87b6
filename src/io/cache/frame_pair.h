// The states between two frames of a cache. Lengths are in cells.
//
// A particle that both have, by its id, follows the cubic through their positions and velocities, which is
// exact for a parabola. One that only the earlier has goes straight on until it drains or leaves; one that
// only the later has comes from its birth. So merged and split particles are whole throughout, and nothing
// pops.
#pragma once

#include <functional>
#include <glm/glm.hpp>

#include "core/record.h"
#include "geometry/bounds.h"

namespace meniscus {

/// Of the "solid." columns alone.
Record solidsBetween(const Record& earlier, const Record& later, double time);

class FramePair {
 public:
  struct Setting {
    std::vector<std::string> liquidColumns;  ///< See AttributeTable::cachedColumns.
    std::vector<std::string> whitewaterColumns;
    glm::dvec3 gravity{0};
    std::array<Bounds, 2> domains{};
  };
  using DrainTest = std::function<bool(vec3 from, vec3 to)>;

  /// Throws InputError.
  FramePair(const Record& earlier, const Record& later, Setting setting);

  Record at(double time, const DrainTest& isDrained) const;

 private:
  static constexpr std::uint32_t absent = ~0u;

  struct Side {
    std::vector<glm::dvec3> positions;
    std::vector<vec3> velocities;
    std::vector<float> volumes;
    Record attributes;
  };
  struct Cloud {
    std::string prefix;
    std::array<Side, 2> sides;
    std::vector<std::array<std::uint32_t, 2>> pairs;  ///< Each particle's place on either side.
    std::array<double, 2> lags{};  ///< By which the velocities are older than the positions.
  };
  struct Motion {
    glm::dvec3 position;
    glm::dvec3 velocity;
  };

  void addCloud(const std::string& prefix, const std::vector<std::string>& columns,
                std::array<const Record*, 2> frames);
  Motion motionOf(const Cloud& cloud, std::array<std::uint32_t, 2> pair, double time) const;
  void put(const Cloud& cloud, double time, const DrainTest& isDrained, Record& record) const;

  Setting setting_;
  std::array<double, 2> times_;
  std::array<Record, 2> rests_;  ///< All but the particles.
  std::vector<Cloud> clouds_;
};

}  // namespace meniscus
