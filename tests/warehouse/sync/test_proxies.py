import os
import select
import socket
import socketserver
import threading

import httpx
import pytest

from benchhouse.ingest import network
from benchhouse.ingest.github.client import Client, GitHubError

PATH = "/repos/acme/lib"


@pytest.fixture(autouse=True)
def no_proxy_settings(github, monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


def get():
    return Client(os.environ, 0, lambda *_: None).get(PATH)


class Socks(socketserver.BaseRequestHandler):
    """Relays to the port on this machine that a SOCKS 5 client asks for."""

    def handle(self):
        self.request.recv(3)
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
    [("localhost,[::1]", True), ("[::1], 127.0.0.1", False), ("::1/128,*", False)],
)
def test_a_proxy_is_used_unless_the_host_is_exempt(
    github, elsewhere, monkeypatch, no_proxy, is_proxied
):
    monkeypatch.setenv("HTTP_PROXY", elsewhere.url)
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert get().status == 200
    assert (len(elsewhere.requests), len(github.requests)) == (is_proxied, not is_proxied)


@pytest.mark.parametrize("entry", ["[::1]", "::1", "[::1]:8080"])
def test_an_ipv6_host_is_exempt_in_any_spelling(elsewhere, monkeypatch, entry):
    monkeypatch.setenv("HTTP_PROXY", elsewhere.url)
    monkeypatch.setenv("NO_PROXY", f"localhost,{entry}")
    assert network._proxy_for(httpx.URL("http://[::1]:8080/"))[1] is None


def test_a_socks_proxy_relays_requests(github, socks):
    assert get().status == 200
    assert socks.ports == [httpx.URL(github.url).port]


def test_a_proxy_that_does_not_speak_socks_is_named(socks):
    socks.greeting = b"HTTP/1.1 400 Bad Request"
    with pytest.raises(GitHubError, match="ALL_PROXY does not answer as a SOCKS"):
        get()


def test_socks_without_its_extra_says_what_to_install(socks, monkeypatch):
    monkeypatch.setattr(network, "find_spec", lambda name: None)
    with pytest.raises(GitHubError, match=r"benchhouse\[socks\]"):
        get()


@pytest.mark.parametrize("proxy", ["socks4://me:s3cret@127.0.0.1", "http://me:s3cret@127.0.0.1:x"])
def test_an_unusable_proxy_is_explained_and_not_quoted(monkeypatch, proxy):
    monkeypatch.setenv("ALL_PROXY", proxy)
    with pytest.raises(GitHubError, match="ALL_PROXY must be an address") as caught:
        get()
    assert "s3cret" not in str(caught.value)
