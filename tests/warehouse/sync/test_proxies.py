import os
import select
import socket
import socketserver
import subprocess
import sys
import threading

import pytest

from benchhouse.ingest.github.client import Client, GitHubError

PATH = "/repos/acme/lib"


@pytest.fixture(autouse=True)
def no_proxy_settings(github, monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


def get():
    return Client(0).get(PATH)


class Socks(socketserver.BaseRequestHandler):
    """Relays to the port on this machine that a SOCKS 5 client asks for."""

    def handle(self):
        self.request.recv(16)
        self.request.sendall(self.server.greeting)
        if not (asked := self.request.recv(64)):
            return
        self.server.ports.append(port := int.from_bytes(asked[-2:]))
        with socket.create_connection(("127.0.0.1", port)) as upstream:
            self.request.sendall(b"\x05\x00\x00\x01" + bytes(6))
            ends = {self.request: upstream, upstream: self.request}
            while data := (ready := select.select(list(ends), [], [])[0][0]).recv(65536):
                ends[ready].sendall(data)


@pytest.fixture
def socks(monkeypatch):
    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as server:
        server.ports, server.greeting = [], b"\x05\x00"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{server.server_address[1]}")
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("no_proxy", "is_proxied"),
    [
        ("localhost,[::1]", True),
        ("[::1], 127.0.0.1", False),
        ("::1/128,127.0.0.0/8", False),
        ("*", False),
    ],
)
def test_a_proxy_is_used_unless_the_host_is_exempt(
    github, elsewhere, monkeypatch, no_proxy, is_proxied
):
    monkeypatch.setenv("HTTP_PROXY", elsewhere.url)
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert get().status == 200
    assert (len(elsewhere.requests), len(github.requests)) == (is_proxied, not is_proxied)


def test_a_socks_proxy_relays_requests(github, socks):
    assert get().status == 200
    assert socks.ports == [int(github.url.rpartition(":")[2])]


def test_a_proxy_that_does_not_speak_socks_is_an_error(socks):
    socks.greeting = b"HTTP/1.1 400 Bad Request"
    with pytest.raises(GitHubError, match="check the network, the proxy"):
        get()


def test_socks_without_its_extra_says_what_to_install(socks):
    without = "import sys; sys.modules['socks'] = None; from benchhouse.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", without, "sync", "acme/lib"], capture_output=True)
    assert b"benchhouse[socks]" in done.stderr


@pytest.mark.parametrize("proxy", ["ftp://me:s3cret@127.0.0.1", "http://me:s3cret@127.0.0.1:x"])
def test_an_unusable_proxy_is_explained_and_not_quoted(monkeypatch, proxy):
    monkeypatch.setenv("ALL_PROXY", proxy)
    with pytest.raises(GitHubError, match="the proxy") as caught:
        get()
    assert "s3cret" not in str(caught.value)
