#include "io/export/sea_mesh.h"

namespace meniscus {
namespace {

constexpr int linesBeyond = 128;
constexpr double growth = 1.06;  // So the sheet reaches some 29,000 of its first quads out.

/// Even from `low` to `high`, and ever further apart beyond.
std::vector<double> linesAround(double low, double high, double spacing) {
  const int between = int(std::ceil((high - low) / spacing));
  const auto beyond = [&](int lines) {
    return spacing * (std::pow(growth, std::max(lines, 0)) - 1) / (growth - 1);
  };
  std::vector<double> lines;
  for (int line = -linesBeyond; line <= between + linesBeyond; ++line)
    lines.push_back(mix(low, high, clamp(double(line) / between, 0.0, 1.0)) + beyond(line - between) -
                    beyond(-line));
  return lines;
}

std::array<float, 3> toArray(vec3 vector) { return {vector.x, vector.y, vector.z}; }

}  // namespace

SurfaceMesh seaMeshOf(const SeaState& sea, const Bounds& hole, double time, double cell) {
  const double spacing = std::max(0.5, mostOf((hole.high - hole.low) * vec3(1, 0, 1)) / 512.0);
  const std::vector<double> xs = linesAround(hole.low.x, hole.high.x, spacing);
  const std::vector<double> zs = linesAround(hole.low.z, hole.high.z, spacing);
  const auto gapAt = [](const std::vector<double>& lines, std::size_t place) {
    return lines[std::max<std::size_t>(place, 1)] - lines[std::max<std::size_t>(place, 1) - 1];
  };

  SurfaceMesh mesh;
  std::vector<std::uint32_t> numbers(xs.size() * zs.size(), ~0u);
  const auto vertexAt = [&](std::size_t i, std::size_t k) {
    std::uint32_t& number = numbers[k * xs.size() + i];
    if (number != ~0u) return number;
    const SeaSample sample = sea.sample(Band::simulated, Band::displaced, {xs[i], zs[k]}, time,
                                        std::max(gapAt(xs, i), gapAt(zs, k)));
    mesh.positions.push_back(toArray(cell * glm::dvec3(xs[i], sea.level() + sample.elevation, zs[k])));
    mesh.normals.push_back(toArray(normalize(glm::dvec3(-sample.slope.x, 1, -sample.slope.y))));
    mesh.velocities.push_back(toArray(cell * sample.velocity));
    return number = mesh.positions.size() - 1;
  };
  const auto isBetween = [](const std::vector<double>& lines, std::size_t place) {
    return place >= linesBeyond && place + 1 + linesBeyond < lines.size();
  };
  for (std::size_t k = 0; k + 1 < zs.size(); ++k) {
    for (std::size_t i = 0; i + 1 < xs.size(); ++i) {
      if (isBetween(xs, i) && isBetween(zs, k)) continue;
      mesh.triangles.push_back({vertexAt(i, k), vertexAt(i, k + 1), vertexAt(i + 1, k + 1)});
      mesh.triangles.push_back({vertexAt(i, k), vertexAt(i + 1, k + 1), vertexAt(i + 1, k)});
    }
  }
  return mesh;
}

}  // namespace meniscus
