"""Times `wick lsp` from a one-character edit to its diagnostics, and the requests that an editor then sends."""
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.protocol import Message, ProtocolClient
from benchmarks.sources import generate_source

LINE_COUNT = 38_000
EDIT_COUNT = 20


class LanguageClient(ProtocolClient):
    """A session with `wick lsp` that has one open document."""

    def __init__(self, path: Path) -> None:
        super().__init__("lsp")
        self.document = {"uri": path.as_uri()}
        self.version = 0
        self.send_request("initialize", {"rootUri": path.parent.as_uri(), "capabilities": {}})
        self.send_message("textDocument/didOpen", {"textDocument": {**self.document, "text": path.read_text()}})
        self.wait_for_diagnostics()

    def send_message(self, method: str, params: Message, **members: int) -> None:
        self.write_message({"jsonrpc": "2.0", "method": method, "params": params, **members})

    def send_request(self, method: str, params: Message) -> Any:
        self.send_message(method, params, id=1)
        while "method" in (message := self.read_message()):
            pass
        return message["result"]

    def wait_for_diagnostics(self) -> list[Message]:
        while (message := self.read_message()).get("method") != "textDocument/publishDiagnostics":
            pass
        return list(message["params"]["diagnostics"])

    def replace_text(self, line: int, start: int, end: int, text: str) -> None:
        self.version += 1
        self.send_message("textDocument/didChange", {
            "textDocument": {**self.document, "version": self.version},
            "contentChanges": [{"range": make_range(line, start, line, end), "text": text}]})

    def stop_server(self) -> None:
        self.send_request("shutdown", {})
        self.send_message("exit", {})
        self.server.wait()


def make_range(start_line: int, start: int, end_line: int, end: int) -> Message:
    return {"start": {"line": start_line, "character": start}, "end": {"line": end_line, "character": end}}


def measure_source(path: Path) -> Iterator[str]:
    """Alternately misspells and corrects a name in the middle of `path`, and yields a table row for each message."""
    lines = path.read_text().splitlines()
    line = next(index for index in range(len(lines) // 2, len(lines)) if " routine_" in lines[index])
    column = lines[line].index("routine_")
    position = {"position": {"line": line, "character": column + 1}}
    requests: dict[str, Message] = {
        "completion": position, "inlayHint": {"range": make_range(line - 50, 0, line + 50, 0)}, "codeLens": {},
        "documentSymbol": {}, "references": position}
    client = LanguageClient(path)
    samples: dict[str, list[tuple[float, float]]] = {}
    clocks = client.get_cpu_seconds(), time.perf_counter()

    def record_sample(name: str) -> None:
        nonlocal clocks
        start, clocks = clocks, (client.get_cpu_seconds(), time.perf_counter())
        samples.setdefault(name, []).append((clocks[0] - start[0], clocks[1] - start[1]))

    for _ in range(EDIT_COUNT):
        for name, end, text, error_count in [("an error", column, "x", 1), ("no error", column + 1, "", 0)]:
            client.replace_text(line, column, end, text)
            if len(diagnostics := client.wait_for_diagnostics()) != error_count:
                raise RuntimeError(f"expected {error_count} diagnostics, but got {diagnostics}")
            record_sample(f"edit to diagnostics, {name}")
        for method, params in requests.items():
            if not client.send_request(f"textDocument/{method}", {"textDocument": client.document, **params}):
                raise RuntimeError(f"the result of {method} is empty")
            record_sample(method)
    client.stop_server()
    for name, durations in samples.items():
        cpu_ms, elapsed_ms = (statistics.median(column) * 1000 for column in zip(*durations))
        yield f"| {path.name} | {name} | {cpu_ms:.1f} | {elapsed_ms:.1f} |"


def generate_table(seed: int) -> Iterator[str]:
    yield f"| Source of {LINE_COUNT:,} lines | Message | Median CPU ms | Median elapsed ms |\n|---|---|--:|--:|"
    for kind, name in [("z80", "z80.asm"), ("68000", "68000.s")]:
        path = Path("editor", name).resolve()
        path.parent.mkdir(exist_ok=True)
        path.write_text(generate_source(kind, LINE_COUNT, seed))
        yield from measure_source(path)
