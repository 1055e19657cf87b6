#include "io/cache/frame_pair.h"

#include <fmt/core.h>
#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "io/chunks/saved_particles.h"
#include "kernel/random.h"

namespace meniscus {
namespace {

using glm::dvec3;

struct Hermite {
  dvec3 at(double t) const {
    return from + travel * (t * t * (3 - 2 * t)) + t * (1 - t) * ((1 - t) * leaving - t * arriving);
  }
  dvec3 slopeAt(double t) const {
    return 6 * t * (1 - t) * travel + (1 - t) * (1 - 3 * t) * leaving + t * (3 * t - 2) * arriving;
  }

  /// One that is far from a parabola has hit something, which it must not swing into.
  Hermite withoutOvershoot() const {
    const double fastest = std::max(length(leaving), length(arriving));
    if (fastest <= 3 * length(travel)) return *this;
    const double impact = glm::smoothstep(0.2, 0.5, length(leaving + arriving - 2.0 * travel) / fastest);
    const double share = glm::mix(1.0, 3 * length(travel) / fastest, impact);
    return {from, travel, share * leaving, share * arriving};
  }

  dvec3 from;
  dvec3 travel;
  dvec3 leaving;
  dvec3 arriving;
};

/// With their places, in order.
std::vector<std::pair<std::uint64_t, std::uint32_t>> sortedIds(const Record& record,
                                                               const std::string& prefix) {
  const auto& low = record.get<std::uint32_t>(prefix + ".id");
  const auto* high =
      record.has(prefix + ".id_high") ? &record.get<std::uint32_t>(prefix + ".id_high", low.size()) : nullptr;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> ids(low.size());
  for (std::uint32_t i = 0; i < ids.size(); ++i)
    ids[i] = {joinWords({low[i], high != nullptr ? (*high)[i] : 0}), i};
  std::ranges::sort(ids);
  return ids;
}

}  // namespace

Record solidsBetween(const Record& earlier, const Record& later, double time) {
  const auto start = earlier.value<double>("solid.time");
  const double span = later.value<double>("solid.time") - start;
  const double t = span > 0 ? (time - start) / span : 0;
  const std::size_t count = earlier.get<double>("solid.position.x").size();
  const auto both = [&]<class Vector>(const char* name, Vector) {
    return std::pair(earlier.vectors<Vector>(name, count), later.vectors<Vector>(name, count));
  };
  auto [positions, laterPositions] = both("solid.position", dvec3());
  auto [velocities, laterVelocities] = both("solid.velocity", dvec3());
  auto [spins, laterSpins] = both("solid.spin", dvec3());
  auto [turns, laterTurns] = both("solid.rotation", glm::dvec4());
  for (std::size_t i = 0; i < count; ++i) {
    const auto turnOf = [](glm::dvec4 parts) { return glm::dquat(parts.w, parts.x, parts.y, parts.z); };
    const glm::dquat turn = slerp(turnOf(turns[i]), turnOf(laterTurns[i]), t);
    positions[i] = Hermite{positions[i], laterPositions[i] - positions[i], span * velocities[i],
                           span * laterVelocities[i]}
                       .withoutOvershoot()
                       .at(t);
    turns[i] = {turn.x, turn.y, turn.z, turn.w};
    velocities[i] = mix(velocities[i], laterVelocities[i], t);
    spins[i] = mix(spins[i], laterSpins[i], t);
  }

  Record record;
  for (const auto& [name, column] : later.columns()) {  // With the moves that led there.
    if (name.starts_with("solid.")) record.put(name, column);
  }
  record.putValue("solid.time", time);
  record.putVectors("solid.position", positions, std::identity());
  record.putVectors("solid.rotation", turns, std::identity());
  record.putVectors("solid.velocity", velocities, std::identity());
  record.putVectors("solid.spin", spins, std::identity());
  return record;
}

FramePair::FramePair(const Record& earlier, const Record& later, Setting setting)
    : setting_(std::move(setting)),
      times_{earlier.value<double>("time"), later.value<double>("time")},
      rests_{earlier, later} {
  if (!(times_[0] < times_[1])) throw InputError("the times of two frames do not rise");
  addCloud("liquid", setting_.liquidColumns, {&earlier, &later});
  if (!setting_.whitewaterColumns.empty())
    addCloud("whitewater", setting_.whitewaterColumns, {&earlier, &later});
  for (Record& rest : rests_) {
    for (const char* name :
         {"liquid.tile.", "liquid.offset.", "liquid.position.", "liquid.volume", "liquid.share_by_id"})
      rest.erasePrefixed(name);
  }
}

void FramePair::addCloud(const std::string& prefix, const std::vector<std::string>& columns,
                         std::array<const Record*, 2> frames) {
  Cloud& cloud = clouds_.emplace_back(Cloud{prefix});
  const bool isLiquid = prefix == "liquid";
  for (int index = 0; index < 2; ++index) {
    const Record& frame = *frames[index];
    Side& side = cloud.sides[index];
    const std::size_t count = frame.get<std::uint32_t>(prefix + ".id").size();
    side.velocities = frame.vectors<vec3>(prefix + ".velocity", count);
    if (isLiquid) {
      side.positions = savedPositions(frame);
      side.volumes = savedVolumes(frame);
      cloud.lags[index] =
          std::clamp<double>(frame.value<float>("liquid.last_step"), 0, times_[1] - times_[0]) / 2;
    } else {
      std::ranges::copy(frame.vectors<vec3>(prefix + ".position", count), std::back_inserter(side.positions));
    }
    for (const std::string& column : columns) {
      const std::string name = fmt::format("{}.{}", prefix, column);
      if (!column.starts_with("position") && !column.starts_with("velocity") && frames[0]->has(name) &&
          frames[1]->has(name))
        side.attributes.put(name, frame.columns().at(name));
    }
    for (const std::string& column : columns) rests_[index].erase(fmt::format("{}.{}", prefix, column));
  }

  const auto earlier = sortedIds(*frames[0], prefix);
  const auto later = sortedIds(*frames[1], prefix);
  for (auto one = earlier.begin(), other = later.begin(); one != earlier.end() || other != later.end();) {
    const bool isEarlier = other == later.end() || (one != earlier.end() && one->first <= other->first);
    const bool isLater = one == earlier.end() || (other != later.end() && other->first <= one->first);
    cloud.pairs.push_back({isEarlier ? one++->second : absent, isLater ? other++->second : absent});
  }
  std::ranges::sort(cloud.pairs);  // Near the order of the cells, which is quick to sort again.
}

FramePair::Motion FramePair::motionOf(const Cloud& cloud, std::array<std::uint32_t, 2> pair,
                                      double time) const {
  const auto& [earlier, later] = cloud.sides;
  if (pair[1] == absent) {
    const dvec3 velocity = earlier.velocities[pair[0]];
    return {earlier.positions[pair[0]] + (time - times_[0]) * velocity, velocity};
  }
  if (pair[0] == absent)
    return {later.positions[pair[1]] + (time - times_[1]) * dvec3(later.velocities[pair[1]]),
            later.velocities[pair[1]]};

  const double span = times_[1] - times_[0];
  const dvec3 leaving = earlier.velocities[pair[0]];
  const dvec3 arriving = later.velocities[pair[1]];
  const dvec3 acceleration = (arriving - leaving) / (span - cloud.lags[1] + cloud.lags[0]);
  const Hermite path =
      Hermite{earlier.positions[pair[0]], later.positions[pair[1]] - earlier.positions[pair[0]],
              span * (leaving + cloud.lags[0] * acceleration),
              span * (arriving + cloud.lags[1] * acceleration)}
          .withoutOvershoot();
  const double t = (time - times_[0]) / span;
  return {path.at(t), path.slopeAt(t) / span};
}

void FramePair::put(const Cloud& cloud, double time, const DrainTest& isDrained, Record& record) const {
  const double t = (time - times_[0]) / (times_[1] - times_[0]);
  const Bounds& domain = setting_.domains[t < 0.5 ? 0 : 1];
  const auto& [earlier, later] = cloud.sides;
  const bool isLiquid = cloud.prefix == "liquid";
  const auto* births = later.attributes.has("liquid.birth")
                           ? &later.attributes.get<float>("liquid.birth", later.positions.size())
                           : nullptr;

  std::vector<std::array<std::uint32_t, 2>> present;
  std::vector<Motion> motions;
  std::vector<float> volumes;
  for (const std::array<std::uint32_t, 2> pair : cloud.pairs) {
    Motion motion = motionOf(cloud, pair, time);
    if (pair[0] == absent && births != nullptr && (*births)[pair[1]] > times_[0]) {
      if ((*births)[pair[1]] > time) continue;
      // It has most likely been falling since.
      const double back = times_[1] - time;
      motion.position += (0.5 * back - cloud.lags[1]) * back * setting_.gravity;
      motion.velocity += (cloud.lags[1] - back) * setting_.gravity;
    }
    const vec3 inDomain = clamp(vec3(motion.position), domain.low + 1e-3f, domain.high - 1e-3f);
    if (pair[0] == absent || pair[1] == absent) {
      // Whitewater keeps no times of birth, so each particle gets one at random.
      const bool isAway =
          !isLiquid && (toUnitInterval(scramble(pair[0] ^ pair[1])) < t) == (pair[1] == absent);
      const bool isCrowded = !isLiquid && pair[0] == absent &&
                             present.size() >= std::max(earlier.positions.size(), later.positions.size());
      if (isAway || isCrowded || distance(inDomain, vec3(motion.position)) > 2e-3f ||
          (pair[1] == absent && isDrained(earlier.positions[pair[0]], inDomain)))
        continue;
    }
    present.push_back(pair);
    motions.push_back({inDomain, motion.velocity});
    if (isLiquid)
      volumes.push_back(std::min(pair[0] != absent ? earlier.volumes[pair[0]] : farAway,
                                 pair[1] != absent ? later.volumes[pair[1]] : farAway));
  }

  record.putVectors(cloud.prefix + ".position", motions,
                    [](const Motion& motion) { return vec3(motion.position); });
  record.putVectors(cloud.prefix + ".velocity", motions,
                    [](const Motion& motion) { return vec3(motion.velocity); });
  if (isLiquid) record.put("liquid.volume", std::move(volumes));
  for (const auto& entry : earlier.attributes.columns()) {
    const auto blend = [&]<class T>(const std::vector<T>& /*type*/) {
      const std::vector<T>& before = earlier.attributes.get<T>(entry.first, earlier.positions.size());
      const std::vector<T>& after = later.attributes.get<T>(entry.first, later.positions.size());
      std::vector<T> values(present.size());
      std::ranges::transform(present, values.begin(), [&](std::array<std::uint32_t, 2> pair) {
        if (pair[0] == absent || pair[1] == absent)
          return pair[0] == absent ? after[pair[1]] : before[pair[0]];
        if constexpr (std::is_floating_point_v<T>) return std::lerp(before[pair[0]], after[pair[1]], T(t));
        return t < 0.5 ? before[pair[0]] : after[pair[1]];
      });
      record.put(entry.first, std::move(values));
    };
    std::visit(blend, entry.second);
  }
}

Record FramePair::at(double time, const DrainTest& isDrained) const {
  Record record = rests_[time < (times_[0] + times_[1]) / 2 ? 0 : 1];
  record.putValue("time", time);
  record.putAll(solidsBetween(rests_[0], rests_[1], time));
  for (const Cloud& cloud : clouds_) put(cloud, time, isDrained, record);

  return record;
}

}  // namespace meniscus
