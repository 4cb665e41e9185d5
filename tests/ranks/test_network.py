"""A run across two hosts, over TCP. Each host is a network namespace that the test makes, with a
name of its own, so MPI takes them for two machines."""

import os
import shutil
import subprocess

import pytest
from conftest import FULL
from support.comparison import SCENES, assert_same, run_scene
from support.ranks import NEEDS_MPI, on_ranks

pytestmark = [NEEDS_MPI, pytest.mark.skipif(not FULL, reason="only with --full")]

ADDRESSES = ["10.213.0.1", "10.213.0.2"]

# What mpirun takes for ssh. It knows only the test's second host.
AGENT = """#!/bin/sh
[ "$1" = {address} ] || exit 1
shift
exec ip netns exec {host} unshare --uts sh -c "hostname second; $*"
"""


def ip(*words):
    return subprocess.run(["ip", *words], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def hosts():
    names = [f"wisp-test-{os.getpid()}-{n}" for n in range(2)]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", names[0]]).returncode:
        pytest.skip("network namespaces need iproute2 and root")
    try:
        ip("netns", "add", names[1])
        ip("-n", names[0], "link", "add", "wire", "type", "veth", "peer", "wire", "netns", names[1])
        for name, address in zip(names, ADDRESSES, strict=True):
            ip("-n", name, "address", "add", f"{address}/24", "dev", "wire")
            ip("-n", name, "link", "set", "wire", "up")
            ip("-n", name, "link", "set", "lo", "up")
        yield names
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name])


def bytes_received(host):
    return int(ip("netns", "exec", host, "cat", "/sys/class/net/wire/statistics/rx_bytes"))


@pytest.mark.parametrize("name", ["plume", "paddle"])
def test_two_hosts_give_the_answer_of_one_rank(wisp, hosts, name):
    agent = wisp.folder / wisp.write("agent", AGENT.format(address=ADDRESSES[1], host=hosts[1]))
    agent.chmod(0o755)
    wisp.flags = ["--engine=cpu"]
    many = on_ranks(wisp, 4)
    places = ["--host", ",".join(f"{address}:2" for address in ADDRESSES)]
    many.flags = ["netns", "exec", hosts[0], many.program, *places, *many.flags]
    many.program = "ip"
    many.env |= {
        "OMPI_MCA_plm_rsh_agent": str(agent),
        "OMPI_MCA_btl": "self,vader,tcp",
        "OMPI_MCA_btl_tcp_if_include": "wire",
        "OMPI_MCA_oob_tcp_if_include": "wire",
    }
    assert_same(run_scene(wisp, SCENES[name]), run_scene(many, SCENES[name]), 1e-10)
    assert bytes_received(hosts[1]) > 1e6
