#!/usr/bin/env python3
"""Time how long `kiln lsp` takes to answer a change: lsp.py KILN FILE_OR_FOLDER [CHANGES]

Of a folder it takes the largest vehicle. Each change sends the whole text with a line more or less in its middle, and
lasts until that version's diagnostics have been read. It fails if the median is 20 ms or more.
"""
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

VEHICLES = {".truck", ".car", ".load", ".trailer", ".airplane", ".boat", ".train", ".fixed", ".machine"}
TARGET_MS = 20


class Server:
    def __init__(self, kiln: str) -> None:
        self.process = subprocess.Popen([kiln, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, method: str, params: object, **more: int) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        header = self.process.stdout.readline()
        if not header:
            sys.exit("the server ended without an answer")
        length = int(header.split(b":")[1])
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(length))

    def diagnostics(self, version: int) -> list[object]:
        while True:
            params = self.receive().get("params", {})
            if params.get("version") == version:
                return params["diagnostics"]


def main() -> int:
    kiln, file = sys.argv[1], Path(sys.argv[2]).resolve()
    changes = int(sys.argv[3]) if len(sys.argv) > 3 else 200
    if file.is_dir():
        file = max((it for it in file.rglob("*") if it.suffix.lower() in VEHICLES), key=lambda it: it.stat().st_size)
    text = file.read_bytes().decode("utf-8-sig", errors="replace")
    middle = text.rfind("\n", 0, len(text) // 2) + 1
    texts = [text, text[:middle] + "\n" + text[middle:]]

    server, uri = Server(kiln), file.as_uri()
    server.send("initialize", {"capabilities": {}}, id=1)
    server.receive()
    server.send("initialized", {})
    server.send("textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "", "version": 0, "text": text}})
    count, times = len(server.diagnostics(0)), []
    for version in range(1, changes + 1):
        change = {"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": texts[version % 2]}]}
        start = time.perf_counter()
        server.send("textDocument/didChange", change)
        server.diagnostics(version)
        times.append((time.perf_counter() - start) * 1000)
    server.send("shutdown", None, id=2)
    server.receive()
    server.send("exit", None)
    server.process.wait()

    median = statistics.median(times)
    print(f"{file.name}: {file.stat().st_size} bytes, {len(text.splitlines())} lines, {count} diagnostics")
    print(f"{changes} changes: median {median:.1f} ms, fastest {min(times):.1f} ms, slowest {max(times):.1f} ms")
    return 0 if median < TARGET_MS else 1


if __name__ == "__main__":
    sys.exit(main())
