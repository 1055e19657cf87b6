#include "io/scene/shape_keys.h"

#include "meniscus/scene_file.h"

namespace meniscus {
namespace {

std::shared_ptr<const Mesh> meshIn(const TableReader& table, const std::string& file,
                                   const std::optional<std::string>& clip, UpAxis up) try {
  const std::filesystem::path path = pathFrom(table.source().folder, file);
  auto& meshes = table.source().document->recipe().meshes;
  // A name may have a "#" of its own.
  std::error_code absent;
  const bool isSequence = path.filename().string().find('#') != std::string::npos && !exists(path, absent);
  std::shared_ptr<const Mesh>& mesh = meshes[{clip ? animatedName(file, *clip) : file, up}];
  if (!mesh)
    mesh = isSequence ? loadMeshSequence(path, up)
           : clip     ? loadAnimatedMesh(path, *clip, up)
                      : loadMesh(path, up);
  return mesh;
} catch (const InputError& error) {
  throw SceneError(table.path() + ".file", error.what());
}

void readMesh(TableReader& table, Shape& shape, OnlyFor isMesh) {
  UpAxis up = UpAxis::y;
  std::optional<std::string> file;
  std::variant<bool, std::string> animation = false;
  table.choose("up", up, {{"y", UpAxis::y}, {"z", UpAxis::z}}, isMesh);
  table.require("file", file, isMesh);
  table.read("animation", animation, isMesh);
  std::optional<std::string> clip;
  if (animation != decltype(animation)(false)) clip = animation.index() == 0 ? "" : std::get<1>(animation);
  if (file) shape.mesh = meshIn(table, *file, clip, up);

  const OnlyFor isAnimated{clip || isDeforming(shape), "a mesh with an animation, or a sequence"};
  table.read("animation_speed", shape.animationSpeed, isAnimated);
  table.read("animation_loop", shape.animationLoop, isAnimated);
  // A sequence has a file for each of the scene's frames.
  if (isDeforming(shape) && file.value_or("").find('#') != std::string::npos &&
      shape.mesh->interval == Mesh().interval)
    shape.animationSpeed *= std::max(table.source().scene->time.fps, 0.0) * shape.mesh->interval;
}

}  // namespace

void readOutline(TableReader& table, Shape& shape, OnlyFor hasShape) {
  table.choose("shape", shape.kind,
               {{"box", ShapeKind::box},
                {"sphere", ShapeKind::sphere},
                {"cylinder", ShapeKind::cylinder},
                {"capsule", ShapeKind::capsule},
                {"prism", ShapeKind::prism},
                {"plane", ShapeKind::plane},
                {"mesh", ShapeKind::mesh}},
               hasShape);
  const auto onlyFor = [&](bool holds, const char* what) {
    return hasShape.holds ? OnlyFor{holds, what} : hasShape;
  };
  const bool isRod =
      shape.kind == ShapeKind::cylinder || shape.kind == ShapeKind::capsule || shape.kind == ShapeKind::prism;
  const OnlyFor box = onlyFor(shape.kind == ShapeKind::box, R"(shape = "box")");
  const OnlyFor rod = onlyFor(isRod, R"(shape = "cylinder", "capsule" or "prism")");
  const OnlyFor round = onlyFor(isRod || shape.kind == ShapeKind::sphere,
                                R"(shape = "sphere", "cylinder", "capsule" or "prism")");
  const OnlyFor mesh = onlyFor(shape.kind == ShapeKind::mesh, R"(shape = "mesh")");

  table.read("rotation", shape.rotation, hasShape);
  table.require("size", shape.size, box);
  table.require("radius", shape.radius, round);
  table.require("height", shape.height, rod);
  table.read("wall", shape.wall,
             onlyFor(shape.kind == ShapeKind::cylinder || shape.kind == ShapeKind::box,
                     R"(shape = "cylinder" or "box")"));
  table.read("scale", shape.scale, mesh);
  table.choose("inside", shape.inside,
               {{"auto", Inside::automatic}, {"solid", Inside::solid}, {"shell", Inside::shell}}, mesh);
  table.read("thickness", shape.thickness, mesh);
  readMesh(table, shape, mesh);
}

void readShape(TableReader& table, Shape& shape) {
  readOutline(table, shape);
  table.read("position", shape.position);
}

void readKeyframe(TableReader& table, Keyframe& keyframe) {
  table.require("time", keyframe.time);
  table.read("position", keyframe.position);
  table.read("rotation", keyframe.rotation);
}

}  // namespace meniscus
