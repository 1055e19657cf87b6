"""Installs the build, moves the installation, and uses it as another project would."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

SMALL_DAM = ["domain.cell=0.1", "time.duration=0.5", "time.fps=2", "render.size=[64,36]", "render.samples=1"]


class Installed(unittest.TestCase):
    folder: Path
    prefix: Path
    examples: Path

    @classmethod
    def output(cls, *command: str | Path, **variables: str) -> str:
        environment = os.environ | variables
        return subprocess.run(
            command, cwd=cls.folder, env=environment, stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.output("cmake", "--install", os.environ["MENISCUS_BUILD"], "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved here")
        cls.examples = cls.prefix / "share/doc/meniscus/examples"
        cls.output("cmake", "-G", "Ninja", "-S", cls.examples, "-B", "built", f"-DCMAKE_PREFIX_PATH={cls.prefix}")
        cls.output("cmake", "--build", "built", "--parallel", "1", "--target", "game", "pictures", "pipes", "plunge")

    def table(self, example: str) -> list[list[float]]:
        return [list(map(float, row.split())) for row in self.output(f"built/{example}").splitlines()[1:]]

    def library(self, name: str) -> Path:
        return next(self.prefix.glob(f"lib*/**/{name}"))

    def symbols_of(self, name: str) -> set[str]:
        table = self.output("nm", "--dynamic", "--defined-only", "--demangle", self.library(name))
        return set(re.findall(r"^\w+ [^A] (.*)", table, re.MULTILINE))

    def test_the_core_loads_under_15_mib_beside_the_runtimes(self) -> None:
        core = self.library("libmeniscus_core.so")
        loaded = re.findall(r"(\S+) => (\S+)", self.output("ldd", core))
        files = [Path(file) for name, file in loaded if not re.match(r"lib(c|m|gcc_s|stdc\+\+)\.so", name)]
        self.assertLess(sum(file.stat().st_size for file in [core, *files]), 15 << 20)
        missing = {
            symbol for symbol in self.symbols_of("libmeniscus.so") - self.symbols_of(core.name) if symbol[:2] == "mn"
        }
        self.assertEqual(missing, {"mnWorld_Render@@MENISCUS_C_1", "mnDefaultPictureDef@@MENISCUS_C_1"})

    def test_a_plunged_ball_is_lifted_as_archimedes_says_and_raises_the_level(self) -> None:
        volume = 4 / 3 * np.pi * 0.1**3
        _, lift, level, _ = self.table("plunge")[-1]
        assert_allclose(lift, 998.2 * 9.81 * volume, rtol=0.05)
        assert_allclose(level, 0.3 + volume / 0.4**2, rtol=0.02)

    def test_an_hourglass_runs_both_ways(self) -> None:
        total = (200 + 48 + 200) / 4
        assert_allclose(self.table("pipes"), [[0, total, total], [total, 0, total]], atol=0.1)

    def test_the_library_and_the_program_make_the_same_pictures(self) -> None:
        self.output("built/pictures", "dam", *SMALL_DAM)
        program = self.prefix / "bin/meniscus"
        self.output(program, "run", "dam", "--cache", *(f"--set={value}" for value in SMALL_DAM))
        self.assertEqual((self.folder / "1.png").read_bytes(), (self.folder / "out/frames/0001.png").read_bytes())

        # This needs both optional modules.
        as_root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        self.output("mpirun", "-n", "2", "--oversubscribe", program, "export", "out", "--format", "vdb", **as_root)
        self.assertEqual(len(list(self.folder.glob("out/export/*.vdb"))), 2)
        self.assertTrue((self.prefix / "share/meniscus/blender/meniscus_import.py").exists())

    def test_an_error_crosses_to_the_user_with_its_type(self) -> None:
        result = subprocess.run([self.folder / "built/pictures", "dam", "domain.cell=-1"], capture_output=True)
        self.assertEqual((result.returncode, result.stdout), (1, b""))
        self.assertIn(b"domain.cell: must", result.stderr)

    def test_python_finds_the_period_of_sloshing(self) -> None:
        packages = str(self.prefix / "lib/python3/dist-packages")
        printed = self.output(sys.executable, self.examples / "sloshing.py", PYTHONPATH=packages)
        assert_allclose([float(line.split()[1]) for line in printed.splitlines()], [0.868, 0.868], rtol=0.05)

    def test_only_the_public_api_is_included_and_exported(self) -> None:
        headers = "".join(header.read_text() for header in self.prefix.glob("include/meniscus/*"))
        for included in re.findall(r"#include (\S+)", headers):
            self.assertRegex(included, r'^(<[a-z_]+>|<std(def|int)\.h>|"meniscus/\w+\.h")$')
        symbols = self.symbols_of("libmeniscus.so")
        of_c = {symbol for symbol in symbols if "meniscus::" not in symbol}
        self.assertEqual(of_c, {f"{name}@@MENISCUS_C_1" for name in re.findall(r"MENISCUS_API .* (mn\w+)\(", headers)})
        public = set(re.findall(r"(?:class MENISCUS_API |MENISCUS_API [^(\n]* (?=\w+\())(\w+)", headers))
        names = {re.sub(r"^.* (?=meniscus::\w+::\w+<)", "", symbol) for symbol in symbols - of_c}  # No result types.
        owners = {re.findall(r"meniscus::(\w+)", name)[0] for name in names}
        self.assertGreater(len(owners), 30)
        self.assertEqual(owners - public, set())


if __name__ == "__main__":
    unittest.main()
