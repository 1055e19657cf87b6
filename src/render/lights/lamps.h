// Lights that shadow rays and photons can aim at or start from. They block nothing. Lengths are in cells.
#ifndef MENISCUS_RENDER_LIGHTS_LAMPS_H
#define MENISCUS_RENDER_LIGHTS_LAMPS_H

#include "geometry/shape_data.h"

BEGIN_KERNELS

const uint sunLamp = 0u;
const uint areaLamp = 1u;
const uint spotLamp = 2u;  ///< A ball. With a cone all round, it is a point light.
const uint laserLamp = 3u;

struct Lamp {
  uint kind;
  vec3 position;
  mat3 axes;      ///< It shines along the last.
  vec3 color;     ///< The sun's irradiance, an area's radiance, a spot's intensity, a laser's power.
  vec2 halfSize;  ///< Of the square that stands in for a round lamp; the sun's is an angle.
  vec2 cone;      ///< The cosines at which a spot begins, and is full.
};
BUFFER(LampList, Lamp)

/// Without the lasers.
struct Lamps {
  LampList list;
  uint count;
  uint unused;
};

inline float areaOf(IN(Lamp) lamp) { return 4.0f * lamp.halfSize.x * lamp.halfSize.y; }

END_KERNELS
BEGIN_RAY_CODE

/// Of an area or a spot.
inline vec3 intensityToward(IN(Lamp) lamp, vec3 direction) {
  float cosine = dot(direction, lamp.axes[2]);
  return lamp.color * (lamp.kind == areaLamp ? areaOf(lamp) * max(cosine, 0.0f)
                                             : smoothstep(lamp.cone.x, lamp.cone.y, cosine));
}

/// From the lamp's middle to a place on it, from 0 to 1 each way, as seen along `direction`.
inline vec3 offsetOnLamp(IN(Lamp) lamp, vec3 direction, vec2 place) {
  vec3 offset = vec3((2.0f * place - 1.0f) * lamp.halfSize, 0.0f);
  return (lamp.kind == spotLamp ? frameAlongRay(direction) : mat3(lamp.axes)) * offset;
}

struct Arrival {
  vec3 towardLamp;
  float distance;
  vec3 irradiance;  ///< Head-on, if nothing is in the way.
};

inline Arrival arrivalFrom(IN(Lamp) lamp, vec3 point, vec2 place) {
  if (lamp.kind == sunLamp) {
    Arrival fromSun = {normalize(offsetOnLamp(lamp, lamp.axes[2], place) - lamp.axes[2]), farAway,
                       lamp.color};
    return fromSun;
  }
  vec3 toLamp = lamp.position - point;
  toLamp += offsetOnLamp(lamp, directionOrUp(toLamp), place);
  float distance = max(length(toLamp), 1e-3f);
  Arrival arrival = {toLamp / distance, distance,
                     intensityToward(lamp, -toLamp / distance) / (distance * distance)};
  return arrival;
}

/// Head-on.
inline float solidAngleOf(IN(Lamp) lamp, IN(Arrival) arrival) {
  return areaOf(lamp) / (lamp.kind == sunLamp ? 1.0f : arrival.distance * arrival.distance);
}

/// The radiance of a lamp that lies along a ray before `distance`. The sun and spots would be too small for
/// paths to find, so their light is spread over an angle whose versine is at least `leastVersine`.
inline vec3 radianceAlong(IN(Lamp) lamp, vec3 origin, vec3 direction, float distance, float leastVersine) {
  if (lamp.kind == areaLamp) {
    vec3 start = (origin - lamp.position) * lamp.axes;
    vec3 heading = direction * lamp.axes;
    if (start.z <= 0.0f || start.z >= -heading.z * distance) return vec3(0.0f);
    vec2 crossing = abs(vec2(start) - start.z / heading.z * vec2(heading));
    return all(lessThan(crossing, lamp.halfSize)) ? vec3(lamp.color) : vec3(0.0f);
  }
  if (lamp.kind == sunLamp && distance < farAway) return vec3(0.0f);
  Arrival arrival = arrivalFrom(lamp, origin, vec2(0.5f));
  if (arrival.distance > distance) return vec3(0.0f);
  float versine = clamp(solidAngleOf(lamp, arrival) / pi, leastVersine, 1.0f);
  vec3 miss = direction - arrival.towardLamp;
  return arrival.irradiance * (max(1.0f - 0.5f * dot(miss, miss) / versine, 0.0f) / (pi * versine));
}

END_RAY_CODE

#endif
