// The library's results, as the classes of results.py.
#pragma once

#include "convert.h"
#include "meniscus/export.h"

namespace meniscus::python {

inline py::object toPython(const DeviceInfo& device) {
  return result("Device")("kind"_a = device.kind == DeviceKind::cpu ? "cpu" : "vulkan",
                          "name"_a = device.name, "details"_a = device.details,
                          "software"_a = device.software, "ray_pipeline"_a = device.rayPipeline);
}

inline py::object toPython(const BodyReading& body) {
  return result("Body")("position"_a = body.position, "rotation"_a = body.rotation,
                        "velocity"_a = body.velocity, "force"_a = body.force, "torque"_a = body.torque,
                        "angular_velocity"_a = body.angularVelocity);
}

inline py::object toPython(const WhitewaterCounts& counts) {
  return result("Whitewater")("foam"_a = counts.foam, "spray"_a = counts.spray, "bubbles"_a = counts.bubbles,
                              "overflow"_a = counts.overflow);
}

template <class Reading>
py::object figureOf(const Reading& probe) {
  return probe.velocity ? py::cast(probe.velocity) : py::cast(probe.value);
}

inline py::object toPython(const Measurements& frame) {
  const py::dict probes;
  const py::dict probeSteps;
  for (const ProbeReading& probe : frame.probes) {
    probes[py::str(probe.name)] = figureOf(probe);
    py::list steps;
    for (const ProbeSample& sample : probe.steps) steps.append(py::make_tuple(sample.time, figureOf(sample)));
    if (!steps.empty()) probeSteps[py::str(probe.name)] = steps;
  }
  const py::dict bodies;
  for (const BodyReading& body : frame.bodies) bodies[py::str(body.name)] = toPython(body);
  return result("Measurements")(
      "time"_a = frame.time, "particles"_a = frame.particles, "volume"_a = frame.volume,
      "max_speed"_a = frame.maxSpeed, "kinetic_energy"_a = frame.kineticEnergy,
      "potential_energy"_a = frame.potentialEnergy, "pressure_residual"_a = frame.pressureResidual,
      "emitted"_a = frame.emitted, "drained"_a = frame.drained, "probes"_a = probes, "bodies"_a = bodies,
      "whitewater"_a = frame.whitewater ? toPython(*frame.whitewater) : py::none(),
      "probe_steps"_a = probeSteps);
}

inline py::object toPython(const Timings& timings) {
  const py::dict stages;
  for (const StageTime& stage : timings.stages) stages[py::str(stage.name)] = stage.seconds;
  return result("Timings")("simulate"_a = timings.simulate, "surface"_a = timings.surface,
                           "render"_a = timings.render, "stages"_a = stages);
}

inline py::object toPython(const ParticleSnapshot& particles) {
  std::vector<std::uint64_t> wideIds(particles.highIds.size());
  for (std::size_t i = 0; i < wideIds.size(); ++i)
    wideIds[i] = std::uint64_t{particles.highIds[i]} << 32 | particles.ids[i];
  return result("Particles")(
      "ids"_a = wideIds.empty() ? arrayOf(particles.ids) : arrayOf(wideIds),
      "positions"_a =
          particles.exactPositions.empty() ? arrayOf(particles.positions) : arrayOf(particles.exactPositions),
      "velocities"_a = arrayOf(particles.velocities), "volumes"_a = arrayOf(particles.volumes));
}

inline py::object toPython(const SurfaceMesh& mesh) {
  return result("SurfaceMesh")("positions"_a = arrayOf(mesh.positions), "normals"_a = arrayOf(mesh.normals),
                               "velocities"_a = arrayOf(mesh.velocities),
                               "triangles"_a = arrayOf(mesh.triangles), "colors"_a = arrayOf(mesh.colors),
                               "vorticities"_a = arrayOf(mesh.vorticities), "ages"_a = arrayOf(mesh.ages),
                               "sources"_a = arrayOf(mesh.sources));
}

inline py::object toPython(const std::vector<SurfaceSample>& samples, const std::vector<py::ssize_t>& shape) {
  std::vector<std::uint8_t> inside;
  std::vector<double> levels;
  std::vector<std::array<double, 3>> normals;
  std::vector<std::array<double, 3>> velocities;
  for (const SurfaceSample& sample : samples) {
    inside.push_back(sample.isInside);
    levels.push_back(sample.level.value_or(std::numeric_limits<double>::quiet_NaN()));
    normals.push_back({sample.normal.x, sample.normal.y, sample.normal.z});
    velocities.push_back({sample.velocity.x, sample.velocity.y, sample.velocity.z});
  }
  return result("SurfaceSamples")("inside"_a = unfolded(arrayOf(inside).attr("astype")("bool"), shape),
                                  "levels"_a = unfolded(arrayOf(levels), shape),
                                  "normals"_a = unfolded(arrayOf(normals), shape),
                                  "velocities"_a = unfolded(arrayOf(velocities), shape));
}

inline py::object toPython(const Image& image) {
  return unfolded(arrayOf(image.rgba).attr("reshape")(-1, 4), {image.height, image.width});
}

inline py::object toPython(const Layers& layers) {
  const auto plane = [&](const auto& pixels) {
    return unfolded(arrayOf(pixels), {layers.height, layers.width});
  };
  const auto planeOrNone = [&](const auto& pixels) {
    return pixels.empty() ? py::object(py::none()) : py::object(plane(pixels));
  };
  return result("Layers")("radiance"_a = plane(layers.radiance), "albedo"_a = plane(layers.albedo),
                          "normal"_a = plane(layers.normal), "depth"_a = plane(layers.depth),
                          "motion"_a = plane(layers.motion), "alpha"_a = planeOrNone(layers.alpha),
                          "mattes"_a = planeOrNone(layers.mattes), "shadow"_a = planeOrNone(layers.shadow));
}

}  // namespace meniscus::python
