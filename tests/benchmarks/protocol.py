"""The framed JSON messages of `wick lsp` and `wick dap`."""
import json
import subprocess
import time
from typing import Any

Message = dict[str, Any]


class ProtocolClient:
    """Starts `wick COMMAND`, and exchanges messages with it."""

    def __init__(self, command: str) -> None:
        self.server = subprocess.Popen(["wick", command], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def write_message(self, message: Message) -> None:
        assert self.server.stdin
        body = json.dumps(message).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def read_message(self) -> Message:
        assert self.server.stdout
        size = int(self.server.stdout.readline().split()[1])
        self.server.stdout.readline()
        message: Message = json.loads(self.server.stdout.read(size))
        return message

    def get_cpu_seconds(self) -> float:
        """Returns the CPU time of all threads of the server. The clock ID is that of Linux's clock_getcpuclockid."""
        return time.clock_gettime(~self.server.pid << 3 | 2)
