#!/usr/bin/env python3
"""Kills every kiln command that writes, and fills its disk, at each step that changes a file.

    interruptions.py KILN [--only NAME,...] [--every N] [--disk FOLDER]

A command runs once under strace, which lists its steps. It then runs again for each step, and is killed there or told
that the disk is full. Every file must be as it was or as the whole run leaves it, a failure must be reported, and
running the command again must leave exactly what the whole run did.

Needs Linux, Python 3.10, strace, and leave to attach it to a process. Exits with 1 if any trial failed.
"""

import argparse
import collections
import http.client
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.parse
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).resolve().parent.parent
# Names with `?` are not on every processor.
NEED_ROOM = "write writev copy_file_range fsync linkat ?rename renameat renameat2 ?mkdir mkdirat".split()
CALLS = [*NEED_ROOM, "flock", "utimensat", "?unlink", "unlinkat", "?rmdir"]
KILL, FULL = "signal=KILL", "error=ENOSPC"
DRAFT = re.compile(r"\.kiln-\d+-\d+\.tmp$")
PAGE = 4096
PATIENCE = 120  # seconds
# With one worker, the steps come in the same order each time.
ENVIRONMENT = {**os.environ, "RAYON_NUM_THREADS": "1", "LC_ALL": "C"}

PROJECT = """/outputDir:bin
/intermediateDir:obj
/platform:DesktopGL
/reference:GameLib.dll
/build:art/coin.png
/copy:notes.txt
/build:flee.xml
"""
CART = """Cart
globals
100, 0
nodes
0, 0, 0, 0
5,   1, 0, 0
beams
0,5
end
"""

# Each file's contents by its path, and `None` for a folder.
Tree = dict[str, bytes | None]


class Ending(NamedTuple):
    status: int
    errors: str


class Step(NamedTuple):
    """strace counts each thread's calls apart, and follows either the main thread or all."""

    call: str
    number: int
    is_in_main_thread: bool


class Folder:
    """Where a command runs."""

    def __init__(self, kiln: Path, path: Path) -> None:
        self.kiln, self.path = kiln, path

    def write(self, name: str, contents: str | bytes) -> None:
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)

    def copy(self, source: str, name: str) -> None:
        self.write(name, (REPOSITORY / source).read_bytes())

    def start(self, line: str, tracer: list[str]) -> "subprocess.Popen[str]":
        pipe, words = subprocess.PIPE, [*tracer, str(self.kiln), *line.split()]
        return subprocess.Popen(words, cwd=self.path, env=ENVIRONMENT, stdin=pipe, stdout=pipe, stderr=pipe, text=True)

    def prepare(self, line: str) -> None:
        ending = plainly(self, line, [])
        if ending.status != 0:
            sys.exit(f"kiln {line}: {ending.errors}")

    def tree(self) -> Tree:
        """Without what only saves time: a record's contents, the scratch folders and the cache's entries."""
        tree: Tree = {}
        for path in self.path.rglob("*"):
            name = str(path.relative_to(self.path))
            if DRAFT.search(name) or not ("kiln.tmp" in name or name.startswith("cache")):
                tree[name] = None if path.is_dir() else b"" if name.endswith(".kiln-state") else path.read_bytes()
        return tree


# Ways to run a command to its end, under a tracer if there is one.


def plainly(folder: Folder, line: str, tracer: list[str]) -> Ending:
    process = folder.start(line, tracer)
    _, errors = process.communicate(timeout=PATIENCE)
    return Ending(process.returncode, errors)


def for_one_build(folder: Folder, line: str, tracer: list[str]) -> Ending:
    process = folder.start(line, tracer)
    assert process.stdout
    summary = process.stdout.readline()
    _, errors = process.communicate(timeout=PATIENCE)
    if process.returncode == 0:
        # Closing its input may have cut a second build short.
        shutil.rmtree(folder.path / "obj/kiln.tmp", ignore_errors=True)
    return Ending(process.returncode or int("failed" in summary or "error" in errors), errors)


def posting(request: str, body: bytes) -> Callable[[Folder, str, list[str]], Ending]:
    """Sends the viewer what its page would."""

    def post(address: str, path: str, body: bytes) -> tuple[int, str]:
        url = urllib.parse.urlsplit(address)
        connection = http.client.HTTPConnection(url.netloc, timeout=PATIENCE)
        connection.request("POST", url.path + path, body, {"Origin": f"http://{url.netloc}"})
        response = connection.getresponse()
        return response.status, response.read().decode()

    def run(folder: Folder, line: str, tracer: list[str]) -> Ending:
        server, strace = folder.start(line, []), None
        try:
            assert server.stdout
            address = server.stdout.readline().strip()
            server.stdout.readline()  # The first build has ended.
            revision = json.loads(post(address, "api/project", b'{"assets": [], "unlisted": false}')[1])["revision"]
            if tracer:
                strace = subprocess.Popen([*tracer, "-p", str(server.pid)], stderr=subprocess.PIPE)
                assert strace.stderr
                strace.stderr.readline()  # It has attached.
            status, text = post(address, f"{request}revision={revision}", body)
            return Ending(int(status != 200), text)
        except (ConnectionError, http.client.HTTPException) as error:
            return Ending(server.wait(PATIENCE), str(error))
        finally:
            server.kill()
            for process in filter(None, [server, strace]):
                process.communicate(timeout=PATIENCE)

    return run


# What commands start from.


def nothing(folder: Folder) -> None:
    folder.path.mkdir()


def sources(folder: Folder) -> None:
    folder.write("Content.mgcb", PROJECT)
    folder.write("notes.txt", "first")
    folder.copy("examples/first-project/art/coin.png", "art/coin.png")
    folder.copy("examples/first-project/sounds/coin.wav", "coin.wav")
    folder.copy("tests/golden/xml/flee.xml", "flee.xml")
    folder.copy("tests/golden/xml/GameLib.dll", "GameLib.dll")


def built(folder: Folder) -> None:
    sources(folder)
    folder.prepare("build")


def changed(folder: Folder) -> None:
    """One output is stale, one is out of date, someone's work is in place of one, and one is new and has music."""
    built(folder)
    song = "/processor:SongProcessor\n/build:coin.wav\n"
    folder.write("Content.mgcb", PROJECT.replace("/build:art/coin.png\n", "") + song)
    folder.write("flee.xml", (folder.path / "flee.xml").read_text().replace("17", "18"))
    folder.write("bin/notes.txt", "someone's work")


def with_include(folder: Folder) -> None:
    sources(folder)
    folder.write("Content.mgcb", PROJECT + "/@:more.rsp\n")
    folder.write("more.rsp", "/build:coin.wav\n")


def generated(folder: Folder) -> None:
    built(folder)
    folder.prepare("generate schema --out game.schema")
    folder.prepare("generate names --out Old.cs --class Old")


def game(folder: Folder) -> None:
    changed(folder)
    folder.prepare("build --out game")
    for source in ["tests/cases/mips.xnb", "tests/cases/games/farm.tbin", "tests/saves/profile-layout-1.save"]:
        folder.copy(source, f"game/more/{Path(source).name}")
    folder.copy("tests/cases/games/bank.xwb", "game/bank.xwb")


def unpacked(folder: Folder) -> None:
    game(folder)
    folder.prepare("unpack game --out edit --reference GameLib.dll")


def edited(folder: Folder) -> None:
    unpacked(folder)
    folder.write("edit/flee.json", (folder.path / "edit/flee.json").read_text().replace("18", "19"))
    folder.copy("examples/first-project/art/coin.png", "edit/more/new.png")
    folder.copy("tests/golden/sound/pcm16_mono.wav", "edit/coin.ogg")


def vehicles(folder: Folder) -> None:
    folder.write("skips.truck", CART)
    folder.write("cart.truck", CART.replace("5", "1"))
    folder.write("typo.truck", CART.replace("5", "1").replace("beams", "beams ;frame"))
    with zipfile.ZipFile(folder.path / "mod.zip", "w") as archive:
        archive.write(folder.path / "cart.truck", "cart.truck")


class Command(NamedTuple):
    prepare: Callable[[Folder], None]
    line: str
    run: Callable[[Folder, str, list[str]], Ending] = plainly


VIEW = "view --edit --no-open --out ../bin --obj ../obj"
SET = {"action": "set", "assets": ["art/coin.xnb"], "processor": None, "parameters": [["GenerateMipmaps", "True"]]}
COMMANDS = {
    "build": Command(sources, "build --cache cache"),
    "rebuild": Command(changed, "build"),
    "mgcb": Command(sources, "/@:Content.mgcb"),
    "content-builder": Command(sources, "build -p DesktopGL -s art -o bin -i obj"),
    "watch": Command(sources, "watch --attached", for_one_build),
    "clean": Command(built, "clean"),
    "init": Command(nothing, "init Content"),
    "add": Command(sources, "add coin.wav"),
    "set": Command(sources, "set art/coin.png GenerateMipmaps=True"),
    "remove": Command(with_include, "remove notes.txt coin.wav"),
    "view-edit": Command(sources, VIEW, posting("api/edit?", json.dumps(SET).encode())),
    "view-upload": Command(sources, VIEW, posting("api/upload?name=new/a.txt&", bytes(3 * PAGE))),
    "unpack": Command(game, "unpack game --out edit --reference GameLib.dll"),
    "unpack-again": Command(unpacked, "unpack game/flee.xnb --out edit --reference GameLib.dll --format xml"),
    "pack": Command(edited, "pack edit --out game --reference GameLib.dll"),
    "pack-anew": Command(unpacked, "pack edit --out mod --reference GameLib.dll"),
    "names": Command(generated, "generate names --out Old.cs"),
    "readers": Command(generated, "generate readers --built bin --reference GameLib.dll --out Readers.cs"),
    "classes": Command(generated, "generate classes --schema game.schema --out code/Types.cs"),
    "schema": Command(generated, "generate schema --type GameLib.Dog --out game.schema"),
    "json-schema": Command(generated, "generate json-schema --out game.schema.json"),
    "rig-fix": Command(vehicles, "rig check typo.truck --fix-all"),
    "rig-fmt": Command(vehicles, "rig fmt cart.truck mod.zip"),
    "rig-set": Command(vehicles, "rig set cart.truck globals.dry_mass=1200"),
    "rig-rename-node": Command(vehicles, "rig rename-node cart.truck 1 nose"),
    "rig-renumber": Command(vehicles, "rig renumber skips.truck"),
    "rig-export": Command(vehicles, "rig export cart.truck --out cart.glb"),
}


def differences(tree: Tree, wanted: Tree) -> list[str]:
    return sorted(name for name in tree.keys() | wanted.keys() if tree.get(name, 0) != wanted.get(name, 0))


def has_hit_no_file(log: str, number: int) -> bool:
    """Whether some thread's write of this number went to a pipe or an event, which no full disk would fail."""
    targets = collections.defaultdict(list)
    for thread, target in re.findall(r"^(\d*) *write\(\d+<(.)", log, re.MULTILINE):
        targets[thread].append(target)
    return any(len(own) >= number and own[number - 1] != "/" for own in targets.values())


class Trials:
    """One command's, each in a new copy of its folder."""

    def __init__(self, kiln: Path, command: Command, root: Path, disk: Path | None) -> None:
        self.command, self.disk = command, disk
        self.start, self.log = Folder(kiln, root / "start"), root / "strace.log"
        self.folder = Folder(kiln, (disk or root) / "trial/work")
        command.prepare(self.start)
        self.before = self.start.tree()
        self.reset()
        ending = self.run_traced(["-f", "-y", "-e", f"trace=execve,{','.join(CALLS)}"])
        self.after, self.steps = self.folder.tree(), self.logged_steps()
        if ending.status != 0 or self.after == self.before or not self.steps:
            sys.exit(f"kiln {command.line} failed or changed nothing: {ending.errors}")

    def reset(self) -> None:
        shutil.rmtree(self.folder.path.parent, ignore_errors=True)
        shutil.copytree(self.start.path, self.folder.path)

    def run(self) -> Ending:
        return self.command.run(self.folder, self.command.line, [])

    def run_traced(self, options: list[str]) -> Ending:
        return self.command.run(self.folder, self.command.line, ["strace", "-o", str(self.log), *options])

    def logged_steps(self) -> list[Step]:
        counts: collections.Counter[tuple[str, str]] = collections.Counter()
        steps, main_thread = [], None
        for thread, call, rest in re.findall(r"^(\d+) +(\w+)\((.*)", self.log.read_text(), re.MULTILINE):
            counts[thread, call] += 1
            # Of the other calls, those on a relative path count.
            is_on_file = f"{self.folder.path}/" in rest or re.match(r'(AT_FDCWD<[^>]*>, )?"[^/]', rest)
            if call == "execve":
                main_thread = main_thread or thread
            elif is_on_file and not rest.startswith(("1<", "2<")):
                steps.append(Step(call, counts[thread, call], thread == main_thread))
        return list(dict.fromkeys(steps))

    def injected(self, every: int) -> Iterator[tuple[str, str | None]]:
        """Each trial's name, and what went wrong in it."""
        needing_room = [step for step in self.steps if {step.call, f"?{step.call}"} & set(NEED_ROOM)]
        for fault, steps in [(KILL, self.steps), (FULL, needing_room)]:
            for call, number, is_in_main_thread in steps[::every]:
                self.reset()
                options = ["-y", "-e", f"trace={call}", "-e", f"inject={call}:{fault}:when={number}"]
                ending = self.run_traced(options if is_in_main_thread else ["-f", *options])
                name, log = f"{fault} at {call} {number}", self.log.read_text()
                # A watch may end before it has reached a step of its second build.
                if "INJECTED" in log or ending.status < 0:
                    yield name, self.judge(ending, is_realistic=call != "write" or not has_hit_no_file(log, number))

    def on_full_disk(self, disk: Path) -> Iterator[tuple[str, str | None]]:
        """Leaves one more page free each time, until the command has room."""
        for pages in range(shutil.disk_usage(disk).total // PAGE):
            self.reset()
            filler = self.folder.path.parent / "filler"
            filler.write_bytes(bytes(shutil.disk_usage(disk).free - pages * PAGE))
            ending = self.run()
            filler.unlink()
            yield f"{pages} pages free", self.judge(ending, is_realistic=True)
            if ending.status == 0 and "No space" not in ending.errors:
                break

    def judge(self, ending: Ending, is_realistic: bool) -> str | None:
        """After a fault that no disk would cause, only the files count, and not how the command ended."""
        tree = self.folder.tree()
        drafts = [name for name in tree if DRAFT.search(name)]
        damaged = set(differences(tree, self.before)) & set(differences(tree, self.after)) - set(drafts)
        if damaged:
            return f"lost or half written: {sorted(damaged)}"
        if is_realistic and ending.status == 0 and tree != self.after:
            return f"it succeeded, but these differ: {differences(tree, self.after)}"
        if is_realistic and ending.status > 0 and (ending.status != 1 or "No space left" not in ending.errors):
            return f"it ended with {ending.status}, and said: {ending.errors}"
        if is_realistic and ending.status >= 0 and drafts:
            return f"it left {drafts}"
        # An edit that went through, wholly or in one file, may be refused the second time.
        again = self.run()
        if again.status != 0 and self.command.line.split()[0] not in ("init", "add", "remove", "rig"):
            return f"the next run failed: {again.errors}"
        left = differences(self.folder.tree(), self.after)
        return f"after the next run, these differ: {left}" if left else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kiln", type=Path)
    parser.add_argument("--only", default=",".join(COMMANDS), help=", ".join(COMMANDS))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="try only every Nth step")
    parser.add_argument("--disk", type=Path, help="instead, really fill this empty file system of a few MiB")
    arguments = parser.parse_args()
    disk = arguments.disk and arguments.disk.resolve()
    if disk and (shutil.disk_usage(disk).total > 64 << 20 or any(disk.iterdir())):
        parser.error("--disk must be an empty file system of at most 64 MiB")

    def passes(name: str) -> bool:
        with tempfile.TemporaryDirectory() as root:
            trials = Trials(arguments.kiln.resolve(), COMMANDS[name], Path(root).resolve(), disk)
            results = list(trials.on_full_disk(disk) if disk else trials.injected(arguments.every))
            shutil.rmtree(trials.folder.path.parent)
        failures = [f"\n  {trial}: {failure}" for trial, failure in results if failure]
        print(f"{name}: {len(results)} trials, {len(failures)} failed{''.join(failures)}", flush=True)
        return bool(results) and not failures

    with ThreadPoolExecutor(1 if disk else os.cpu_count()) as pool:
        return int(not all(list(pool.map(passes, arguments.only.split(",")))))


if __name__ == "__main__":
    sys.exit(main())
