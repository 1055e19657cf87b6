// Scenes. Python's values become TOML, so its keys, defaults and messages are those of a scene file.
#include "bindings.h"

namespace meniscus::python {
namespace {

using Path = std::filesystem::path;

ReadScene fromTables(const MeshArrays& meshes, const py::kwargs& tables) {
  return readFromPython(recipeOf(meshes, tables));
}

ReadScene load(const Path& fileOrName) {
  return withoutGil([&] {
    SceneRecipe recipe = readRecipe(fileOrName);
    recipe.folder = std::filesystem::current_path() / recipe.folder;  // `replace` may follow a `chdir`.
    Scene scene = sceneOf(recipe);
    return ReadScene{std::move(recipe), std::move(scene)};
  });
}

ReadScene replace(const ReadScene& self, const py::object& values) {
  SceneRecipe recipe = self.recipe;
  for (const py::handle assignment : toml("assignments")(values))
    recipe.overrides.push_back(assignment.cast<std::string>());
  return readFromPython(std::move(recipe));
}

py::object estimateOf(const ReadScene& self) {
  const SceneEstimate needs = withoutGil([&] { return estimate(self.scene); });
  return result("Estimate")("particles"_a = needs.particles, "cells"_a = py::tuple(py::cast(needs.cells)),
                            "bytes"_a = needs.bytes, "warnings"_a = needs.warnings,
                            "steps"_a = py::tuple(py::cast(needs.steps)));
}

std::vector<double> frameTimes(const ReadScene& self) {
  std::vector<double> times(frameCount(self.scene.time));
  for (std::size_t frame = 0; frame < times.size(); ++frame)
    times[frame] = double(frame) / self.scene.time.fps;
  return times;
}

}  // namespace

py::object toml(const char* function) { return py::module_::import("meniscus._toml").attr(function); }

ReadScene readFromPython(SceneRecipe recipe) try {
  Scene scene = withoutGil([&] { return sceneOf(recipe); });
  return {std::move(recipe), std::move(scene)};
} catch (const SceneFileError& error) {
  throw SceneError(error.cause());
}

SceneRecipe recipeOf(const MeshArrays& meshes, const py::dict& tables) {
  SceneRecipe recipe{.name = "Scene()",
                     .text = toml("document")(tables).cast<std::string>(),
                     .folder = std::filesystem::current_path()};
  for (const auto& [name, arrays] : meshes) {
    std::vector<Vec3> vertices;
    for (const auto& [x, y, z] : rowsOf<std::array<double, 3>>(arrays.first, "vertices").rows)
      vertices.push_back({x, y, z});
    recipe.meshes[{name, UpAxis::y}] = std::make_shared<Mesh>(
        makeMesh(vertices, rowsOf<std::array<std::uint32_t, 3>>(arrays.second, "triangles").rows));
  }
  return recipe;
}

void bindScene(py::module_& module) {
  py::class_<ReadScene>(module, "Scene", "What to simulate and how to picture it. It never changes.")
      .def(py::init(&fromTables), "meshes"_a = py::dict(),
           "Each keyword is a table of a scene file, as a dict or a list of them. `meshes` gives "
           "(vertices, triangles) by the name that a shape's `file` uses.")
      .def_static("load", &load, "file_or_name"_a, "Reads a TOML file or a built-in scene.")
      .def_static("built_in_names", &builtInSceneNames)
      .def("replace", &replace, "values"_a, R"(A copy with other values, as in {"domain.cell": 0.02}.)")
      .def("estimate", &estimateOf, "Counts what a World would hold, without making one.")
      .def_property_readonly("frame_times", &frameTimes, "From 0 to the duration, in seconds.")
      .def_property_readonly("size", [](const ReadScene& self) { return self.scene.domain.size; })
      .def_property_readonly("origin", [](const ReadScene& self) { return self.scene.domain.origin; })
      .def_property_readonly("cell", [](const ReadScene& self) { return self.scene.domain.cell; });
}

}  // namespace meniscus::python
