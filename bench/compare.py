#!/usr/bin/env python3
"""Time kiln beside an MGCB of your choice, on generated projects and on real ones, and print tables.

Runs of the two alternate, so that a busy machine slows both. A real project is copied first, and only the items that
both tools build are timed. A run that fails, or writes other outputs than were due, stops the comparison.
The generated projects need numpy. Unix only.
"""
import argparse
import os
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from common_items import copy_game, keep_common_items, missing_outputs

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
    # How many outputs an incremental build writes. None for a clean build.
    outputs_due: int | None = None


def peak_mib(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def measure(command: list[str], folder: Path) -> Sample:
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            log.seek(0)
            sys.exit(f"{log.read()}\nthis failed with status {process.returncode} in {folder}: {shlex.join(command)}")
    return Sample(wall, usage.ru_utime + usage.ru_stime, peak_mib(usage))


def peak_text(sample: Sample) -> str:
    """A child starts with this script's peak as its own, so a lower one cannot be seen."""
    is_hidden = sample.peak_mib <= peak_mib(resource.getrusage(resource.RUSAGE_SELF))
    return f"{'at most ' if is_hidden else ''}{sample.peak_mib:.0f}"


def generate(script: str, output: Path) -> None:
    if not output.exists():
        partial = output.with_suffix(".partial")
        subprocess.run([sys.executable, REPOSITORY / "bench" / script, partial], check=True, stdout=sys.stderr)
        partial.rename(output)


def clean(built: Path) -> None:
    if built.exists():
        shutil.rmtree(built)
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
        "noop": Work("Nothing changed", folder, "Content.mgcb", lambda _: None, outputs_due=0),
        "sprite": Work("One sprite changed", folder, "Content.mgcb", change_sprite, outputs_due=1),
        "dxt": Work("Clean build, all DXT", folder, "Dxt.mgcb", clean),
    }


def tenfold(original: Path, folder: Path) -> Work:
    """Ten copies of the assets, so that the work is ten times as much exactly."""
    generate("make_project.py", original)
    options, mark, items = (original / "Content.mgcb").read_text().partition("#begin")
    for copy in range(10):
        for assets in "data", "large", "sounds", "sprites":
            shutil.copytree(original / assets, folder / f"copy{copy}" / assets, dirs_exist_ok=True)
    copies = [mark + items.replace("/build:", f"/build:copy{copy}/") for copy in range(10)]
    (folder / "Content.mgcb").write_text(options + "\n".join(copies))
    return Work("Clean build of ten times the project", folder, "Content.mgcb", clean)


def choose(name: str, scratch: Path) -> Work:
    folder = scratch / name
    if name == "dogs":
        folder.mkdir(parents=True, exist_ok=True)
        generate("make_dogs.py", folder / "dogs.xml")
        shutil.copy(REPOSITORY / "tests/golden/xml/GameLib.dll", folder)
        (folder / "Content.mgcb").write_text(DOGS)
        return Work("100,000 dogs, XML to XNB", folder, "Content.mgcb", clean)
    if name == "large":
        return tenfold(scratch / "sprites", folder)
    return sprites(scratch / "sprites")[name]


def write_times(folder: Path) -> set[tuple[Path, int]]:
    return {(path, path.stat().st_mtime_ns) for path in folder.rglob("*.xnb")}


def build_turn(work: Work, tool: str, command: list[str]) -> list[Sample]:
    """One tool's turn in a race."""
    built = work.folder / f"{tool}-{Path(work.project).stem}"
    options = [f"/@:{work.project}", f"/outputDir:{built}/bin", f"/intermediateDir:{built}/obj", "/quiet"]
    command = command + ([str(built)] if tool == "floor" else options)
    if work.outputs_due is not None:
        # Catch up with the other tool's turn, and do not time the disk's work on that.
        measure(command, work.folder)
        os.sync()

    samples = []
    # A short run varies more, and costs little to repeat.
    for _ in range(1 if tool == "mgcb" else 3):
        work.prepare(built)
        before = write_times(built / "bin")
        samples.append(measure(command, work.folder))
        if work.outputs_due is not None:
            if (written := len(write_times(built / "bin") - before)) != work.outputs_due:
                sys.exit(f"{work.title}: {tool} wrote {written} outputs in {built}, not {work.outputs_due}")
        elif tool != "floor" and (missing := missing_outputs(work.folder / work.project, built / "bin")):
            sys.exit(f"{work.title}: {tool} reported success, but {built} has no output for {missing[0]}")
    return samples


def race(entries: list[tuple[Work, str]], tools: dict[str, list[str]], runs: int) -> list[Sample]:
    """Gives the median times and the highest peak of each work with its tool."""
    samples: list[list[Sample]] = [[] for _ in entries]
    for _ in range(runs):
        for taken, (work, tool) in zip(samples, entries, strict=True):
            taken += build_turn(work, tool, tools[tool])
    return [
        Sample(statistics.median(s.wall for s in taken), statistics.median(s.cpu for s in taken),
               max(s.peak_mib for s in taken))
        for taken in samples
    ]


def time_generated(names: list[str], scratch: Path, tools: dict[str, list[str]], runs: int) -> None:
    print("| Work | Tool | Wall (ms) | CPU (ms) | Peak (MiB) | Wall against kiln |")
    print("|---|---|--:|--:|--:|--:|")
    for name in names:
        chosen = choose(name, scratch)
        takes_part = {"kiln": True, "floor": name in ("clean", "large"), "mgcb": name != "large"}
        entries = [(chosen, tool) for tool in tools if takes_part[tool]]
        if name == "large":
            # Growth is a ratio too, so the single project runs by turns with it, and is its unit.
            entries.insert(0, (choose("clean", scratch), "kiln"))
        medians = race(entries, tools, runs)
        for (work, tool), sample in zip(entries, medians, strict=True):
            figures = f"{sample.wall * 1000:.1f} | {sample.cpu * 1000:.0f} | {peak_text(sample)}"
            print(f"| {work.title} | {tool} | {figures} | {sample.wall / medians[0].wall:.2f} |", flush=True)
    print()


def time_project(title: str, project: Path, scratch: Path, tools: dict[str, list[str]], runs: int) -> float | None:
    """Prints a project's row, and gives how many times faster kiln was."""
    root = scratch / "copied-game"
    copy = copy_game(project, root)
    count, left_out = keep_common_items(copy, root, tools)
    kinds = ", ".join(f"{number} {kind}" for kind, number in sorted(left_out.items()))
    cells, ratio = [title, str(count), kinds], None
    if count > 0:
        work = Work(title, copy.parent, copy.name, clean)
        medians = dict(zip(tools, race([(work, tool) for tool in tools], tools, runs), strict=True))
        cells += [f"{sample.wall * 1000:.1f}" for sample in medians.values()]
        if "mgcb" in medians:
            ratio = medians["mgcb"].wall / medians["kiln"].wall
            cells.append(f"{ratio:.1f}")
    print(f"| {' | '.join(cells)} |", flush=True)
    return ratio


def time_projects(projects: list[Path], has_media: bool, scratch: Path, tools: dict[str, list[str]], runs: int) -> None:
    print("| Clean build | Items | Left out | kiln (ms) | MGCB (ms) | Times faster |")
    print("|---|--:|---|--:|--:|--:|")
    if has_media:
        generate("make_media.py", scratch / "media")
        time_project("Generated media", scratch / "media" / "Content.mgcb", scratch, tools, runs)
    measured = [time_project(str(project), project.resolve(), scratch, tools, runs) for project in projects]
    if ratios := [ratio for ratio in measured if ratio]:
        summary = f"{statistics.median(ratios):.1f} times faster in the median, and {min(ratios):.1f} at worst"
        print(f"\nOn {len(ratios)} of {len(projects)} real projects, kiln is {summary}.")


def mgcb_file(text: str) -> Path:
    if not Path(text).is_file() or not text.lower().endswith(".mgcb"):
        raise argparse.ArgumentTypeError(f"{text} is not a .mgcb file, which is all that MGCB reads")
    return Path(text)


def command_line(text: str) -> list[str]:
    """With absolute paths, since the tools run in the project's folder."""
    return [os.path.abspath(word) if os.path.isfile(word) else word for word in shlex.split(text)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mgcb", type=command_line, help='the command that runs MGCB, such as "dotnet mgcb"')
    parser.add_argument("--kiln", type=command_line, help="the program to time; by default cargo builds it")
    parser.add_argument("--runs", type=int, default=3, help="how many turns each tool takes")
    parser.add_argument("--scratch", type=Path, default=REPOSITORY / "target" / "bench")
    parser.add_argument("--work", nargs="+", choices=["clean", "noop", "sprite", "dxt", "dogs", "large", "media"],
                        help="the generated work; without this or --projects, clean, noop, sprite and dogs")
    parser.add_argument("--projects", nargs="+", type=mgcb_file, default=[], metavar="FILE.mgcb",
                        help="real projects, which are only read")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    work = arguments.work or ([] if arguments.projects else ["clean", "noop", "sprite", "dogs"])
    scratch = arguments.scratch.resolve()

    tools = {"kiln": arguments.kiln or [str(DIST / "kiln")]}
    if arguments.mgcb:
        tools["mgcb"] = arguments.mgcb
    if not arguments.kiln:
        build = ["cargo", "build", "--profile", "dist", "-p", "contentkiln-cli", "--bin", "kiln", "--example", "floor"]
        subprocess.run(build, cwd=REPOSITORY, check=True)
    example = Path(tools["kiln"][0]).parent / "examples" / "floor"
    floor = {"floor": [str(example)]} if example.is_file() else {}

    if generated := [name for name in work if name != "media"]:
        time_generated(generated, scratch, tools | floor, arguments.runs)
    if arguments.projects or "media" in work:
        time_projects(arguments.projects, "media" in work, scratch, tools, arguments.runs)


if __name__ == "__main__":
    main()
