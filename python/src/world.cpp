// Worlds, their views, and the caches that fill them.
#include "meniscus/view.h"
#include "shared_world.h"

namespace meniscus::python {
namespace {

/// It takes its world's turns, even to be destroyed, since the two share a device.
class SharedView {
 public:
  explicit SharedView(SharedWorld& world) : turns_(&world.turns) {
    turns_->take([&] { view_.emplace(world.world); });
  }
  ~SharedView() {
    const std::unique_lock turn = turns_->wait();
    view_.reset();
  }

  void setCamera(std::optional<Vec3> position, std::optional<Vec3> target, std::optional<double> fov) {
    turns_->take([&] {
      const Camera now = view_->pose();
      view_->setCamera({.position = position ? position : now.position,
                        .target = target ? target : now.target,
                        .fov = fov.value_or(now.fov),
                        .shutter = view_->camera().shutter});
    });
  }

  void setLooks(const ReadScene& looks) {
    turns_->take([&] {
      view_->setLooks(looks.scene);
      view_->setCamera(looks.scene.camera);
      view_->setSettings(looks.scene.render);
    });
  }

  py::object render(const std::optional<py::buffer>& out) {
    if (!out) return toPython(turns_->take([&] { return view_->render(), view_->image(); }));
    const py::buffer_info bytes = out->request(true);
    if (bytes.format != "B" || PyBuffer_IsContiguous(bytes.view(), 'C') == 0)
      throw InputError("out must be a contiguous array of uint8");
    turns_->take([&] {
      const auto [width, height] = view_->settings().size;
      if (bytes.ndim > 1 && bytes.shape != std::vector<py::ssize_t>{height, width, 4}) {
        throw InputError("out must have the shape (" + std::to_string(height) + ", " + std::to_string(width) +
                         ", 4)");
      }
      view_->render();
      view_->copyTo({static_cast<std::uint8_t*>(bytes.ptr), std::size_t(bytes.size)});
    });
    return *out;
  }

  py::object renderLayers() {
    return toPython(turns_->take([&] { return view_->renderLayers(); }));
  }
  py::object photonLedger() {
    const PhotonLedger ledger = turns_->take([&] { return view_->photonLedger(); });
    return result("PhotonLedger")(ledger.direct, ledger.landed, ledger.absorbed, ledger.escaped);
  }
  void cut() {
    turns_->take([&] { view_->cut(); });
  }

 private:
  Turns* turns_;
  std::optional<View> view_;
};

/// The program is given the folder that holds `cache`, so that will do here too.
Cache openCache(const std::filesystem::path& folder) {
  return Cache(std::filesystem::current_path() / (Cache::isAt(folder) ? folder : folder / "cache"));
}

ReadScene sceneIn(const Cache& cache) {
  SceneRecipe recipe = cache.recipe();
  Scene scene = withoutGil([&] { return cache.sceneWithLooks(recipe); });
  return {std::move(recipe), std::move(scene)};
}

void loadFrame(const Cache& cache, int frame, SharedWorld& target) {
  target.use([&](World& world) {
    cache.requireSameSimulation(target.source.recipe);
    cache.load(frame, world);
  });
}

void loadTime(const Cache& cache, double time, SharedWorld& target) {
  target.use([&](World& world) {
    cache.requireSameSimulation(target.source.recipe);
    Playback(cache, world).seek(time);
  });
}

void writePicture(const py::object& image, const std::filesystem::path& file) {
  if (py::buffer(numpy("asarray")(image)).request().format != "B")
    throw InputError("the image must be of uint8");
  const auto pixels = rowsOf<std::array<std::uint8_t, 4>>(image, "the image");
  if (pixels.shape.size() != 2 || pixels.rows.empty())
    throw InputError("the image must have the shape (height, width, 4), and some pixels");
  const std::uint8_t* first = pixels.rows[0].data();
  withoutGil([&] {
    writePng({int(pixels.shape[1]), int(pixels.shape[0]), {first, first + 4 * pixels.rows.size()}}, file);
  });
}

py::list devices() {
  py::list found;
  for (const DeviceInfo& device : withoutGil(listDevices)) found.append(toPython(device));
  return found;
}

}  // namespace

void bindWorld(py::module_& module) {
  const py::arg_v position = "position"_a = py::none();
  py::class_<SharedWorld> world(module, "World", "A scene in motion. Threads that share one take turns.");
  world
      .def(py::init<ReadScene, std::string, int, bool>(), "scene"_a, py::kw_only(), "device"_a = "auto",
           "threads"_a = 0, "ray_pipeline"_a = true)
      .def("step_toward", &SharedWorld::stepToward, "time"_a,
           "Makes one step, sized so that equal steps would end at `time`. False once it is there.")
      .def("advance_to", &SharedWorld::advanceTo, "time"_a,
           "Steps until `time`. Ctrl-C stops it between steps.")
      .def("move_solid", &SharedWorld::moveSolid, "name"_a, py::kw_only(), "time"_a, position,
           "rotation"_a = py::none(),
           "Takes a solid off its keyframes: it moves steadily to this pose, arrives at `time`, and stays.")
      .def("move_vertices", &SharedWorld::moveVertices, "name"_a, py::kw_only(), "time"_a, "vertices"_a,
           "The same for the vertices of a mesh that deforms, in its own order and units.")
      .def("set_body_load", &SharedWorld::setBodyLoad, "name"_a, py::kw_only(), "force"_a = Vec3{},
           "torque"_a = Vec3{},
           "N and N·m on a free body's centre of mass, in the world's axes, until set again.")
      .def("set_emitter_on", &SharedWorld::setEmitterOn, "emitter"_a, "on"_a)
      .def("measure", &SharedWorld::measure, py::kw_only(), "surface"_a = true,
           "What a report holds for a frame. Without the surface it is quicker, and has no volume.")
      .def("body", &SharedWorld::body, "name"_a, "A named solid's pose, and the liquid's force on it.")
      .def("particles", &converted<&World::particles>)
      .def("sample_surface", &SharedWorld::sampleSurface, "points"_a, "At points of the shape (..., 3).")
      .def("surface_mesh", &SharedWorld::surfaceMesh)
      .def("render", &converted<&World::render>,
           "The scene's own picture: sRGB and alpha, (height, width, 4).")
      .def("state_hash", &plain<&World::stateHash>, "Of every particle's bits.")
      .def("timings", &converted<&World::timings>)
      .def_property_readonly("time", &plain<&World::time>)
      .def_property_readonly("steps", &plain<&World::steps>)
      .def_property_readonly("warnings", &plain<&World::warnings>)
      .def_property_readonly("device", &converted<&World::device>)
      .def_property_readonly(
          "scene", [](const SharedWorld& self) { return self.source; }, "As it was given.");
  bindLiveWorld(module, world);

  py::class_<SharedView>(module, "View",
                         "A camera on a world, whose settings may change from frame to frame.")
      .def(py::init<SharedWorld&>(), "world"_a, py::keep_alive<1, 2>())
      .def("set_camera", &SharedView::setCamera, py::kw_only(), position, "target"_a = py::none(),
           "fov"_a = py::none(),
           "What is left out stays as it is now. After a jump in real time, call `cut`.")
      .def(
          "set_looks", &SharedView::setLooks, "scene"_a,
          "Takes the camera, render settings, lights and materials from a changed copy of the world's scene.")
      .def("render", &SharedView::render, "out"_a = py::none(),
           "As World.render, or into the bytes of `out`.")
      .def("render_layers", &SharedView::renderLayers, "A frame before its tone curve, and its guides.")
      .def("photon_ledger", &SharedView::photonLedger, "Where the last photons' power went.")
      .def("cut", &SharedView::cut, "The next real-time frame owes nothing to earlier ones.");

  py::class_<Cache>(module, "Cache", "A simulation that `meniscus simulate --cache` has baked.")
      .def(py::init(&openCache), "folder"_a)
      .def("load", &loadFrame, "frame"_a, "world"_a, "Puts a world of this scene in the frame's state.")
      .def("seek", &loadTime, "time"_a, "world"_a, "The same for any time, with the particles interpolated.")
      .def(
          "measurements", [](const Cache& self, int frame) { return toPython(self.measurements(frame)); },
          "frame"_a, "As they were taken while baking.")
      .def_property_readonly("frames", &Cache::frames, "How many there are now.")
      .def_property_readonly("scene", &sceneIn);

  module.def("devices", &devices, "The CPU, then every usable Vulkan device, best first.");
  module.def("write_png", &writePicture, "image"_a, "file"_a, "The file appears whole or not at all.");
}

}  // namespace meniscus::python
