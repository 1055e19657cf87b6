#include "vdb_module.h"

#include <openvdb/io/Archive.h>
#include <openvdb/openvdb.h>
#include <openvdb/tools/MeshToVolume.h>

#include <sstream>

namespace meniscus {
namespace {

using openvdb::FloatGrid;
using openvdb::Vec3SGrid;
using openvdb::math::Transform;

VolumeSource::Vector toVector(const openvdb::Vec3d& point) {
  return {float(point.x()), float(point.y()), float(point.z())};
}

/// OpenVDB's own signs come from flooding in from outside, which would fill every trapped bubble.
FloatGrid::Ptr levelSetOf(const VolumeSource& source) {
  const auto halfWidth = float(openvdb::LEVEL_SET_HALF_WIDTH);
  std::vector<openvdb::Vec3s> points(source.positions.size());
  std::vector<openvdb::Vec3I> triangles(source.triangles.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i].init(source.positions[i][0], source.positions[i][1], source.positions[i][2]);
  for (std::size_t i = 0; i < triangles.size(); ++i)
    triangles[i].init(source.triangles[i][0], source.triangles[i][1], source.triangles[i][2]);

  const FloatGrid::Ptr grid = openvdb::createLevelSet<FloatGrid>(source.voxel, halfWidth);
  grid->setName("surface");
  if (triangles.empty()) return grid;
  const FloatGrid::Ptr distances = openvdb::tools::meshToUnsignedDistanceField<FloatGrid>(
      grid->transform(), points, triangles, {}, halfWidth);
  FloatGrid::Accessor values = grid->getAccessor();
  for (auto voxel = distances->cbeginValueOn(); voxel; ++voxel) {
    const bool isInside = source.holdsLiquid(toVector(grid->indexToWorld(voxel.getCoord())));
    values.setValue(voxel.getCoord(), isInside ? -*voxel : *voxel);
  }
  openvdb::tools::signedFloodFill(grid->tree());
  return grid;
}

/// Throughout the liquid and the level set's band.
Vec3SGrid::Ptr velocityOf(const VolumeSource& source, const FloatGrid& levelSet) {
  const Vec3SGrid::Ptr grid = Vec3SGrid::create();
  grid->setName("velocity");
  grid->setVectorType(openvdb::VEC_CONTRAVARIANT_RELATIVE);
  grid->setTransform(Transform::createLinearTransform(source.cell));
  grid->transform().postTranslate(openvdb::Vec3d(source.cell / 2));

  Vec3SGrid::Accessor values = grid->getAccessor();
  const auto fill = [&](const openvdb::Coord& cell) {
    if (values.isValueOn(cell)) return;
    const auto [x, y, z] = source.velocityAt(toVector(grid->indexToWorld(cell)));
    values.setValue(cell, {x, y, z});
  };
  for (const auto& [x, y, z] : source.wetCells) fill({x, y, z});
  for (auto voxel = levelSet.cbeginValueOn(); voxel; ++voxel)
    fill(grid->transform().worldToIndexCellCentered(levelSet.indexToWorld(voxel.getCoord())));
  return grid;
}

/// As io::File writes, but to memory: that class does not notice a full disk.
struct SeekableArchive : openvdb::io::Archive {
  std::string bytesOf(const openvdb::GridCPtrVec& grids) const {
    std::ostringstream stream;
    write(stream, grids, true);
    return std::move(stream).str();
  }
};

}  // namespace

void meniscusEncodeVdb(const VolumeSource& source, std::string& bytes) {
  openvdb::initialize();
  const FloatGrid::Ptr levelSet = levelSetOf(source);
  const openvdb::GridPtrVec grids{levelSet, velocityOf(source, *levelSet)};
  for (const auto& grid : grids) {
    if (const openvdb::Vec3d zero(source.zero.data()); !zero.isZero()) grid->transform().postTranslate(zero);
  }
  bytes = SeekableArchive().bytesOf({grids.begin(), grids.end()});
}

}  // namespace meniscus
