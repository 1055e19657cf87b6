#include "io/export/index_files.h"

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/vectors.h"
#include "geometry/mesh/shape_mesh.h"
#include "io/cache/cache_files.h"
#include "io/cache/frame_pair.h"
#include "io/chunks/chunk_file.h"
#include "io/export/geometry_files.h"
#include "io/export/parts.h"
#include "io/export/timeline.h"
#include "json_values.h"
#include "platform/files.h"
#include "platform/pending_file.h"

namespace meniscus {
namespace {

using std::filesystem::path;

constexpr const char* bodiesName = "bodies.csv";
constexpr const char* probesName = "probes.csv";
constexpr const char* probeStepsName = "probe_steps.csv";

/// Each format has its own, so that several can share a folder.
std::string manifestName(const Part& main) {
  return "export" + path(main.fileOf(0)).extension().string() + ".json";
}
std::string seriesName(const Part& part) { return fmt::format("{}.vtk.series", part.name()); }
std::string meshName(std::size_t solid) { return fmt::format("solids/solid{}.ply", solid); }

std::string nameOf(const Scene& scene, std::size_t solid) {
  return scene.solids[solid].name.empty() ? fmt::format("solid{}", solid) : scene.solids[solid].name;
}

struct Frame {
  int number;
  Measurements measurements;
  std::vector<glm::dvec3> positions;
  std::vector<glm::dvec4> rotations;
  std::vector<Vec3> velocities;
  std::vector<Vec3> spins;
};

/// Finds the solids' poses at any time of a cache, without the liquid.
class FrameReader {
 public:
  FrameReader(const CompiledScene& compiled, const Cache& cache)
      : compiled_(&compiled),
        cache_(&cache),
        times_(pictureTimes(compiled.scene())),
        shapes_(*host_, compiled.scene()),
        bodies_(compiled.scene(), shapes_) {}

  Frame read(int number) {
    const double time = times_.at(number);
    const auto [earlier, later] = Cache::framesAround(time, compiled_->scene().time);
    const auto solidsOf = [&](int frame) { return readChunks(frameFile(cache_->folder(), frame), "solid."); };
    bodies_.restore(earlier == later ? solidsOf(earlier)
                                     : solidsBetween(solidsOf(earlier), solidsOf(later), time));
    // Readings are not interpolated.
    Frame frame{number, cache_->measurements(later)};
    if (earlier != later) frame.measurements.time = time;
    if (std::exchange(lastRead_, later) == later) {
      for (ProbeReading& probe : frame.measurements.probes) probe.steps.clear();
    }
    for (uint solid = 0; solid < compiled_->scene().solids.size(); ++solid) {
      // A mesh far from its origin is written about its anchor, since its file holds floats; so its pose is
      // too.
      const auto& [position, turn] = bodies_.pose(solid);
      const BodyReading reading = bodies_.reading(solid);
      frame.positions.push_back(compiled_->zero() +
                                (position + turn * shapes_.anchor(solid)) * compiled_->cell());
      frame.rotations.emplace_back(turn.x, turn.y, turn.z, turn.w);
      frame.velocities.push_back(reading.velocity);
      frame.spins.push_back(reading.angularVelocity.value_or(Vec3()));
    }
    return frame;
  }

 private:
  const CompiledScene* compiled_;
  const Cache* cache_;
  std::vector<double> times_;
  std::unique_ptr<Device> host_ = openDevice({DeviceKind::cpu});
  ShapeSet shapes_;
  Bodies bodies_;
  int lastRead_ = -1;
};

void append(TableRow& row, const std::optional<Vec3>& vector) {
  for (int axis = 0; axis < 3; ++axis)
    row.emplace_back(vector ? std::optional(toVector(*vector)[axis]) : std::nullopt);
}

std::vector<TableRow> bodiesTable(const Scene& scene, const std::vector<Frame>& frames) {
  std::vector<TableRow> rows{{"frame", "time", "name", "x",  "y",  "z",  "qx", "qy", "qz", "qw", "vx",
                              "vy",    "vz",   "wx",   "wy", "wz", "fx", "fy", "fz", "tx", "ty", "tz"}};
  for (const auto& [number, measurements, positions, rotations, velocities, spins] : frames) {
    auto named = measurements.bodies.begin();
    for (std::size_t i = 0; i < positions.size(); ++i) {
      TableRow& row = rows.emplace_back(
          TableRow{double(number), measurements.time, nameOf(scene, i), positions[i].x, positions[i].y,
                   positions[i].z, rotations[i].x, rotations[i].y, rotations[i].z, rotations[i].w});
      append(row, velocities[i]);
      append(row, spins[i]);
      const bool isMeasured = named != measurements.bodies.end() && named->name == scene.solids[i].name;
      const BodyReading reading = isMeasured ? *named++ : BodyReading{};
      append(row, reading.force);
      append(row, reading.torque);
    }
  }
  return rows;
}

/// With `everyStep`, a row for each step of the probes that have them.
std::vector<TableRow> probesTable(const Scene& scene, const std::vector<Frame>& frames, bool everyStep) {
  std::vector<TableRow> rows{{"frame", "time"}};
  std::vector<std::size_t> listed;
  for (std::size_t index = 0; index < scene.probes.size(); ++index) {
    const Probe& probe = scene.probes[index];
    if (everyStep && !probe.everyStep) continue;
    listed.push_back(index);
    for (const char* suffix :
         probe.kind == ProbeKind::velocity ? std::vector{".x", ".y", ".z"} : std::vector{""}) {
      std::string column = probe.name + suffix;
      const auto isTaken = [&] {
        return column == "frame" || column == "time" ||
               (column != probe.name && std::ranges::count(scene.probes, column, &Probe::name) > 0);
      };
      while (isTaken()) column.insert(0, "probes.");
      rows[0].emplace_back(column);
    }
  }
  for (const Frame& frame : frames) {
    const std::vector<ProbeReading>& readings = frame.measurements.probes;
    for (std::size_t step = 0; step < (everyStep ? readings.at(listed.at(0)).steps.size() : 1); ++step) {
      TableRow& row = rows.emplace_back(TableRow{
          double(frame.number), everyStep ? readings[listed[0]].steps[step].time : frame.measurements.time});
      for (const std::size_t index : listed) {
        const ProbeReading& probe = readings.at(index);
        const ProbeSample sample =
            everyStep ? probe.steps.at(step) : ProbeSample{0, probe.value, probe.velocity};
        if (scene.probes[index].kind == ProbeKind::velocity) {
          append(row, sample.velocity);
        } else {
          row.emplace_back(sample.value);
        }
      }
    }
  }
  return rows;
}

/// In metres, about its anchor.
Mesh triangulated(const Shape& shape, double cell) {
  const RepairedMesh repaired = meshOf(shape, cell);
  Mesh mesh;
  for (const vec3 vertex : repaired.vertices)
    mesh.vertices.push_back({float(vertex.x * cell), float(vertex.y * cell), float(vertex.z * cell)});
  for (const Face& face : repaired.faces) mesh.triangles.push_back(face.corners);
  return mesh;
}

Json describeSolid(const Scene& scene, std::size_t solid) {
  const Shape& shape = scene.solids[solid].shape;
  const std::string name = nameOf(scene, solid);
  if (isMeshed(shape)) return {{"name", name}, {"shape", "mesh"}, {"file", meshName(solid)}};
  return {{"name", name},
          {"shape", std::array{"box", "sphere", "cylinder", "capsule", "plane"}.at(std::size_t(shape.kind))},
          {"size", {shape.size.x, shape.size.y, shape.size.z}},
          {"radius", shape.radius},
          {"height", shape.height}};
}

Json describeFrame(const Frame& frame, const std::vector<Part>& parts) {
  Json json{{"frame", frame.number}, {"time", frame.measurements.time}};
  for (const Part& part : parts) {
    if (part.subject != Subject::solid) json[part.name()] = part.fileOf(frame.number);
  }
  Json& solids = json["solids"] = Json::array();
  for (std::size_t i = 0; i < frame.positions.size(); ++i) {
    const glm::dvec3& position = frame.positions[i];
    const glm::dvec4& turn = frame.rotations[i];
    solids.push_back(
        {{"position", {position.x, position.y, position.z}}, {"rotation", {turn.x, turn.y, turn.z, turn.w}}});
  }
  for (const Part& part : parts) {
    if (part.subject == Subject::solid) solids[part.solid]["file"] = part.fileOf(frame.number);
  }
  return json;
}

Json manifestOf(const Scene& scene, const std::vector<Frame>& frames, const std::vector<Part>& parts) {
  const Vec3& size = scene.domain.size;
  const Vec3& origin = scene.domain.origin;
  const glm::dvec3 color = exp(-colorDepth * toVector(absorptionOf(scene.liquid)));
  Json json{{"format", 1},
            {"unit", "m"},
            {"up", "y"},
            {"fps", exportRate(scene)},
            {"playback", playbackRate(scene)},
            {"color", {color.x, color.y, color.z}},
            {"cell", scene.domain.cell},
            {"size", {size.x, size.y, size.z}},
            {"origin", {origin.x, origin.y, origin.z}},
            {"solids", Json::array()},
            {"frames", Json::array()}};
  for (std::size_t solid = 0; solid < scene.solids.size(); ++solid) {
    json["solids"].push_back(describeSolid(scene, solid));
    if (!scene.solids[solid].visible) json["solids"].back()["visible"] = false;
  }
  for (const Frame& frame : frames) json["frames"].push_back(describeFrame(frame, parts));
  return json;
}

/// ParaView's index of times.
Json seriesOf(const Part& part, const std::vector<Frame>& frames) {
  Json json{{"file-series-version", "1.0"}, {"files", Json::array()}};
  for (const Frame& frame : frames)
    json["files"].push_back({{"name", part.fileOf(frame.number)}, {"time", frame.measurements.time}});
  return json;
}

}  // namespace

std::vector<path> indexFilesOf(const Scene& scene, const ExportOptions& options) {
  const std::vector<Part> parts = partsOf(scene, options);
  std::vector<path> files{bodiesName, probesName, manifestName(parts.front())};
  if (std::ranges::any_of(scene.probes, &Probe::everyStep)) files.emplace_back(probeStepsName);
  for (const Part& part : parts) {
    if (part.format == ExportFormat::vtk) files.emplace_back(seriesName(part));
  }
  for (std::size_t solid = 0; solid < scene.solids.size(); ++solid) {
    if (isMeshed(scene.solids[solid].shape)) files.emplace_back(meshName(solid));
  }
  return files;
}

void writeIndexFiles(const CompiledScene& compiled, const Cache& cache, const std::vector<int>& numbers,
                     const ExportOptions& options, const path& folder) {
  const Scene& scene = compiled.givenScene();
  FrameReader reader(compiled, cache);
  std::vector<Frame> frames(numbers.size());
  std::ranges::transform(numbers, frames.begin(), [&](int number) { return reader.read(number); });
  for (const path& file : indexFilesOf(scene, options)) makeFolders((folder / file).parent_path());

  const std::vector<Part> parts = partsOf(scene, options);
  writeTable(bodiesTable(scene, frames), folder / bodiesName);
  writeTable(probesTable(scene, frames, false), folder / probesName);
  if (std::ranges::any_of(scene.probes, &Probe::everyStep))
    writeTable(probesTable(scene, frames, true), folder / probeStepsName);
  for (const Part& part : parts) {
    if (part.format == ExportFormat::vtk)
      writeWholeFile(folder / seriesName(part), printed(seriesOf(part, frames)));
  }
  for (std::size_t solid = 0; solid < scene.solids.size(); ++solid) {
    const Shape& shape = scene.solids[solid].shape;
    if (isMeshed(shape))
      writeWholeFile(folder / meshName(solid), plyOf(triangulated(shape, scene.domain.cell)));
  }
  writeWholeFile(folder / manifestName(parts.front()), printed(manifestOf(scene, frames, parts)));
}

}  // namespace meniscus
