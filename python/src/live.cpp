// A world that changes as it runs. Its items are given with the keys of a scene file.
#include <numeric>
#include <variant>

#include "shared_world.h"

namespace meniscus::python {
namespace {

using Rotation = std::array<double, 4>;

struct AnyId {
  bool operator==(const AnyId&) const = default;
  std::uint32_t generation() const {
    return std::visit([](auto own) { return own.generation; }, id);
  }
  template <class Item>
  Id<Item> as() const;

  std::variant<Id<Solid>, Id<Emitter>, Id<Drain>, Id<Force>> id;
};

constexpr std::array tableNames{"solid", "emitter", "drain", "force"};

template <class Item>
constexpr std::size_t kindOf = decltype(AnyId::id)(Id<Item>()).index();

template <class Item>
Id<Item> AnyId::as() const {
  if (id.index() != kindOf<Item>)
    throw InputError(std::string("that id is of no ") + tableNames[kindOf<Item>]);
  return std::get<Id<Item>>(id);
}

template <class Item>
const std::vector<Item>& itemsOf(const Scene& scene) {
  return std::get<kindOf<Item>>(std::tie(scene.solids, scene.emitters, scene.drains, scene.forces));
}

struct SavedState {
  Snapshot snapshot;
  ItemRecipes items;
  SceneRecipe liquid;
};

Quaternion quaternionOf(const Rotation& given) { return {given[0], given[1], given[2], given[3]}; }

/// A scene with only that item, last in its list. It has a stand-in for any parent.
ReadScene sceneWith(SharedWorld& self, const char* table, const MeshArrays& meshes, const py::dict& keys) {
  const Domain& domain = self.source.scene.domain;
  const py::dict tables(
      "domain"_a = py::dict("size"_a = domain.size, "cell"_a = domain.cell, "origin"_a = domain.origin),
      "time"_a = py::dict("duration"_a = self.source.scene.time.duration));
  tables["solid"] = py::list();
  tables[table] = py::list();
  if (keys.contains("parent"))
    tables["solid"].attr("append")(py::dict("name"_a = keys["parent"], "size"_a = domain.size));
  tables[table].attr("append")(keys);
  SceneRecipe recipe = recipeOf(meshes, tables);
  recipe.meshes.insert(self.meshes.begin(), self.meshes.end());  // So that none is read or baked again.
  ReadScene read = readFromPython(std::move(recipe));
  self.meshes = read.recipe.meshes;
  return read;
}

ReadScene withChanges(SceneRecipe recipe, const std::string& table, const py::dict& keys) {
  for (const auto& [key, value] : keys) {
    const std::string path = table + '.' + key.cast<std::string>();
    std::erase_if(recipe.overrides,
                  [&](const std::string& earlier) { return earlier.starts_with(path + '='); });
    recipe.overrides.push_back(
        toml("assignments")(py::dict(py::arg(path.c_str()) = value))[py::int_(0)].cast<std::string>());
  }
  return readFromPython(std::move(recipe));
}

template <class Item>
AnyId add(SharedWorld& self, const MeshArrays& meshes, const py::kwargs& keys) {
  ReadScene read = sceneWith(self, tableNames[kindOf<Item>], meshes, keys);
  const std::vector<Item>& items = itemsOf<Item>(read.scene);
  const Id<Item> id = self.use([&](World& world) { return world.add(items.back()); });
  self.items[id.generation] = {std::make_shared<SceneRecipe>(std::move(read.recipe)), items.size() - 1};
  return {id};
}

void remove(SharedWorld& self, const AnyId& any) {
  self.use([&](World& world) { std::visit([&](auto id) { world.remove(id); }, any.id); });
  self.items.erase(any.generation());
}

template <class Item>
void set(SharedWorld& self, Id<Item> id, const py::dict& keys) {
  const Item last = self.use([&](World& world) { return world.get(id); });
  const ItemRecipe own = self.items.at(id.generation);
  ReadScene read = withChanges(
      *own.recipe, std::string(tableNames[kindOf<Item>]) + '[' + std::to_string(own.place) + ']', keys);
  Item next = itemsOf<Item>(read.scene)[own.place];
  if constexpr (std::is_same_v<Item, Solid>) {  // Steering changes these behind the recipe.
    if (!keys.contains("position")) next.shape.position = last.shape.position;
    if (!keys.contains("rotation")) next.shape.rotation = last.shape.rotation;
    if (!keys.contains("keyframes") && !isFree(next)) next.keyframes = last.keyframes;
  }
  self.use([&](World& world) { world.set(id, next); });
  self.items[id.generation].recipe = std::make_shared<SceneRecipe>(std::move(read.recipe));
}

template <class Item>
std::vector<AnyId> ids(SharedWorld& self) {
  std::vector<AnyId> all;
  for (const Id<Item> id : self.use(&World::ids<Item>)) all.push_back({id});
  return all;
}

template <class Item>
void bindItems(py::class_<SharedWorld>& world) {
  const std::string table = tableNames[kindOf<Item>];
  world
      .def(("add_" + table).c_str(), &add<Item>, "meshes"_a = py::dict(),
           "With the keys of its table in a scene file.")
      .def_property_readonly((table + "s").c_str(), &ids<Item>,
                             "Their ids, in the scene's order but with planes last.");
}

py::object resultOf(const Tick& tick) {
  return result("Tick")(tick.simulated, tick.seconds, tick.steps, tick.isAsleep);
}

py::object castRays(SharedWorld& self, const py::object& origins, const py::object& directions, double reach,
                    bool meetsSolids) {
  const py::sequence both = numpy("broadcast_arrays")(origins, directions);
  const Rows<Vec3> from = rowsOf<Vec3, double>(both[0], "origins");
  const Rows<Vec3> along = rowsOf<Vec3, double>(both[1], "directions");
  std::vector<RayCast> rays(from.rows.size());
  for (std::size_t i = 0; i < rays.size(); ++i) rays[i] = {from.rows[i], along.rows[i], reach, meetsSolids};
  std::vector<double> distances;
  std::vector<std::array<double, 3>> normals;
  py::list solids;
  for (const std::optional<RayHit>& found : self.use([&](World& world) { return world.castRays(rays); })) {
    const RayHit hit = found.value_or(RayHit{.distance = std::numeric_limits<double>::infinity()});
    distances.push_back(hit.distance);
    normals.push_back({hit.normal.x, hit.normal.y, hit.normal.z});
    solids.append(hit.solid ? py::cast(AnyId{*hit.solid}) : py::none());
  }
  return result("RayHits")(unfolded(arrayOf(distances), from.shape), unfolded(arrayOf(normals), from.shape),
                           solids);
}

void bindEdits(py::class_<SharedWorld>& world) {
  bindItems<Solid>(world);
  bindItems<Emitter>(world);
  bindItems<Drain>(world);
  bindItems<Force>(world);
  world.def("remove", &remove, "id"_a)
      .def(
          "set",
          [](SharedWorld& self, const AnyId& any, const py::kwargs& keys) {
            std::visit([&](auto id) { set(self, id, keys); }, any.id);
          },
          "id"_a, "Changes the keys that are given.")
      .def(
          "add_liquid",
          [](SharedWorld& self, const MeshArrays& meshes, const py::kwargs& keys) {
            const Fill fill = sceneWith(self, "fill", meshes, keys).scene.fills[0];
            return self.use([&](World& own) { return own.addLiquid(fill); });
          },
          "meshes"_a = py::dict(), "With the keys of a fill. Returns the m³ that were still empty.")
      .def(
          "remove_liquid",
          [](SharedWorld& self, const MeshArrays& meshes, const py::kwargs& keys) {
            const Shape shape = sceneWith(self, "drain", meshes, keys).scene.drains[0].shape;
            return self.use([&](World& own) { return own.removeLiquid(shape); });
          },
          "meshes"_a = py::dict(), "With the keys of a shape. Returns the m³.")
      .def(
          "set_liquid",
          [](SharedWorld& self, const py::kwargs& keys) {
            ReadScene read = withChanges(self.liquid, "liquid", keys);
            self.use([&](World& own) { own.setLiquid(read.scene.liquid); });
            self.liquid = std::move(read.recipe);
          },
          "Changes the keys that are given.")
      .def(
          "set_gravity",
          [](SharedWorld& self, const Vec3& gravity) {
            self.use([&](World& own) { own.setGravity(gravity); });
          },
          "gravity"_a)
      .def("save",
           [](SharedWorld& self) {
             return SavedState{self.use(&World::save), self.items, self.liquid};
           })
      .def(
          "restore",
          [](SharedWorld& self, const SavedState& saved) {
            self.use([&](World& own) { own.restore(saved.snapshot); });
            self.items = saved.items;
            self.liquid = saved.liquid;
          },
          "snapshot"_a, "The world then steps on to the bits that it reached before.");
}

void bindSteering(py::class_<SharedWorld>& world) {
  const py::arg_v rotation = "rotation"_a = Rotation{0, 0, 0, 1};
  const py::arg_v velocity = "velocity"_a = Vec3{};
  const py::arg_v spin = "spin"_a = Vec3{};
  world
      .def(
          "body_state",
          [](SharedWorld& self, const AnyId& id) {
            const BodyState state = self.use([&](World& own) { return own.bodyState(id.as<Solid>()); });
            const auto [x, y, z, w] = state.rotation;
            return result("BodyState")(state.position, py::make_tuple(x, y, z, w), state.velocity,
                                       state.spin);
          },
          "id"_a)
      .def(
          "teleport",
          [](SharedWorld& self, const AnyId& id, const Vec3& position, const Rotation& turn) {
            self.use([&](World& own) { own.teleport(id.as<Solid>(), position, quaternionOf(turn)); });
          },
          "id"_a, py::kw_only(), "position"_a, rotation,
          "With no splash. The rotation is a quaternion: x, y, z, w.")
      .def(
          "move_to",
          [](SharedWorld& self, const AnyId& id, double time, const Vec3& position, const Rotation& turn) {
            self.use([&](World& own) { own.moveSolid(id.as<Solid>(), time, position, quaternionOf(turn)); });
          },
          "id"_a, py::kw_only(), "time"_a, "position"_a, rotation, "Steadily, to arrive at `time`.")
      .def(
          "set_velocity",
          [](SharedWorld& self, const AnyId& id, const Vec3& linear, const Vec3& angular) {
            self.use([&](World& own) { own.setVelocity(id.as<Solid>(), linear, angular); });
          },
          "id"_a, py::kw_only(), velocity, spin, "The spin is in radians a second.")
      .def(
          "set_body_load",
          [](SharedWorld& self, const AnyId& id, const Vec3& force, const Vec3& torque) {
            self.use([&](World& own) { own.setBodyLoad(id.as<Solid>(), force, torque); });
          },
          "id"_a, py::kw_only(), "force"_a = Vec3{}, "torque"_a = Vec3{})
      .def(
          "set_emitter_on",
          [](SharedWorld& self, const AnyId& id, bool isOn) {
            self.use([&](World& own) { own.setEmitterOn(id.as<Emitter>(), isOn); });
          },
          "emitter"_a, "on"_a)
      .def(
          "set_host_state",
          [](SharedWorld& self, const AnyId& id, const Vec3& position, const Rotation& turn,
             const Vec3& linear, const Vec3& angular) {
            self.use([&](World& own) {
              own.setHostState(id.as<Solid>(), {position, quaternionOf(turn), linear, angular});
            });
          },
          "id"_a, py::kw_only(), "position"_a, rotation, velocity, spin,
          "Of a hosted body, before each tick.")
      .def(
          "take_impulse",
          [](SharedWorld& self, const AnyId& id) {
            const Impulse impulse = self.use([&](World& own) { return own.takeImpulse(id.as<Solid>()); });
            return std::pair(impulse.linear, impulse.angular);
          },
          "id"_a,
          "The linear and the angular one that the liquid has given a hosted body since the last call.");
}

py::object fields(SharedWorld& self) {
  const GridFields kept = self.use(&World::fields);
  return result("Fields")(arrayOf(kept.centres), arrayOf(kept.fractions), arrayOf(kept.pressures),
                          arrayOf(kept.velocities), arrayOf(kept.divergencesBefore),
                          arrayOf(kept.divergencesAfter), arrayOf(kept.divergencesWanted));
}

py::object counters(SharedWorld& self) {
  const Counters found = self.use(&World::counters);
  return result("Counters")(found.particles, found.tiles, found.wetTiles, found.steps,
                            found.pressureIterations, found.filled, found.emitted, found.drained,
                            found.stored, found.isAsleep);
}

}  // namespace

ItemRecipes itemRecipesOf(const ReadScene& source, const World& world) {
  ItemRecipes recipes;
  const auto recipe = std::make_shared<SceneRecipe>(source.recipe);
  const auto note = [&]<class Item>(const std::vector<Item>& items) {
    std::vector<std::size_t> places(items.size());
    std::iota(places.begin(), places.end(), 0);
    if constexpr (std::is_same_v<Item, Solid>)
      std::ranges::stable_partition(
          places, [&](std::size_t place) { return items[place].shape.kind != ShapeKind::plane; });
    for (std::size_t i = 0; const Id<Item> id : world.ids<Item>())
      recipes[id.generation] = {recipe, places[i++]};
  };
  note(source.scene.solids);
  note(source.scene.emitters);
  note(source.scene.drains);
  note(source.scene.forces);
  return recipes;
}

void bindLiveWorld(py::module_& module, py::class_<SharedWorld>& world) {
  py::class_<AnyId>(module, "Id", "Of a solid, an emitter, a drain or a force in one world.")
      .def("__eq__", &AnyId::operator==, py::is_operator())
      .def("__hash__", &AnyId::generation);
  const py::class_<SavedState> snapshot(module, "Snapshot",
                                        "All that a world is at one moment, for that world to go back to.");
  bindEdits(world);
  bindSteering(world);
  const py::arg_v budget = "budget"_a = noBudget;
  world
      .def(
          "tick",
          [](SharedWorld& self, double duration, double most) {
            return resultOf(self.use([&](World& own) { return own.tick(duration, most); }));
          },
          "duration"_a, budget,
          "Advances by `duration`, or in slow motion by as much as fits the budget of seconds.")
      .def(
          "begin_tick",
          [](SharedWorld& self, double duration, double most) {
            self.use([&](World& own) { own.beginTick(duration, most); });
          },
          "duration"_a, budget, "The same on another thread. Until `end_tick`, other calls raise BusyError.")
      .def("end_tick", [](SharedWorld& self) { return resultOf(self.use(&World::endTick)); })
      .def_property_readonly("is_tick_done", &plain<&World::isTickDone>)
      .def("cast_rays", &castRays, "origins"_a, "directions"_a, py::kw_only(), "reach"_a = RayCast().reach,
           "solids"_a = true, "The first crossing of each, into or out of the liquid or a solid.")
      .def(
          "keep_fields",
          [](SharedWorld& self, bool keeps) { self.use([&](World& own) { own.keepFields(keeps); }); },
          "on"_a = true, "While this is on, each step keeps what `fields` gives.")
      .def("fields", &fields)
      .def("counters", &counters);
}

}  // namespace meniscus::python
