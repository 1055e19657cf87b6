"""Two hosts for mpirun, as network namespaces that a relay joins with a delay each way.

The relay needs only TUN devices, where netem is missing from many kernels.
"""

import fcntl
import multiprocessing
import os
import select
import struct
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

SUBNET = "10.213.0"
HOSTS = [f"{SUBNET}.1", f"{SUBNET}.2"]
ECHO = f"""
import socket, time
with socket.socket(type=socket.SOCK_DGRAM) as own:
    own.connect(("{HOSTS[1]}", 9))
    start = time.perf_counter()
    for _ in range(200):
        own.send(b"")
        try:
            own.recv(1)
        except ConnectionRefusedError:  # The other host's answer.
            pass
print((time.perf_counter() - start) / 200)
"""


def ip(*words: str) -> None:
    subprocess.run(["ip", *words], check=True)


def open_tun(name: str) -> int:
    tunsetiff, tun_without_headers = 0x400454CA, 0x1001
    device = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(device, tunsetiff, struct.pack("16sH22x", name.encode(), tun_without_headers))
    return device


def relay(ends: list[int], delay: float) -> None:
    waiting: deque[tuple[float, int, bytes]] = deque()
    while True:
        patience = max(waiting[0][0] - time.monotonic(), 0) if waiting else None
        for end in select.select(ends, [], [], patience)[0]:
            waiting.append((time.monotonic() + delay, ends[1 - ends.index(end)], os.read(end, 1 << 16)))
        while waiting and waiting[0][0] <= time.monotonic():
            os.write(*waiting.popleft()[1:])


@contextmanager
def delayed_network(delay: float) -> Iterator[tuple[list[str], float]]:
    """Gives the start of a command for two ranks, and the seconds of a round trip."""
    spaces = [f"meniscus-{host}" for host in HOSTS]
    with ExitStack() as undo:
        ends = []
        for number, (host, space) in enumerate(zip(HOSTS, spaces, strict=True)):
            link = f"meniscus{number}"
            ip("netns", "add", space)
            undo.callback(ip, "netns", "delete", space)
            ends.append(open_tun(link))
            undo.callback(os.close, ends[-1])
            ip("link", "set", link, "netns", space)
            ip("-n", space, "address", "add", f"{host}/24", "dev", link)
            ip("-n", space, "link", "set", link, "mtu", "65000", "up")
            ip("-n", space, "link", "set", "lo", "up")
            inside = ["ip", "netns", "exec", space]
            subprocess.run([*inside, "sh", "-c", "echo 0 > /proc/sys/net/ipv4/icmp_ratelimit"], check=True)
        carrier = multiprocessing.get_context("fork").Process(target=relay, args=(ends, delay))
        carrier.start()
        undo.callback(carrier.kill)

        # It stands in for ssh. Open MPI takes hosts of one name to share their files of state.
        agent = Path(undo.enter_context(tempfile.TemporaryDirectory()), "agent")
        agent.write_text(
            '#!/bin/sh\nhost=$1\nshift\nTMPDIR=$(dirname "$0") exec ip netns exec "meniscus-$host" sh -c "$*"\n'
        )
        agent.chmod(0o755)
        options = {
            "plm_rsh_agent": str(agent),
            "btl": "tcp,self",
            "pml": "ob1",
            "btl_tcp_if_include": f"{SUBNET}.0/24",
            "oob_tcp_if_include": f"{SUBNET}.0/24",
            "mpi_yield_when_idle": "1",  # The relay needs a core too.
        }
        first = ["ip", "netns", "exec", spaces[0]]
        launch = [*first, "mpirun", "--allow-run-as-root", "--bind-to", "none", "--host", ",".join(HOSTS)]
        launch += [word for name, value in options.items() for word in ("--mca", name, value)]
        yield launch, float(subprocess.check_output([*first, sys.executable, "-c", ECHO], timeout=30))
