// The largest scenes that are accepted. docs/limits.md states the same figures.
#pragma once

#include <cstdint>

namespace meniscus::limits {

constexpr int cellsAlongAxis = 1'000'000;
/// Up to this many cells from zero, a float places a point to within 1/4000 of a cell.
constexpr int preciseCells = 4096;
constexpr int frames = 100'000;
constexpr int fixedSteps = 100'000'000;
constexpr int pictureSide = 8192;
constexpr int samples = 65'536;
constexpr int lights = 64;
constexpr std::int64_t texels = std::int64_t{1} << 27;
constexpr std::uint64_t triangles = 10'000'000;
constexpr std::uint64_t animatedVertices = 200'000'000;  ///< Over all the poses of a mesh.
constexpr std::uintmax_t meshFileBytes = std::uintmax_t{1} << 30;
constexpr std::uintmax_t sceneFileBytes = std::uintmax_t{16} << 20;
constexpr int keyParts = 64;

// Kernels work in single precision, where the cube of any setting must stay a normal number.
constexpr double largestNumber = 1e6;
constexpr double smallestPositive = 1e-9;
constexpr double farthestPosition =
    1e8;  ///< Leaves room for a survey's coordinates, which are added in doubles.

constexpr int particles = 100'000'000;  ///< Keeps the largest buffer under 4 GiB.

}  // namespace meniscus::limits
