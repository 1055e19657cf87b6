// The parts of the module `meniscus._core`. Its types are in _core.pyi.
#pragma once

#include <mutex>

#include "convert.h"
#include "meniscus/scene_file.h"
#include "meniscus/world.h"

namespace meniscus::python {

/// A valid scene, and what it was read from.
struct ReadScene {
  SceneRecipe recipe;
  Scene scene;
};

/// Vertices and triangles, by the name that a shape's `file` uses.
using MeshArrays = std::map<std::string, std::pair<py::object, py::object>>;

/// A function of _toml.py.
py::object toml(const char* function);
SceneRecipe recipeOf(const MeshArrays& meshes, const py::dict& tables);
/// For values that were written in Python, of which no line of TOML should be named.
ReadScene readFromPython(SceneRecipe recipe);

/// Lets Python's threads take turns with an object, while the others run.
class Turns {
 public:
  template <class Work>
  auto take(const Work& work) {
    return withoutGil([&] {
      const std::scoped_lock lock(mutex_);
      return work();
    });
  }
  /// For a destructor. It keeps the GIL, which whoever has the turn does not need.
  std::unique_lock<std::mutex> wait() { return std::unique_lock(mutex_); }

 private:
  std::mutex mutex_;
};

void bindScene(py::module_& module);
void bindWorld(py::module_& module);
void bindPipes(py::module_& module);

}  // namespace meniscus::python
