"""Times reverse execution in `wick dap` after ten emulated minutes of a program that never waits."""
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.protocol import Message, ProtocolClient

FRAME_COUNT = 30_000
CASES: dict[str, Message] = {
    "128K": {"program": "history.asm", "machine": "128k"},
    "ST, rewriting 64 KB": {"program": "history.s", "defines": ["SCREENS=2"]},
    "STE, rewriting 512 KB": {"program": "history.s", "machine": "ste", "defines": ["SCREENS=16"]},
}


class DebugClient(ProtocolClient):
    def __init__(self) -> None:
        super().__init__("dap")
        self.sequence_number = 0

    def send_request(self, command: str, **arguments: Any) -> Any:
        self.sequence_number += 1
        self.write_message({"seq": self.sequence_number, "type": "request", "command": command, "arguments": arguments})
        while (message := self.read_message())["type"] != "response":
            pass
        if not message["success"]:
            raise RuntimeError(f"{command} failed: {message['message']}")
        return message["body"]

    def measure_stop(self, command: str, expected_reason: str) -> float:
        """Returns the server's CPU milliseconds from the request `command` to its `stopped` event."""
        start = self.get_cpu_seconds()
        self.send_request(command, threadId=1)
        while (message := self.read_message()).get("event") != "stopped":
            pass
        if message["body"]["reason"] != expected_reason:
            raise RuntimeError(f"expected the reason '{expected_reason}' after {command}, but got {message['body']}")
        return (self.get_cpu_seconds() - start) * 1000

    def measure_reverse_run(self, **breakpoint: str) -> float:
        self.send_request("setDataBreakpoints", breakpoints=[breakpoint])
        return self.measure_stop("reverseContinue", "data breakpoint")


def measure_program(launch_arguments: Message) -> list[float]:
    client = DebugClient()
    client.send_request("initialize")
    client.send_request("launch", **launch_arguments)
    client.send_request("configurationDone")
    while int(client.send_request("evaluate", expression="frame_number")["result"].split()[0], 0) < FRAME_COUNT:
        time.sleep(0.1)
    client.measure_stop("pause", "pause")
    figures = [client.get_cpu_seconds(),
               max(client.measure_stop("stepBack", "step") for _ in range(20)),
               client.measure_reverse_run(dataId="count"),
               client.measure_reverse_run(dataId="flag"),
               max(client.measure_reverse_run(dataId="count", hitCondition="% 7") for _ in range(30))]
    status = Path(f"/proc/{client.server.pid}/status").read_text()
    client.send_request("disconnect")
    client.server.wait()
    return [*figures, int(status.split("VmHWM:")[1].split()[0]) / 1024]


def generate_table(_seed: int) -> Iterator[str]:
    yield ("| Machine | Ten minutes, s | Step back, ms | To a recent write, ms | To a write minutes ago, ms "
           "| Further back, worst of 30, ms | Peak MiB |\n|---|--:|--:|--:|--:|--:|--:|")
    for name, launch_arguments in CASES.items():
        yield f"| {name} | " + " | ".join(f"{figure:.0f}" for figure in measure_program(launch_arguments)) + " |"
