"""Copying a project, and cutting the copy down to the items that every tool builds."""
import json
import os
import re
import shlex
import shutil
import subprocess
from collections import Counter
from pathlib import Path, PureWindowsPath

ITEM = re.compile(r"\s*[/-]+(?P<verb>build|copy)[:=](?P<source>[^;]*);?(?P<link>.*)", re.IGNORECASE)
# How many folders above the content a game's solution or C# project is looked for.
LEVELS = 3


def game_folder(project: Path) -> Path:
    """That of the game's solution, or else of its C# project, or else the content's own."""
    folders = project.parents[:LEVELS + 1]
    found = (folder for pattern in ("*.sln*", "*.csproj") for folder in folders if any(folder.glob(pattern)))
    return next(found, project.parent)


def copy_game(project: Path, destination: Path) -> Path:
    """Gives the copy of `project`."""
    root = game_folder(project)
    if destination.is_relative_to(root) or root.is_relative_to(destination):
        raise SystemExit(f"{root} and the scratch folder overlap; name another with --scratch")
    shutil.rmtree(destination, ignore_errors=True)
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name != ".git"]
        copy = destination / Path(folder).relative_to(root)
        copy.mkdir(parents=True)
        for name in names:
            # Links become files, and no permissions are kept, so the original may be read-only.
            if Path(folder, name).is_file():
                shutil.copyfile(Path(folder, name), copy / name)
    # As in a checkout, kiln's search for the game's project ends here.
    (destination / ".git").touch()
    return destination / project.relative_to(root)


def as_path(written: str) -> Path:
    return Path(written.strip().strip('"').replace("\\", "/"))


def has_output(item: re.Match[str], output_dir: Path) -> bool:
    name = output_dir / as_path(item["link"].strip() or item["source"])
    if item["verb"].lower() == "copy":
        return name.is_file()
    return name.with_suffix(".xnb").is_file() or Path(f"{name}.xnb").is_file()


def read_lines(project: Path) -> list[str]:
    return project.read_text("utf-8-sig", "surrogateescape").split("\n")


def missing_outputs(project: Path, output_dir: Path) -> list[str]:
    """The sources of the items that have no output."""
    items = (item for line in read_lines(project) if (item := ITEM.match(line)))
    return [item["source"] for item in items if not has_output(item, output_dir)]


def stays_inside(item: re.Match[str], folder: Path, root: Path) -> bool:
    """Another item is not in the copy, and its output could land anywhere."""
    paths = [as_path(item["source"]), as_path(item["link"])]
    return all(not PureWindowsPath(path).anchor and (folder / path).resolve().is_relative_to(root) for path in paths)


def failed_lines(project: Path, kiln_messages: str) -> set[int]:
    """A model has an output even if its texture failed, so kiln's errors count too."""
    messages = [json.loads(line) for line in kiln_messages.splitlines()]
    places = [message["project"] for message in messages if message.get("severity") == "error"]
    return {place["line"] - 1 for place in places if place and place["file"] == project.name}


def failed_items(project: Path, items: dict[int, re.Match[str]], tool: str, command: list[str]) -> set[int]:
    """Builds the project once, and gives the lines of the items that failed."""
    trial = project.parent / f"{tool}-trial"
    command = command + [f"/@:{project.name}", f"/outputDir:{trial}/bin", f"/intermediateDir:{trial}/obj"]
    command += ["--message-format=json"] if tool == "kiln" else []
    result = subprocess.run(command, cwd=project.parent, capture_output=True, text=True, errors="replace")
    # MGCB's status is its count of errors. After a crash, good items would be left out for want of an output.
    if result.returncode < 0 or (tool == "kiln" and result.returncode > 1):
        status = f"this failed with status {result.returncode} in {project.parent}"
        raise SystemExit(f"{result.stdout}{result.stderr}\n{status}: {shlex.join(command)}")
    failed = {number for number, item in items.items() if not has_output(item, trial / "bin")}
    if tool == "kiln":
        failed |= failed_lines(project, result.stdout) & items.keys()
    shutil.rmtree(trial, ignore_errors=True)
    return failed


def keep_common_items(project: Path, root: Path, tools: dict[str, list[str]]) -> tuple[int, Counter[str]]:
    """Builds a .mgcb file in the copy `root` once with each tool, and removes the items that any fails.

    Gives how many are left, and how many were removed for each extension and cause, such as ".fx (mgcb failed)".
    """
    lines = read_lines(project)
    items = {number: item for number, line in enumerate(lines) if (item := ITEM.match(line))}
    inside = {number: item for number, item in items.items() if stays_inside(item, project.parent, root)}
    causes = dict.fromkeys(items.keys() - inside.keys(), "outside the game")

    def save() -> None:
        text = "\n".join("" if number in causes else line for number, line in enumerate(lines))
        project.write_text(text, "utf-8", "surrogateescape")

    # Each tool tries the same items, so that one that kiln alone fails is seen as such.
    save()
    failures = {tool: failed_items(project, inside, tool, command) for tool, command in tools.items()}
    for number in inside:
        if culprits := [tool for tool, failed in failures.items() if number in failed]:
            causes[number] = f"{' and '.join(culprits)} failed"
    save()
    kinds = (f"{as_path(items[number]['source']).suffix.lower()} ({cause})" for number, cause in causes.items())
    return len(items) - len(causes), Counter(kinds)
