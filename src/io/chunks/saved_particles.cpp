#include "io/chunks/saved_particles.h"

#include <numeric>

#include "core/vectors.h"
#include "io/chunks/parts.h"
#include "meniscus/scene_file.h"

namespace meniscus {

std::vector<glm::dvec3> savedPositions(const Record& record) {
  const std::size_t count = record.get<std::uint32_t>("liquid.id").size();
  const bool isTiled = record.has("liquid.tile.count");
  const auto offsets = record.vectors<glm::vec3>(isTiled ? "liquid.offset" : "liquid.position", count);
  std::vector<glm::dvec3> positions(offsets.begin(), offsets.end());
  if (!isTiled) return positions;

  const auto& counts = record.get<std::uint32_t>("liquid.tile.count");
  if (std::reduce(counts.begin(), counts.end(), std::uint64_t{0}) != count)
    throw InputError(fmt::format("the saved \"liquid.tile.count\" does not add up to {} particles", count));
  const auto corners = record.vectors<glm::ivec3>("liquid.tile.corner", counts.size());
  for (std::size_t tile = 0, particle = 0; tile < counts.size(); ++tile) {
    for (const std::size_t end = particle + counts[tile]; particle < end; ++particle)
      positions[particle] += corners[tile];
  }
  return positions;
}

std::vector<float> savedVolumes(const Record& record) {
  const auto& ids = record.get<std::uint32_t>("liquid.id");
  if (record.has("liquid.volume")) return record.get<float>("liquid.volume", ids.size());
  std::vector<float> volumes(ids.size(), 1);
  if (!record.has("liquid.share_by_id")) return volumes;
  const std::vector<float>& byId = record.get<float>("liquid.share_by_id");
  for (std::size_t i = 0; i < ids.size(); ++i) volumes[i] = ids[i] < byId.size() ? byId[ids[i]] : 1;
  return volumes;
}

std::shared_ptr<const StartingLiquid> loadStartingLiquid(const std::filesystem::path& frameFile) {
  const Record record = readWhole(frameFile);
  const auto cell = record.value<double>("cell");
  const std::vector<double> zero = record.has("zero") ? record.get<double>("zero", 3) : std::vector(3, 0.0);
  StartingLiquid liquid;
  for (const glm::dvec3 position : savedPositions(record))
    liquid.positions.push_back(toPublic(position * cell + glm::dvec3(zero[0], zero[1], zero[2])));
  const std::size_t count = liquid.positions.size();
  for (const glm::vec3 velocity : record.vectors<glm::vec3>("liquid.velocity", count))
    liquid.velocities.push_back(
        {float(cell * velocity.x), float(cell * velocity.y), float(cell * velocity.z)});
  for (const float volume : savedVolumes(record))
    liquid.volumes.push_back(float(volume * cell * cell * cell / 8));
  if (record.has("liquid.dye_share")) {
    const std::vector<float>& shares = record.get<float>("liquid.dye_share", count);
    for (const glm::vec3 dye : record.vectors<glm::vec3>("liquid.dye", count))
      liquid.dyes.push_back({dye.x, dye.y, dye.z, shares[liquid.dyes.size()]});
  }
  return std::make_shared<StartingLiquid>(std::move(liquid));
}

}  // namespace meniscus
