#!/usr/bin/env python3
"""Time kiln beside an MGCB of your choice, on the same generated projects, and print a table.

Runs of the two alternate, so that a busy machine slows both. Needs cargo and numpy; Unix only.
"""
import argparse
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
DIST = REPOSITORY / "target" / "dist"
DOGS = "/platform:DesktopGL\n/profile:Reach\n/reference:GameLib.dll\n/build:dogs.xml\n"
SPRITE = "sprites/set00/sprite0001.png"


@dataclass
class Sample:
    wall: float
    cpu: float
    peak_mib: float


@dataclass
class Work:
    title: str
    folder: Path
    project: str
    # Called before each run, with the folder that the tool builds into.
    prepare: Callable[[Path], None]


def measure(command: list[str], folder: Path) -> Sample:
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{shlex.join(command)} failed")
    unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
    return Sample(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def generate(script: str, output: Path, *options: str) -> None:
    if not output.exists():
        subprocess.run([sys.executable, REPOSITORY / "bench" / script, output, *options], check=True, stdout=sys.stderr)


def clean(built: Path) -> None:
    shutil.rmtree(built, ignore_errors=True)
    os.sync()


def change_sprite(built: Path) -> None:
    """Swaps the contents of two sprites, since kiln would see through a mere change of date."""
    one, other = built.parent / SPRITE, built.parent / "spare.bin"
    contents = other.read_bytes() if other.exists() else one.with_name("sprite0002.png").read_bytes()
    other.write_bytes(one.read_bytes())
    one.write_bytes(contents)


def sprites(folder: Path) -> dict[str, Work]:
    generate("make_project.py", folder)
    dxt = (folder / "Content.mgcb").read_text().replace("TextureFormat=Color", "TextureFormat=DxtCompressed")
    (folder / "Dxt.mgcb").write_text(dxt)
    return {
        "clean": Work("Clean build", folder, "Content.mgcb", clean),
        "noop": Work("Nothing changed", folder, "Content.mgcb", lambda _: None),
        "sprite": Work("One sprite changed", folder, "Content.mgcb", change_sprite),
        "dxt": Work("Clean build, all DXT", folder, "Dxt.mgcb", clean),
    }


def choose(name: str, scratch: Path) -> Work:
    folder = scratch / name
    if name == "dogs":
        folder.mkdir(exist_ok=True)
        generate("make_dogs.py", folder / "dogs.xml")
        shutil.copy(REPOSITORY / "tests/golden/xml/GameLib.dll", folder)
        (folder / "Content.mgcb").write_text(DOGS)
        return Work("100,000 dogs, XML to XNB", folder, "Content.mgcb", clean)
    if name == "large":
        generate("make_project.py", folder, "--scale", "10")
        return Work("Clean build at scale 10", folder, "Content.mgcb", clean)
    return sprites(scratch / "sprites")[name]


def race(work: Work, tools: dict[str, list[str]], runs: int) -> dict[str, Sample]:
    def run(name: str, prepare: Callable[[Path], None]) -> Sample:
        built = work.folder / f"{name}-{Path(work.project).stem}"
        prepare(built)
        options = [f"/@:{work.project}", f"/outputDir:{built}/bin", f"/intermediateDir:{built}/obj", "/quiet"]
        return measure(tools[name] + ([str(built)] if name == "floor" else options), work.folder)

    samples: dict[str, list[Sample]] = {name: [] for name in tools}
    for _ in range(runs):
        for name in tools:
            if work.prepare is not clean:
                run(name, lambda _: None)
            # A short run varies more, and costs little to repeat.
            samples[name] += [run(name, work.prepare) for _ in range(1 if name == "mgcb" else 3)]
    return {
        name: Sample(statistics.median(s.wall for s in taken), statistics.median(s.cpu for s in taken),
                     max(s.peak_mib for s in taken))
        for name, taken in samples.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mgcb", help='the command that runs MGCB, such as "dotnet mgcb"')
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--scratch", type=Path, default=REPOSITORY / "target" / "bench")
    parser.add_argument("--work", nargs="+", default=["clean", "noop", "sprite", "dogs"],
                        choices=["clean", "noop", "sprite", "dxt", "dogs", "large"])
    arguments = parser.parse_args()
    build = ["cargo", "build", "--profile", "dist", "-p", "contentkiln-cli", "--bin", "kiln", "--example", "floor"]
    subprocess.run(build, cwd=REPOSITORY, check=True)
    arguments.scratch.mkdir(parents=True, exist_ok=True)

    print("| Work | Tool | Wall (ms) | CPU (ms) | Peak (MiB) | Wall against kiln |")
    print("|---|---|--:|--:|--:|--:|")
    for name in arguments.work:
        work = choose(name, arguments.scratch.resolve())
        tools = {"kiln": [str(DIST / "kiln")]}
        if name in ("clean", "large"):
            tools["floor"] = [str(DIST / "examples" / "floor")]
        if arguments.mgcb and name != "large":
            tools["mgcb"] = shlex.split(arguments.mgcb)
        medians = race(work, tools, arguments.runs)
        for tool, sample in medians.items():
            figures = f"{sample.wall * 1000:.1f} | {sample.cpu * 1000:.0f} | {sample.peak_mib:.0f}"
            print(f"| {work.title} | {tool} | {figures} | {sample.wall / medians['kiln'].wall:.2f} |", flush=True)


if __name__ == "__main__":
    main()
