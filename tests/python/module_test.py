"""The Python module, against answers known in advance and against the program."""

import ast
import dataclasses
import gc
import json
import os
import re
import signal
import subprocess
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import meniscus
from meniscus import _core

POOL: dict[str, Any] = {
    "domain": {"size": (0.4, 0.4, 0.4), "cell": 0.04},
    "time": {"duration": 1},
    "fill": [{"size": np.array([0.4, 0.2, 0.4]), "position": [0.2, np.float64(0.1), 0.2]}],
    "render": {"size": (48, 32), "samples": np.int64(1)},
}


def world_of(scene: meniscus.Scene) -> meniscus.World:
    return meniscus.World(scene, device="cpu", threads=1)


def pool(**tables: Any) -> meniscus.World:  # noqa: ANN401
    return world_of(meniscus.Scene(**POOL | tables))


class Scenes(unittest.TestCase):
    def test_replace_leaves_the_original(self) -> None:
        dam = meniscus.Scene.load("dam")
        coarse = dam.replace({"domain.cell": 0.1, "time": {"duration": 1, "fps": 2}})
        self.assertEqual((dam.estimate().particles, coarse.estimate().particles), (100_000, 6400))
        self.assertEqual(coarse.frame_times, [0, 0.5, 1])

    def test_text_stays_text(self) -> None:
        for name in ('a "b"\\\n[c] = é 💧\x7f', "12", "true"):
            scene = meniscus.Scene(**POOL, probe=[{"name": name, "kind": "front", "position": None}])
            for each in (scene, scene.replace({"probe[0].name": name})):
                self.assertEqual(list(world_of(each).measure(surface=False).probes), [name])

    def test_a_mesh_from_arrays_displaces_its_volume(self) -> None:
        corners = 0.16 * np.array(list(np.ndindex(2, 2, 2)))
        sides = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
        cube = (corners, np.vstack([sides[:, :3], sides[:, [0, 2, 3]]]))
        world = pool(meshes={"rock": cube}, solid=[{"shape": "mesh", "file": "rock", "position": (0.12, 0, 0.12)}])
        assert_allclose(0.032 - world.particles().volumes.sum(), 0.16**3, rtol=0.02)

    def test_errors_have_a_type_a_key_and_a_mend(self) -> None:
        with self.assertRaisesRegex(meniscus.SceneError, r"^fill\[0\].radios: .*radius") as caught:
            pool(fill=[{"shape": "sphere", "radios": 1}])
        self.assertEqual(caught.exception.key, "fill[0].radios")
        with self.assertRaisesRegex(meniscus.SceneError, "^domain.cell: "):
            world_of(meniscus.Scene.load("dam").replace({"domain.cell": 1e-4}))
        with self.assertRaisesRegex(ValueError, r"fill\[0\].size: .* not set"):
            pool(fill=[{"size": {1, 2, 3}}])
        with self.assertRaisesRegex(meniscus.InputError, "threads"):
            meniscus.World(meniscus.Scene(**POOL), threads=-2)
        with self.assertRaisesRegex(meniscus.InputError, r"points must have the shape \(\.\.\., 3\)"):
            pool().sample_surface([[0.1, 0.1]])
        with self.assertRaises(meniscus.OutputError):
            meniscus.write_png(np.zeros((1, 1, 4), np.uint8), Path(__file__) / "picture.png")


class Worlds(unittest.TestCase):
    def test_arrays_describe_the_pool_and_outlive_it(self) -> None:
        world = pool()
        particles, mesh = world.particles(), world.surface_mesh()
        samples = world.sample_surface([[(0.2, 0.1, 0.2), (0.2, 0.3, 0.2), (0.5, 0.1, 0.2)]] * 2)
        del world
        gc.collect()
        assert_array_equal(np.sort(particles.ids), np.arange(4000))
        assert_allclose(particles.positions.mean(0), (0.2, 0.1, 0.2), atol=1e-3)
        assert_allclose(np.linalg.det(mesh.positions[mesh.triangles]).sum() / 6, 0.032, rtol=0.01)
        assert_array_equal(samples.inside, [[True, False, False]] * 2)
        assert_allclose(samples.levels, [[0.2, 0.2, np.nan]] * 2, atol=1e-3)
        assert_allclose(samples.normals[1, 1], (0, 1, 0), atol=0.01)
        self.assertEqual(pool(fill=None).particles().positions.shape, (0, 3))

    def test_solids_and_emitters_obey(self) -> None:
        ball = {"shape": "sphere", "radius": 0.05}
        world = pool(
            fill=None,
            emitter=[{"position": (0.3, 0.3, 0.3), "radius": 0.05}],
            solid=[
                ball | {"name": "hand", "position": (0.1, 0.1, 0.3), "keyframes": [{"time": 0}]},
                ball | {"name": "kite", "position": (0.1, 0.2, 0.1), "density": 1000},
            ],
        )
        world.set_emitter_on(0, False)
        world.move_solid("hand", time=0.2, position=np.array([0.3, 0.1, 0.3]))
        world.set_body_load("kite", force=(0, 9.81 * 1000 * 4 / 3 * np.pi * 0.05**3, 0))
        world.advance_to(0.1)
        assert_allclose(world.body("hand").position, (0.2, 0.1, 0.3))
        assert_allclose(world.body("kite").position, (0.1, 0.2, 0.1), atol=1e-5)
        self.assertEqual(world.measure().particles, 0)

    def test_a_view_keeps_its_world_and_fills_a_buffer(self) -> None:
        view = meniscus.View(pool())
        gc.collect()
        out = np.zeros((32, 48, 4), np.uint8)
        self.assertIs(view.render(out), out)
        assert_array_equal(out, pool().render())
        for wrong in (out[::-1], np.zeros((48, 32, 4), np.uint8), out.astype(float)):
            self.assertRaises(meniscus.InputError, view.render, wrong)

        view.set_looks(meniscus.Scene(**POOL).replace({"render.size": (9, 7)}))
        view.set_camera(position=(0.2, 1.2, 0.21), target=(0.2, 0.2, 0.2), fov=5)
        assert_allclose(view.render_layers().depth, np.ones((7, 9)), atol=0.01)

    def test_it_matches_the_program_and_reads_its_cache(self) -> None:
        splash = Path(__file__).parents[1] / "io/export/splash.toml"
        scene = meniscus.Scene.load(splash).replace({"time.duration": 0.25})
        with tempfile.TemporaryDirectory() as folder:
            options = ["--set", "time.duration=0.25", "--device", "cpu", "--threads", "1", "--cache", "-o", folder]
            subprocess.run([os.environ["MENISCUS_PROGRAM"], "simulate", splash, *options], check=True)
            report = json.loads(Path(folder, "report.json").read_text())
            world = world_of(scene)
            for time, frame in zip(scene.frame_times, report["frames"], strict=True):
                world.advance_to(time)
                measured = world.measure()
                self.assertEqual(json.loads(json.dumps(dataclasses.asdict(measured))), frame)

            cache = meniscus.Cache(folder)
            loaded = world_of(cache.scene)
            cache.load(cache.frames - 1, loaded)
            self.assertEqual((world.state_hash(), loaded.state_hash()), (report["state_hash"],) * 2)
            self.assertEqual(cache.measurements(cache.frames - 1), measured)
            self.assertRaisesRegex(meniscus.InputError, "has changed", cache.load, 0, pool())
            loaded.set_gravity((0, -1, 0))
            self.assertRaisesRegex(meniscus.InputError, "has been edited", cache.load, 0, loaded)

    def test_another_thread_runs_meanwhile_and_ctrl_c_stops_it(self) -> None:
        world = pool()

        def interrupt() -> None:
            while world.steps < 3:
                pass
            signal.raise_signal(signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=interrupt).start()
        self.assertRaises(KeyboardInterrupt, world.advance_to, 300)
        self.assertLess(world.time, 300)
        self.assertTrue(world.step_toward(300))

    def test_threads_that_share_a_world_take_turns(self) -> None:
        shared, alone = pool(), pool()
        with ThreadPoolExecutor(3) as threads:
            list(threads.map(shared.advance_to, [0.5] * 3))
        alone.advance_to(0.5)
        self.assertEqual(shared.state_hash(), alone.state_hash())


class LiveWorlds(unittest.TestCase):
    def test_things_come_change_and_go(self) -> None:
        world = pool(solid=[{"shape": "plane", "position": (0, -1, 0)}, {"size": (0.1, 0.1, 0.1), "decor": True}])
        first, floor = world.solids
        world.teleport(first, position=(0.2, 0.3, 0.2))
        world.set(first, size=(0.2, 0.05, 0.2))
        tap = world.add_emitter(position=(0.06, 0.35, 0.06), radius=0.04, speed=1)
        saved = world.save()
        world.set(tap, speed=2)
        self.assertEqual(world.tick(0.1).simulated, 0.1)
        assert_allclose(world.counters().emitted, np.pi * 0.04**2 * 0.2, rtol=0.01)
        hits = world.cast_rays([(0.2, 1, 0.2), (0.35, 1, 0.35), (2, 1, 2)], (0, -1, 0))
        assert_allclose(hits.distances, [0.675, 0.8, 2], atol=0.01)
        self.assertEqual(hits.solids, [first, None, floor])

        world.remove(tap)
        self.assertRaises(meniscus.StaleIdError, world.set, tap, speed=3)
        self.assertRaises(meniscus.SceneError, world.add_drain, sise=(1, 1, 1))
        world.restore(saved)
        world.set(tap, radius=0.05)
        world.begin_tick(0.1)
        self.assertRaises(meniscus.BusyError, world.counters)
        world.end_tick()
        assert_allclose(world.counters().emitted, np.pi * 0.05**2 * 0.1, rtol=0.01)

    def test_oil_under_the_moons_gravity_lifts_a_hosted_box_as_archimedes_says(self) -> None:
        world = pool(fill=None)
        world.set_liquid(density=900)
        world.set_gravity((0, -1.62, 0))
        box = world.add_solid(size=(0.16, 0.08, 0.16), position=(0.2, 0.12, 0.2), density=900, hosted=True)
        assert_allclose(world.add_liquid(shape="plane", position=(0, 0.28, 0)), 0.0448 - 0.002048, rtol=0.005)
        world.keep_fields()
        world.set_host_state(box, position=(0.2, 0.12, 0.2))
        world.tick(0.1)
        assert_allclose(world.take_impulse(box)[0][1], 900 * 1.62 * 0.002048 * 0.1, rtol=0.03)
        fields = world.fields()
        assert_allclose(fields.pressures, 900 * 1.62 * (0.28 - fields.centres[:, 1]), atol=6)


class Pipes(unittest.TestCase):
    def test_liquid_runs_downhill_and_is_accounted_for(self) -> None:
        tanks = [meniscus.Tank(inflow=2), meniscus.Tank(capacity=500)]
        network = meniscus.PipeNetwork(tanks, [meniscus.Pipe(0, 1)], cells_per_pipe=16)
        network.step(10.5)
        assert_allclose(network.supplied(), (21, 0), atol=1e-3)
        assert_allclose(network.fills().sum() + network.tank_levels().sum(), 21, atol=1e-3)
        self.assertEqual(network.fills().shape, (1, 16))
        self.assertGreater(network.tank_levels()[1], 15)
        self.assertRaises(meniscus.InputError, network.aim_pipe, 1, (0, 1, 0))


class Stubs(unittest.TestCase):
    def expect_same(self, stubs: list[ast.stmt], owner: object) -> None:
        named = {node.name: node for node in stubs if isinstance(node, ast.ClassDef | ast.FunctionDef)}
        self.assertEqual(set(named) - {"__init__"}, {name for name in vars(owner) if not name.startswith("_")})
        for name, node in named.items():
            real = getattr(owner, name)
            if isinstance(node, ast.ClassDef):
                self.expect_same(node.body, real)
            elif not isinstance(real, property):
                signatures = re.findall(rf"^(?:\d\. )?{name}\(.*", real.__doc__, re.MULTILINE)  # One for each overload.
                arguments = [argument.arg for argument in node.args.args + node.args.kwonlyargs]
                self.assertIn(
                    (arguments, bool(node.args.kwonlyargs)),
                    [(re.findall(r"(\w+): ", signature), " *, " in signature) for signature in signatures],
                )

    def test_they_name_every_function_and_argument(self) -> None:
        self.expect_same(ast.parse(Path(_core.__file__).with_name("_core.pyi").read_text()).body, _core)


if __name__ == "__main__":
    unittest.main()
