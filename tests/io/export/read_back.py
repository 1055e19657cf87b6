"""Exports, as meshio, OpenVDB and Blender read them, against the engine's report and answers known in advance."""

import csv
import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import meshio
import numpy as np
import pyopenvdb
from numpy.testing import assert_allclose, assert_array_equal, assert_array_less
from numpy.typing import NDArray

HERE = Path(__file__).absolute().parent
PROGRAM = Path(os.environ["MENISCUS_PROGRAM"]).absolute()
BPY_PYTHON = os.environ.get("MENISCUS_BPY_PYTHON")
USD_PYTHON = os.environ.get("MENISCUS_USD_PYTHON")
CRATE = '=crate, "é"'


def vectors(mesh: meshio.Mesh, letter: str) -> NDArray[Any]:
    return np.column_stack([mesh.point_data[letter + axis] for axis in "xyz"])


def volume_of(mesh: meshio.Mesh) -> float:
    return float(np.linalg.det(mesh.points[mesh.cells_dict["triangle"]].astype(float)).sum() / 6)


def z_up_bounds(points: NDArray[Any]) -> list[NDArray[Any]]:
    turned = points[:, [0, 2, 1]] * (1, -1, 1)
    return [turned.min(0), turned.max(0)]


def run_in_blender(script: str, *arguments: str | Path) -> None:
    """In Debian's, unless scripts/check-blender names a Python that has `bpy`."""
    options = ["--background", "--factory-startup", "--threads", "1", "--python-exit-code", "1", "--python"]
    blender = [BPY_PYTHON] if BPY_PYTHON else ["blender", *options]
    # Blender takes its Python from PATH, and Debian's has NumPy.
    subprocess.run(
        [*blender, HERE / script, "--", *arguments],
        env=os.environ | {"PATH": "/usr/bin:" + os.environ["PATH"], "PYTHONDONTWRITEBYTECODE": "1"},
        stdout=subprocess.DEVNULL,
        check=True,
    )


class Baked(unittest.TestCase):
    scene: str
    settings: tuple[str, ...] = ()
    folder: Path
    export: Path
    frames: list[dict[str, Any]]

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.export = cls.folder / "export"
        cls.bake_and_export(cls.folder)
        cls.frames = json.loads((cls.folder / "report.json").read_text())["frames"]

    @classmethod
    def bake_and_export(cls, folder: Path, threads: int = 1) -> None:
        settings = (f"--set={setting}" for setting in cls.settings)
        cls.meniscus("simulate", HERE / cls.scene, *settings, "--cache", "-o", folder, threads=threads)
        cls.meniscus("export", folder, "--particles", threads=threads)

    @staticmethod
    def meniscus(*arguments: str | Path, threads: int = 1) -> None:
        subprocess.run([PROGRAM, *arguments, "--device", "cpu", "--threads", str(threads)], check=True)

    def in_blender(self, task: str) -> list[Any]:
        result = self.folder / "blender.json"
        run_in_blender("in_blender.py", self.export, result, task)
        return list(json.loads(result.read_text()))


class Splash(Baked):
    scene = "splash.toml"

    def test_meshes_and_foam_match_the_report(self) -> None:
        manifest = json.loads((self.export / "export.ply.json").read_text())
        self.assertEqual((manifest["unit"], manifest["up"]), ("m", "y"))
        assert_allclose([frame["time"] for frame in manifest["frames"]], np.arange(48) / 24)
        self.assertEqual(len({(self.export / frame["surface"]).read_bytes() for frame in manifest["frames"]}), 48)
        for files, frame in zip(manifest["frames"], self.frames, strict=True):
            surface, particles, diffuse = (
                meshio.read(self.export / files[p]) for p in ("surface", "particles", "whitewater")
            )
            assert_allclose(volume_of(surface), frame["volume"], rtol=0.02)
            assert_allclose(np.linalg.norm(vectors(surface, "n"), axis=1), 1, rtol=1e-5)
            # A few particles may be wedged out of sight, in a solid's thickened wall.
            assert_array_less(np.quantile(particles.points, 0.99, axis=0), surface.points.max(0) + 0.02)
            assert_array_less(surface.points.max(0), particles.points.max(0) + 0.06)
            self.assertEqual(len(set(particles.point_data["id"])), frame["particles"])
            assert_allclose(np.linalg.norm(vectors(particles, "v"), axis=1).max(), frame["max_speed"], rtol=1e-5)
            counts = [frame["whitewater"][kind] for kind in ("foam", "spray", "bubbles")]
            assert_array_equal(np.bincount(diffuse.point_data["kind"], minlength=3), counts)
            foam = diffuse.points[diffuse.point_data["kind"] == 0][:50]
            if len(foam) > 0:
                gaps = np.linalg.norm(foam[:, None] - surface.points, axis=2).min(1)
                self.assertLess(np.median(gaps), 0.04)
        self.assertGreater(max(frame["whitewater"]["foam"] for frame in self.frames), 10)
        first = meshio.read(self.export / "0000.ply").points
        assert_allclose([first.min(0), first.max(0)], [(0, 0, 0), (0.32, 0.48, 0.4)], atol=0.004)

    def test_whitewater_has_an_age_and_a_size(self) -> None:
        diffuse = meshio.read(self.export / "whitewater/0030.ply").point_data
        self.assertTrue(((diffuse["age"] >= 0) & (diffuse["age"] <= 30 / 24)).all())
        self.assertGreater(np.ptp(diffuse["age"]), 0.1)
        self.assertTrue(((diffuse["size"] > 0.034 * 0.04) & (diffuse["size"] < 0.301 * 0.04)).all())

    def test_solids_are_dry_until_the_wave_reaches_them(self) -> None:
        self.meniscus("export", self.folder, "--wetness", "--frames", "0:24:24", "-o", self.folder / "wet")
        before, after = (meshio.read(self.folder / f"wet/export/wetness/{frame:04}.ply") for frame in (0, 24))
        self.assertEqual(before.point_data["wetness"][before.points[:, 0] > 0.4].max(), 0)
        assert_allclose(after.point_data["wetness"].max(), 1, atol=0.02)

    def test_obj_and_vtk_hold_what_ply_does(self) -> None:
        self.meniscus("export", self.folder, "--format", "obj", "--frames", "12")
        obj, ply = meshio.read(self.export / "0012.obj"), meshio.read(self.export / "0012.ply")
        assert_array_equal(obj.cells_dict["triangle"], ply.cells_dict["triangle"])
        assert_array_equal(obj.points.astype(np.float32), ply.points)
        assert_array_equal(obj.point_data["obj:vn"].astype(np.float32), vectors(ply, "n"))
        assert_array_equal(obj.point_data["obj:vt"].astype(np.float32), vectors(ply, "v"))

        self.meniscus("export", self.folder, "--format", "vtk")
        for part in ("particles", "whitewater"):
            series = json.loads((self.export / f"{part}.vtk.series").read_text())["files"]
            self.assertEqual([file["time"] for file in series], [frame["time"] for frame in self.frames])
            vtk, ply = meshio.read(self.export / series[20]["name"]), meshio.read(self.export / part / "0020.ply")
            self.assertEqual(len(vtk.cells_dict["vertex"]), len(ply.points))
            assert_array_equal(vtk.points, ply.points)
            assert_array_equal(vtk.point_data["velocity"], vectors(ply, "v"))
            assert_array_equal(vtk.point_data["id"].ravel(), ply.point_data["id"])

    @unittest.skipIf(os.environ.get("MENISCUS_VDB") == "0", "this build has no OpenVDB")
    def test_vdb_is_a_distance_around_the_same_liquid(self) -> None:
        self.meniscus("export", self.folder, "--format", "vdb", "--frames", "0:12")
        block = pyopenvdb.read(str(self.export / "0000.vdb"), "surface")
        self.assertEqual(block.gridClass, "level set")
        assert_allclose(block.transform.voxelSize(), 0.02)
        heights = [block.getConstAccessor().getValue((6, y, 10)) for y in (12, 22, 23, 24, 25, 26, 29)]
        assert_allclose(heights, [-0.06, -0.04, -0.02, 0, 0.02, 0.04, 0.06], atol=0.001)

        for number in (6, 12):
            grids = {grid.name: grid for grid in pyopenvdb.readAll(str(self.export / f"{number:04}.vdb"))[0]}
            points, quads = grids["surface"].convertToQuads()
            halves = np.vstack((quads[:, [0, 2, 1]], quads[:, [0, 3, 2]]))
            assert_allclose(
                volume_of(meshio.Mesh(points, {"triangle": halves})), self.frames[number]["volume"], rtol=0.02
            )
            particles = meshio.read(self.export / f"particles/{number:04}.ply")
            velocity = grids["velocity"]
            cells = [velocity.transform.worldToIndexCellCentered(point) for point in particles.points.tolist()]
            sampled = np.array([velocity.getConstAccessor().getValue(cell) for cell in cells])
            assert_allclose(sampled.mean(0), vectors(particles, "v").mean(0), atol=0.02)

    def test_tables_match_the_report_and_keep_names_as_text(self) -> None:
        def rows_of(name: str) -> list[dict[str, str]]:
            return list(csv.DictReader((self.export / name).read_text(encoding="utf-8").splitlines()))

        depths = [float(row["'-depth, left"]) for row in rows_of("probes.csv")]
        self.assertEqual(depths, [frame["probes"]["-depth, left"] for frame in self.frames])
        crate = [[float(row[axis]) for axis in "xyz"] for row in rows_of("bodies.csv") if row["name"] == "'" + CRATE]
        self.assertEqual(crate, [frame["bodies"][CRATE]["position"] for frame in self.frames])

    def test_blender_plays_every_frame_with_z_up(self) -> None:
        for number, (seen, frame) in enumerate(zip(self.in_blender("describe"), self.frames, strict=True)):
            assert_allclose(seen["time"], frame["time"])
            self.assertTrue(seen["is_closed"])
            assert_allclose(seen["volume"], frame["volume"], rtol=0.02)
            for name, file in (("Liquid", f"{number:04}.ply"), ("Whitewater", f"whitewater/{number:04}.ply")):
                points = meshio.read(self.export / file).points
                self.assertEqual(seen["counts"][name], len(points))
                if len(points) > 0:
                    assert_allclose(seen["bounds"][name], z_up_bounds(points), atol=1e-6)
            assert_allclose(seen["bounds"]["cup"], [(0.54, -0.26, 0.37), (0.66, -0.14, 0.47)], atol=1e-3)

            # The report turns a body about the fixed X axis, then Y, then Z.
            corners = np.array(np.meshgrid([-0.08, 0.08], [-0.04, 0.04], [-0.06, 0.06])).reshape(3, 8).T
            for axis, angle in enumerate(np.radians(frame["bodies"][CRATE]["rotation"])):
                plane = [(axis + 1) % 3, (axis + 2) % 3]
                corners[:, plane] = corners[:, plane] @ [
                    [np.cos(angle), np.sin(angle)],
                    [-np.sin(angle), np.cos(angle)],
                ]
            assert_allclose(seen["bounds"][CRATE], z_up_bounds(corners + frame["bodies"][CRATE]["position"]), atol=1e-5)


class LongSplash(Baked):
    """With MENISCUS_FULL_SIZE, 200 frames of 145,000 particles."""

    scene = "splash.toml"
    settings = (
        ("domain.cell=0.015", "time.duration=8.3") if "MENISCUS_FULL_SIZE" in os.environ else ("time.duration=0.5",)
    )

    def test_every_edge_has_two_opposite_faces_on_any_threads(self) -> None:
        self.bake_and_export(self.folder / "threaded", threads=4)
        errors = []
        for number, frame in enumerate(self.frames):
            file = self.export / f"{number:04}.ply"
            self.assertTrue(file.read_bytes() == (self.folder / "threaded/export" / file.name).read_bytes(), file.name)
            mesh = meshio.read(file)
            starts = mesh.cells_dict["triangle"].astype(np.int64)
            ends = np.roll(starts, 1, axis=1)
            assert_array_equal(np.unique(starts << 32 | ends), np.sort(ends << 32 | starts, axis=None))
            errors.append(volume_of(mesh) / frame["volume"] - 1)
        print(f"{len(errors)} frames: volumes from {min(errors):+.2%} to {max(errors):+.2%}")
        assert_allclose(errors, 0, atol=0.02)


class Drops(Baked):
    scene = "drops.toml"

    def test_the_drop_has_its_speed_in_every_frame(self) -> None:
        meshes = [meshio.read(self.export / f"{number:04}.ply") for number in range(len(self.frames))]
        self.assertEqual(len({len(mesh.points) for mesh in meshes}), 5)
        for mesh in meshes:
            velocities = vectors(mesh, "v")[mesh.points[:, 1] > 0.06]
            self.assertGreater(len(velocities), 100)
            assert_allclose(velocities - (2, 0, 0), 0, atol=0.02)

    def test_cycles_draws_a_streak_of_speed_times_shutter(self) -> None:
        for number, (sharp, blurred) in enumerate(self.in_blender("streak"), start=1):
            assert_allclose(blurred[0], 0.015 + 2 * number / 48, atol=0.001)
            # Sweeping evenly over a length L adds L² / 12 to the variance.
            length = np.sqrt(12 * (blurred[1] - sharp[1]))
            print(f"frame {number}: a streak of {1000 * length:.1f} mm")
            assert_allclose(length, 2 / 48, rtol=0.05)


class FromBlender(unittest.TestCase):
    def test_an_armature_pushes_the_liquid_to_where_cycles_draws_it(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            run_in_blender("bake_in_blender.py", PROGRAM, folder)
            seen = json.loads(Path(folder, "seen.json").read_text())
        print(seen)
        # A depth of 0.2 m over 0.7 m of length is 0.35 m over 0.4 m.
        assert_allclose(seen["outlines"], [(2.1, 2.8, 1, 1.2), (2.4, 2.8, 1, 1.35)], atol=0.0125)
        assert_allclose(seen["cork"], 1.365, atol=0.02)
        assert_allclose(seen["color"], (0.9, 0.1, 0.1, 1), atol=0.001)
        self.assertEqual((seen["objects"], seen["material"]), (["Cork afloat", "Liquid"], "Mine"))


class Usd(Baked):
    scene = "splash.toml"
    settings = ("time.duration=0.75", "fill[0].color=[0.2, 0.5, 0.9]")

    def check(self, reader: str, run: Callable[..., object]) -> None:
        self.meniscus("export", self.folder, "--format", "usd")
        run(self.export / "scene.usda", self.folder / "usd.json", reader)
        seen = json.loads((self.folder / "usd.json").read_text())
        self.assertEqual(seen["kinds"], ["camera", "crate", "cup", "light", "liquid", "whitewater"])
        errors = []
        for number, (ours, frame) in enumerate(zip(seen["frames"], self.frames, strict=True)):
            surface = meshio.read(self.export / f"{number:04}.ply")
            assert_allclose(ours["time"], frame["time"])
            assert_allclose(ours["bounds"], z_up_bounds(surface.points), atol=1e-5)
            assert_allclose(ours["crate"], z_up_bounds(np.array([frame["bodies"][CRATE]["position"]]))[0], atol=1e-5)
            assert_allclose(ours["speed"], np.linalg.norm(vectors(surface, "v"), axis=1).max(), atol=1e-3)
            assert_allclose(ours["color"], (0.2, 0.5, 0.9), atol=1e-3)
            self.assertEqual(
                ours["whitewater"], sum(frame["whitewater"][kind] for kind in ("foam", "spray", "bubbles"))
            )
            errors.append(ours["volume"] / frame["volume"] - 1)
        print(f"{reader}: volumes from {min(errors):+.2%} to {max(errors):+.2%}")
        assert_allclose(errors, 0, atol=0.02)

    @unittest.skipUnless(USD_PYTHON, "scripts/check-blender installs usd-core")
    def test_usd_core_finds_the_report(self) -> None:
        self.check(
            "usd-core", lambda *rest: subprocess.run([USD_PYTHON, HERE / "read_usd.py", "--", *rest], check=True)
        )

    @unittest.skipUnless(BPY_PYTHON, "Debian's Blender has no USD, and scripts/check-blender installs one that has")
    def test_blender_finds_the_report_with_no_add_on(self) -> None:
        self.check("blender", partial(run_in_blender, "read_usd.py"))


if __name__ == "__main__":
    unittest.main()
