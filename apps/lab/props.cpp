#include "props.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/constants.hpp>

namespace meniscus::lab {
namespace {

constexpr const char* hullFile = "lab/boat.obj";  ///< Only the recipe holds it.

/// One unit long, with a cabin. Sections are joined from stern to bow.
std::shared_ptr<const Mesh> makeHull() {
  struct Section {
    float x, halfBeam, keel, deck, roof;
  };
  constexpr std::array<Section, 8> sections{{{-0.50f, 0.19f, -0.07f, 0.07f, 0.071f},
                                             {-0.27f, 0.22f, -0.09f, 0.07f, 0.071f},
                                             {-0.26f, 0.22f, -0.09f, 0.07f, 0.180f},
                                             {0.00f, 0.22f, -0.09f, 0.075f, 0.180f},
                                             {0.09f, 0.21f, -0.09f, 0.08f, 0.081f},
                                             {0.26f, 0.16f, -0.08f, 0.09f, 0.091f},
                                             {0.40f, 0.09f, -0.04f, 0.105f, 0.106f},
                                             {0.50f, 0.01f, 0.06f, 0.12f, 0.121f}}};
  constexpr std::uint32_t ring = 8;
  Mesh hull;
  for (const auto& [x, beam, keel, deck, roof] : sections) {
    const std::array<std::array<float, 2>, ring / 2> side{
        {{keel, 0.8f * beam}, {deck, beam}, {deck, 0.6f * beam}, {roof, 0.5f * beam}}};
    for (std::uint32_t corner = 0; corner < ring; ++corner) {
      const auto [y, z] = side[std::min(corner, ring - 1 - corner)];
      hull.vertices.push_back({x, y, corner < ring / 2 ? -z : z});
    }
  }
  const auto addQuad = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
    hull.triangles.insert(hull.triangles.end(), {{a, b, c}, {a, c, d}});
  };
  const std::uint32_t bow = ring * (sections.size() - 1);
  for (std::uint32_t corner = 0; corner < bow; ++corner) {
    const std::uint32_t next = corner / ring * ring + (corner + 1) % ring;
    addQuad(corner, next, next + ring, corner + ring);
  }
  for (std::uint32_t low = 0, high = ring - 1; low + 2 < high; ++low, --high) {
    addQuad(low, high, high - 1, low + 1);
    addQuad(bow + low, bow + low + 1, bow + high - 1, bow + high);
  }
  return std::make_shared<const Mesh>(std::move(hull));
}

/// Of the sea, and the boxes of liquid that lie over a point of the floor.
double levelAt(const Scene& scene, dvec3 point) {
  double level = scene.sea ? scene.sea->level : scene.domain.origin.y;
  for (const Fill& fill : scene.fills) {
    const dvec3 beyond = abs(point - toVector(fill.shape.position)) - 0.5 * toVector(fill.shape.size);
    if (std::max(beyond.x, beyond.z) < 0)
      level = std::max(level, fill.shape.position.y + fill.shape.size.y / 2);
  }
  return level;
}

/// Over shares of the floor's sides, `lift` above the liquid, and at least `reach` from the walls.
dvec3 placeOver(const Scene& scene, dvec2 shares, double lift, double reach) {
  const dvec3 size = toVector(scene.domain.size);
  const dvec3 origin = toVector(scene.domain.origin);
  dvec3 place = origin + size * dvec3(shares.x, 0, shares.y);
  place.y = levelAt(scene, place) + lift;
  const dvec3 margin(reach, lift, reach);
  return min(max(place, origin + margin), origin + size - margin);
}

std::string listOf(dvec3 vector) {
  return fmt::format("[{:.4f}, {:.4f}, {:.4f}]", vector.x, vector.y, vector.z);
}

}  // namespace

const Solid* solidNamed(const Scene& scene, const std::string& name) {
  const auto solid = std::ranges::find(scene.solids, name, &Solid::name);
  return solid == scene.solids.end() ? nullptr : &*solid;
}

void addProps(SceneRecipe& recipe, const Scene& scene, const Props& props) {
  const double side = std::min(scene.domain.size.x, scene.domain.size.z);
  const double length = std::min(std::max(0.18 * side, 10 * scene.domain.cell), 0.45 * side);
  std::size_t solids = scene.solids.size();
  const auto add = [&](const char* name, const std::string& keys) {
    if (solidNamed(scene, name) == nullptr)
      recipe.overrides.push_back(fmt::format(R"(solid[{}]={{name = "{}", {}}})", solids++, name, keys));
  };

  if (props.ballFloats) {
    const double density = (*props.ballFloats ? 0.4 : 2.5) * scene.liquid.density;
    const double radius = length / 4;
    add(ballName,
        fmt::format(
            R"(shape = "sphere", material = "glass", radius = {:.4g}, position = {}, density = {:.4g})",
            radius, listOf(placeOver(scene, {0.5, 0.75}, radius, radius)), density));
    if (const Solid* ball = solidNamed(scene, ballName))
      recipe.overrides.push_back(fmt::format(
          "solid[{}].{}={:.4g}", ball - scene.solids.data(), ball->mass ? "mass" : "density",
          ball->mass ? density * 4 / 3 * glm::pi<double>() * std::pow(ball->shape.radius, 3) : density));
  }
  if (props.hasBoat) {
    recipe.meshes[{hullFile, UpAxis::y}] = makeHull();
    const bool isFollowed =
        scene.sea && scene.sea->follow.empty() && scene.sea->sides.empty() && scene.domain.open.empty();
    if (isFollowed) recipe.overrides.push_back(fmt::format("sea.follow={}", boatName));
    add(boatName,
        fmt::format(
            R"(shape = "mesh", file = "{}", scale = {:.4g}, position = {}, density = {:.4g}, )"
            "color = [0.85, 0.16, 0.08], roughness = 0.3, friction = 0.1",
            hullFile, length,
            listOf(placeOver(scene, isFollowed ? dvec2(0.5) : dvec2(0.28, 0.4), 0.1 * length, 0.55 * length)),
            0.35 * scene.liquid.density));
  }
  if (props.hasStirrer) {
    dvec3 place = placeOver(scene, {0.6, 0.3}, 0, 0.45 * length);
    const double height = place.y - scene.domain.origin.y + 0.15 * length;
    place.y = scene.domain.origin.y + height / 2;
    // Its tips move at two thirds of the speed of the longest waves, for an hour or so.
    constexpr double turns = 2500;
    const double waveSpeed = std::sqrt(9.81 * height);
    const double period = glm::pi<double>() * 0.8 * length / (0.67 * waveSpeed);
    add(stirrerName, fmt::format("size = {}, position = {}, color = [0.9, 0.65, 0.1], roughness = 0.3, "
                                 "keyframes = [{{time = 0}}, {{time = {:.4g}, rotation = [0, {}, 0]}}]",
                                 listOf({0.8 * length, height, 0.1 * length}), listOf(place), turns * period,
                                 360 * turns));
  }
}

}  // namespace meniscus::lab
