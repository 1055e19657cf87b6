// The keys of [camera] and [render]. Their ranges are in scene/camera_checks.cpp.
#include "io/scene/camera_keys.h"
#include <algorithm>
#include "io/mesh/camera_file.h"
#include "io/scene/scene_document.h"
#include "meniscus/error.h"

namespace meniscus {
namespace {

void readRetimeKey(TableReader& table, RetimeKey& key) {
  table.require("frame", key.frame);
  table.require("time", key.time);
}

void readKeyframe(TableReader& table, CameraKeyframe& keyframe) {
  table.require("time", keyframe.time);
  table.read("position", keyframe.position);
  table.read("target", keyframe.target);
  table.read("fov", keyframe.fov);
  table.read("roll", keyframe.roll);
  table.read("focus", keyframe.focus);
}

/// The recipe keeps it as a mesh; see `loadCameraRig`.
void readCameraFile(TableReader& table, const std::string& file, Camera& camera) try {
  std::shared_ptr<const Mesh>& rig = table.source().document->recipe().meshes[{file + "|camera", UpAxis::y}];
  if (!rig) rig = loadCameraRig(pathFrom(table.source().folder, file));
  const Domain& domain = table.source().scene->domain;
  camera.keyframes = keyframesOfRig(*rig, toVector(domain.origin) + toVector(domain.size) / 2.0);
} catch (const InputError& error) {
  throw SceneError(table.path() + ".file", error.what());
}

}  // namespace

void readCamera(TableReader& table, Camera& camera) {
  table.read("position", camera.position);
  table.read("target", camera.target);
  table.read("fov", camera.fov);
  table.tableList("keyframes", camera.keyframes, readKeyframe);
  table.read("shutter", camera.shutter);
  table.read("follow", camera.follow);
  table.read("roll", camera.roll);
  table.read("aperture", camera.aperture);
  table.read("focus", camera.focus);
  std::optional<std::string> file;
  const bool isPlaced = std::ranges::any_of(std::array{"position", "target", "fov", "roll", "keyframes"},
                                            [&](const char* key) { return table.has(key); });
  table.read("file", file, {!isPlaced, "a camera without a position, target, fov, roll or keyframes"});
  if (file) readCameraFile(table, *file, camera);
}

void readRender(TableReader& table, Render& render) {
  table.read("size", render.size);
  table.read("samples", render.samples);
  table.choose(
      "mode", render.mode,
      {{"offline", RenderMode::offline}, {"realtime", RenderMode::realtime}, {"draft", RenderMode::draft}});
  table.choose("quality", render.quality,
               {{"native", Quality::native},
                {"quality", Quality::quality},
                {"balanced", Quality::balanced},
                {"performance", Quality::performance}});
  table.choose("denoiser", render.denoiser,
               {{"filter", Denoiser::filter}, {"oidn", Denoiser::oidn}, {"none", Denoiser::none}});
  table.read("restir", render.restir);
  table.read("photons", render.photons);
  table.read("interpolate", render.interpolate);
  table.choose("view", render.view,
               {{"shaded", Shading::shaded},
                {"normals", Shading::normals},
                {"bricks", Shading::bricks},
                {"motion", Shading::motion},
                {"caustics", Shading::caustics}});
  table.read("exposure", render.exposure);
  table.read("glare", render.glare);
  table.choose("format", render.format, {{"png", PictureFormat::png}, {"exr", PictureFormat::exr}});
  table.read("transparent", render.transparent);
  table.read("playback", render.playback);
  table.tableList("retime", render.retime, readRetimeKey);
}

}  // namespace meniscus
