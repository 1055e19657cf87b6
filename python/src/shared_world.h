#pragma once

#include "bindings.h"
#include "results.h"

namespace meniscus::python {

/// An item of a scene, and its place there: changes to it are overrides of that scene's keys.
struct ItemRecipe {
  std::shared_ptr<const SceneRecipe> recipe;
  std::size_t place = 0;
};
/// By the generations of their ids.
using ItemRecipes = std::map<std::uint32_t, ItemRecipe>;
ItemRecipes itemRecipesOf(const ReadScene& source, const World& world);

inline DeviceOptions deviceNamed(const std::string& name, int threads, bool rayPipeline) {
  DeviceOptions options{.threads = threads, .rayPipeline = rayPipeline};
  chooseDevice(options, name);
  return options;
}

struct SharedWorld {
  SharedWorld(ReadScene read, const std::string& device, int threads, bool rayPipeline)
      : source(std::move(read)),
        world(withoutGil([&] { return World(source.scene, deviceNamed(device, threads, rayPipeline)); })) {}

  template <class Work>
  auto use(const Work& work) {
    return turns.take([&] { return std::invoke(work, world); });
  }

  bool stepToward(double time) {
    return use([&](World& own) { return own.stepToward(time); });
  }
  void advanceTo(double time) {
    while (stepToward(time)) heedSignals();
  }

  void moveSolid(const std::string& name, double time, std::optional<Vec3> position,
                 std::optional<Vec3> rotation) {
    use([&](World& own) { own.moveSolid(name, {time, position, rotation}); });
  }
  void moveVertices(const std::string& name, double time, const py::object& vertices) {
    const Rows<Vec3> given = rowsOf<Vec3, double>(vertices, "vertices");
    use([&](World& own) { own.moveVertices(name, time, given.rows); });
  }
  void setBodyLoad(const std::string& name, const Vec3& force, const Vec3& torque) {
    use([&](World& own) { own.setBodyLoad(name, force, torque); });
  }
  void setEmitterOn(std::size_t emitter, bool isOn) {
    use([&](World& own) { own.setEmitterOn(emitter, isOn); });
  }

  py::object measure(bool surface) {
    return toPython(
        use([&](World& own) { return own.measure(surface ? WithSurface::yes : WithSurface::no); }));
  }
  py::object body(const std::string& name) {
    return toPython(use([&](World& own) { return own.body(name); }));
  }
  py::object sampleSurface(const py::object& points) {
    const Rows<Vec3> given = rowsOf<Vec3, double>(points, "points");
    return toPython(use([&](World& own) { return own.sampleSurface(given.rows); }), given.shape);
  }
  py::object surfaceMesh() {
    return toPython(
        use([&](World& own) { return (exporter ? *exporter : exporter.emplace(own)).surface(); }));
  }

  ReadScene source;
  World world;
  std::optional<Exporter> exporter;  ///< It keeps its memory from mesh to mesh.
  Turns turns;
  ItemRecipes items = itemRecipesOf(source, world);
  SceneRecipe liquid = source.recipe;
  decltype(SceneRecipe::meshes) meshes = source.recipe.meshes;
};

/// A method of World with no arguments, whose result pybind11 converts.
template <auto method>
auto plain(SharedWorld& self) {
  return self.use(method);
}

/// One whose result is an array, or a class of results.py.
template <auto method>
py::object converted(SharedWorld& self) {
  return toPython(self.use(method));
}

void bindLiveWorld(py::module_& module, py::class_<SharedWorld>& world);

}  // namespace meniscus::python
