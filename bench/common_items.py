"""Copying a project, and cutting the copy down to the items that every tool builds."""
import json
import os
import re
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


def stays_inside(item: re.Match[str], folder: Path, root: Path) -> bool:
    """Another item is not in the copy, and its output could land anywhere."""
    paths = [as_path(item["source"]), as_path(item["link"])]
    return all(not PureWindowsPath(path).anchor and (folder / path).resolve().is_relative_to(root) for path in paths)


def failed_lines(project: Path, kiln_messages: str) -> set[int]:
    """A model has an output even if its texture failed, so kiln's errors count too."""
    messages = [json.loads(line) for line in kiln_messages.splitlines()]
    places = [message["project"] for message in messages if message.get("severity") == "error"]
    return {place["line"] - 1 for place in places if place and place["file"] == project.name}


def keep_common_items(project: Path, root: Path, tools: dict[str, list[str]]) -> tuple[int, Counter[str]]:
    """Builds a .mgcb file in the copy `root` once with each tool, and removes the items that any fails.

    Gives how many are left, and how many with each extension were removed.
    """
    lines = project.read_text("utf-8-sig", "surrogateescape").split("\n")
    items = {number: item for number, line in enumerate(lines) if (item := ITEM.match(line))}
    removed = {number for number, item in items.items() if not stays_inside(item, project.parent, root)}

    def save() -> None:
        text = "\n".join("" if number in removed else line for number, line in enumerate(lines))
        project.write_text(text, "utf-8", "surrogateescape")

    for name, command in tools.items():
        save()
        trial = project.parent / f"{name}-trial"
        options = [f"/@:{project.name}", f"/outputDir:{trial}/bin", f"/intermediateDir:{trial}/obj"]
        options += ["--message-format=json"] if name == "kiln" else []
        result = subprocess.run(command + options, cwd=project.parent, capture_output=True, text=True, errors="replace")
        removed |= {number for number, item in items.items() if not has_output(item, trial / "bin")}
        if name == "kiln":
            removed |= failed_lines(project, result.stdout) & items.keys()
        shutil.rmtree(trial, ignore_errors=True)
    save()
    return len(items) - len(removed), Counter(as_path(items[number]["source"]).suffix.lower() for number in removed)
