#include "render/lights/lights.h"

#include "core/curve.h"
#include "core/vectors.h"
#include "render/lights/panorama.h"

namespace meniscus {
namespace {

constexpr float sunDegrees = 0.533f;

/// The first axis is level, so that an area light's width is.
mat3 axesAlong(vec3 direction) {
  const vec3 ahead = normalize(direction);
  const vec3 level = abs(ahead.y) > 0.9999f ? vec3(1, 0, 0) : normalize(cross(vec3(0, 1, 0), ahead));
  return {level, cross(ahead, level), ahead};
}

/// Of the square with a disc's area.
vec2 halfSquareOf(double radius) { return vec2(float(radius) * sqrt(pi) / 2); }

vec3 tintOf(const Light& light) { return toVector(light.color) * light.intensity; }

/// Below the horizon it is dark.
Lamp sunAlong(vec3 direction, vec3 irradiance, double degrees) {
  return {.kind = sunLamp,
          .axes = axesAlong(direction),
          .color = direction.y < 0 ? irradiance : vec3(0),
          .halfSize = halfSquareOf(glm::radians(degrees) / 2)};
}

/// Full over the inner four fifths of the cone.
vec2 coneOf(const Light& light) {
  if (light.kind == LightKind::point) return {-3, -2};
  const double half = glm::radians(light.angle.value_or(60)) / 2;
  return {std::cos(half), std::cos(0.8 * half) + 1e-6};
}

Vec3 usualDirectionOf(const Light& light) {
  return light.kind == LightKind::sun ? Vec3{-0.35, -0.85, -0.1} : Vec3{0, -1, 0};
}

Light lightAt(Light light, double time) {
  if (light.keyframes.empty()) return light;
  Curve positions;
  Curve directions;
  Curve tints;
  for (const LightKeyframe& key : light.keyframes) {
    light.position = key.position.value_or(light.position);
    light.direction = key.direction.value_or(light.direction.value_or(usualDirectionOf(light)));
    light.color = key.color.value_or(light.color);
    light.intensity = key.intensity.value_or(light.intensity);
    positions.add(key.time, toVector(light.position));
    directions.add(key.time, normalize(toVector(*light.direction)));
    tints.add(key.time, toVector(light.color) * light.intensity);
  }
  const glm::dvec3 tint = max(tints.at(time), 0.0);
  light.position = toPublic(positions.at(time));
  light.direction = toPublic(directionOrUp(directions.at(time)));
  light.color = {tint.x, tint.y, tint.z};
  light.intensity = 1;
  return light;
}

Lamp lampOf(const Light& light, const Domain& domain, const Bounds& stage) {
  if (light.kind == LightKind::sun) {
    return sunAlong(toVector(light.direction.value_or(usualDirectionOf(light))),
                    tintOf(light) * vec3(3.0f, 2.75f, 2.45f), light.angle.value_or(sunDegrees));
  }
  const double diagonal = distance(stage.low, stage.high) * domain.cell;
  Lamp lamp{.kind = areaLamp,
            .position = toVector(light.position) / domain.cell,
            .axes = axesAlong(toVector(light.direction.value_or(usualDirectionOf(light)))),
            .color = tintOf(light),
            .halfSize = glm::dvec2(light.width, light.length.value_or(light.width)) / (2 * domain.cell)};
  if (light.kind == LightKind::area) return lamp;

  const bool isLaser = light.kind == LightKind::laser;
  lamp.kind = isLaser ? laserLamp : spotLamp;
  lamp.color /= domain.cell * domain.cell;
  lamp.halfSize = halfSquareOf(light.radius.value_or(diagonal / (isLaser ? 500 : 100)) / domain.cell);
  lamp.cone = coneOf(light);
  return lamp;
}

}  // namespace

Lights::Lights(Device& device, const Scene& scene, const Wavelengths& wavelengths, const Bounds& stage)
    : device_(&device), stage_(stage), panoramas_(device) {
  place(0, scene, wavelengths);
}

bool Lights::moveTo(double time, const Scene& scene, const Wavelengths& wavelengths) {
  if (std::ranges::all_of(scene.lights, [](const Light& light) { return light.keyframes.empty(); }))
    return false;
  place(time, scene, wavelengths);
  return true;
}

void Lights::place(double time, const Scene& scene, const Wavelengths& wavelengths) {
  sky_.zenith = sky_.horizon = sky_.clouds = vec3(0);
  sky_.hasWisps = scene.sea ? 1 : 0;
  sources_.clear();
  const std::vector<Light> sunAndSky{{.kind = LightKind::sun}, {.kind = LightKind::sky}};
  const std::vector<Light>& lights = scene.lights.empty() ? sunAndSky : scene.lights;
  for (std::size_t index = 0; index < lights.size(); ++index) {
    const Light light = lightAt(lights[index], time);
    if (light.kind == LightKind::sky) {
      sky_.zenith += tintOf(light) * vec3(0.07f, 0.13f, 0.22f);
      sky_.horizon += tintOf(light) * vec3(0.40f, 0.62f, 0.80f);
      sky_.clouds += tintOf(light) * vec3(3.0f, 3.9f, 4.3f);
    } else if (light.kind == LightKind::environment) {
      addEnvironment(light);
    } else {
      sources_.push_back(
          {lampOf(light, scene.domain, stage_), std::nullopt, float(light.haze * scene.domain.cell)});
      if (light.wavelength) sources_.back().monochrome = wavelengths.ofLight(index);
    }
  }
  std::erase_if(sources_, [](const LightSource& source) { return source.lamp.color == vec3(0); });

  std::vector<Lamp> lamps;
  for (const LightSource& source : sources_) {
    if (source.lamp.kind != laserLamp) lamps.push_back(source.lamp);
  }
  lamps_ = device_->store(lamps);
}

void Lights::addEnvironment(const Light& light) {
  if (!light.panorama) {
    sky_.zenith += tintOf(light);
    sky_.horizon += tintOf(light);
    return;
  }
  if (sunOfPanorama_) return sources_.push_back(*sunOfPanorama_);
  const SplitPanorama split = splitPanorama(*light.panorama, tintOf(light));
  sky_.panorama = panoramas_.add(split.sky);
  sky_.blurredPanorama = panoramas_.add(split.blurredSky);
  sky_.turns = float(light.rotation / 360);

  const float angle = float(glm::radians(light.rotation));
  const mat3 turned(cos(angle), 0, -sin(angle), 0, 1, 0, sin(angle), 0, cos(angle));
  sources_.push_back(
      {sunAlong(turned * -split.towardSun, split.sunIrradiance, std::max(split.sunDegrees, sunDegrees))});
  sunOfPanorama_ = sources_.back();
}

}  // namespace meniscus
