#include "io/export/geometry_files.h"
#include "io/export/index_files.h"
#include "io/export/parts.h"
#include "io/export/sea_mesh.h"
#include "io/export/solid_meshes.h"
#include "io/export/surface_mesh.h"
#include "io/export/timeline.h"
#include "io/export/usd_stage.h"
#include "io/export/volume_file.h"
#include "io/export/wet_points.h"
#include "platform/files.h"
#include "platform/pending_file.h"
#include "sim/snapshot.h"
#include "sim/world_state.h"

namespace meniscus {

struct Exporter::State {
  const Scene& scene() const { return world->compiled.givenScene(); }
  float cell() const { return float(world->compiled.cell()); }
  Shapes solidsOnHost();
  /// Of the moved scene; see CompiledScene.
  SurfaceMesh surface() { return surfaceMeshOf(*world, HostLiquid(*world), mesher); }
  Positions givenPositionsOf(const SurfaceMesh& mesh) const;
  SurfaceMesh sea() const;
  Points pointsOf(Subject subject);
  std::vector<UsdAttribute> usdAttributes(const ExportOptions& options, double speed);
  std::string bytesOf(const Part& part);

  WorldState* world;
  Mesher mesher{*world->device};
  std::unique_ptr<Device> host;  ///< With a copy of the solids, if the world is on another device.
  std::optional<ShapeSet> solids;
  std::uint64_t rebuildsOfSolids = 0;
};

Shapes Exporter::State::solidsOnHost() {
  const ShapeSet& originals = world->compiled.solids();
  if (world->device->info().kind == DeviceKind::cpu) return originals.view();
  if (!solids || rebuildsOfSolids != world->rebuilds) {
    if (!host) host = openDevice({DeviceKind::cpu, world->options.threads});
    rebuildsOfSolids = world->rebuilds;
    solids.emplace(*host, world->compiled.scene());
  }
  solids->copyPoses(originals);
  return solids->view();
}

Points Exporter::State::pointsOf(Subject subject) {
  Device& device = *world->device;
  const Simulation& simulation = world->simulation;
  const bool isLiquid = subject == Subject::particles;
  const AttributeTable& table =
      isLiquid ? simulation.solver.particles().attributes() : simulation.whitewater.value().attributes();
  const uint count = isLiquid ? simulation.solver.particles().count()
                              : device.download(simulation.whitewater->count().counter, 1)[0];
  const Particles view =
      isLiquid ? simulation.solver.particles().sorted() : simulation.whitewater->diffuse().particles;
  ParticleSnapshot motion = takeSnapshot(device, view, count, cell());
  Points points{
      {meniscus::givenPositionsOf(device, view, count, world->compiled), world->compiled.isFarOut()},
      std::move(motion.velocities),
      table.exportedColumns(count, cell())};
  if (!isLiquid) return points;
  const HostLiquid liquid(*world);
  setTraits(liquid.traitsOfParticles(), liquid.hasColors(), points.traits);
  return points;
}

SurfaceMesh Exporter::State::sea() const {
  const CompiledScene& compiled = world->compiled;
  return seaMeshOf(compiled.sea()->state(), compiled.container().domain, world->simulation.time,
                   compiled.cell());
}

std::vector<UsdAttribute> Exporter::State::usdAttributes(const ExportOptions& options, double speed) {
  UsdFrame frame{.liquid = surface(), .speed = speed};
  if (options.sea) frame.sea = sea();
  if (scene().whitewater.enabled) frame.whitewater = pointsOf(Subject::whitewater);
  if (options.particles) frame.particles = pointsOf(Subject::particles);
  return usdAttributesOf(*world, frame);
}

Positions Exporter::State::givenPositionsOf(const SurfaceMesh& mesh) const {
  Positions positions{.needsDoubles = world->compiled.isFarOut()};
  const glm::dvec3 zero = world->compiled.zero();
  for (const auto& [x, y, z] : mesh.positions)
    positions.points.push_back({x + zero.x, y + zero.y, z + zero.z});
  return positions;
}

std::string Exporter::State::bytesOf(const Part& part) {
  if (part.subject == Subject::particles || part.subject == Subject::whitewater)
    return part.format == ExportFormat::vtk ? vtkOf(pointsOf(part.subject)) : plyOf(pointsOf(part.subject));
  if (part.subject == Subject::wetness) return plyOf(wetPointsOf(*world));
  if (part.format == ExportFormat::vdb) return vdbOf(*world, mesher, solidsOnHost());
  if (part.subject == Subject::solid) {
    const SurfaceMesh mesh = solidMeshOf(*world->compiled.solids().deforming(part.solid),
                                         world->compiled.cell(), world->simulation.time);
    Positions positions;
    for (const auto& [x, y, z] : mesh.positions) positions.points.push_back({x, y, z});
    return plyOf(positions, mesh);
  }
  const SurfaceMesh mesh = part.subject == Subject::surface ? surface() : sea();
  return part.format == ExportFormat::obj ? objOf(givenPositionsOf(mesh), mesh)
                                          : plyOf(givenPositionsOf(mesh), mesh);
}

Exporter::Exporter(World& world) : state_(new State{&stateOf(world)}) {
  stateOf(world).requireAlone("be exported");
  stateOf(world).isPointedTo = true;
}
Exporter::~Exporter() { state_->world->awaitTick(); }

SurfaceMesh Exporter::surface() {
  state_->world->requireIdle();
  SurfaceMesh mesh = state_->surface();
  if (state_->world->compiled.zero() != glm::dvec3(0))
    mesh.positions = rounded(state_->givenPositionsOf(mesh).points);
  return mesh;
}

std::vector<std::filesystem::path> Exporter::filesOf(int frame, const ExportOptions& options) const {
  const std::vector<Part> parts = partsOf(state_->scene(), options);
  std::vector<std::filesystem::path> files(parts.size());
  std::ranges::transform(parts, files.begin(), [&](const Part& part) { return part.fileOf(frame); });
  return files;
}

void Exporter::writeFrame(int frame, const ExportOptions& options, const std::filesystem::path& folder) {
  state_->world->requireIdle();
  for (const Part& part : partsOf(state_->scene(), options)) {
    const std::filesystem::path file = folder / part.fileOf(frame);
    makeFolders(file.parent_path());
    writeWholeFile(file,
                   part.format == ExportFormat::usd
                       ? usdClipOf(state_->usdAttributes(options, speedAt(state_->scene(), frame)), frame)
                       : state_->bytesOf(part));
  }
}

std::vector<std::filesystem::path> Exporter::indexFiles(const ExportOptions& options) const {
  std::vector<std::filesystem::path> files = indexFilesOf(state_->scene(), options);
  if (options.format == ExportFormat::usd) files.insert(files.end(), {usdStageName, usdManifestName});
  return files;
}

void Exporter::writeIndex(const Cache& cache, const std::vector<int>& frames, const ExportOptions& options,
                          const std::filesystem::path& folder) const {
  writeIndexFiles(state_->world->compiled, cache, frames, options, folder);
  if (options.format != ExportFormat::usd) return;
  const std::vector<UsdAttribute> attributes = state_->usdAttributes(options, 1);
  writeWholeFile(folder / usdManifestName, usdClipOf(attributes, std::nullopt));
  writeWholeFile(folder / usdStageName, usdStageOf(*state_->world, attributes, frames));
}

}  // namespace meniscus
