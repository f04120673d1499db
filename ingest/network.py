"""HTTP through the proxy that the environment names.

httpx reads the same variables, but refuses to start if any of them has a spelling that it does not
know, such as NO_PROXY=[::1], even for a request that would use no proxy.
"""

from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from importlib.util import find_spec
from urllib.request import getproxies, proxy_bypass

import httpx

from .errors import BenchhouseError

USER_AGENT = f"benchhouse/{version('benchhouse')}"


class NetworkSettingError(BenchhouseError):
    """A proxy or a certificate store that cannot be used. A proxy's address is never quoted."""


class Transport(httpx.BaseTransport):
    """Chooses a proxy for each request, as a redirect may lead to a host that needs another."""

    def __init__(self) -> None:
        self._by_proxy: dict[str | None, httpx.HTTPTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        variable, proxy = _proxy_for(request.url)
        if proxy not in self._by_proxy:
            self._by_proxy[proxy] = _open(variable, proxy)
        try:
            return self._by_proxy[proxy].handle_request(request)
        except Exception as error:
            if type(error).__module__.startswith("socksio"):  # which httpx lets through
                raise httpx.ProxyError(f"{variable} does not answer as a SOCKS 5 proxy") from None
            raise

    def close(self) -> None:
        for transport in self._by_proxy.values():
            transport.close()


def origin(address: str) -> tuple[str, str, int | None] | None:
    """The scheme, host and port, or None unless this is an HTTP address."""
    with suppress(httpx.InvalidURL, UnicodeError):
        url = httpx.URL(address)
        if url.scheme in ("http", "https") and url.host:
            return url.scheme, url.host, url.port
    return None


def _proxy_for(url: httpx.URL) -> tuple[str, str | None]:
    """The variable that decides, and the proxy that it names."""
    proxies = getproxies()
    scheme = url.scheme if url.scheme in proxies else "all"
    is_direct = scheme not in proxies or any(map(proxy_bypass, _spellings(url)))
    exempt = {entry.strip() for entry in proxies.get("no", "").split(",")}
    if is_direct or exempt & {"*", f"{url.scheme}://{url.host}"}:
        return "NO_PROXY", None
    proxy = proxies[scheme]
    return f"{scheme.upper()}_PROXY", proxy if "://" in proxy else f"http://{proxy}"


def _spellings(url: httpx.URL) -> Iterator[str]:
    """An IPv6 address is listed with its brackets or without."""
    yield url.netloc.decode()
    yield url.host


def _open(variable: str, proxy: str | None) -> httpx.HTTPTransport:
    if proxy and proxy.startswith("socks5") and not find_spec("socksio"):
        raise NetworkSettingError(
            f"{variable} names a SOCKS proxy; run `pip install 'benchhouse[socks]'`"
        )
    try:
        return httpx.HTTPTransport(proxy=proxy)
    except (ValueError, httpx.InvalidURL):
        raise NetworkSettingError(
            f"{variable} must be an address that starts with http://, https:// or socks5://"
        ) from None
    except OSError as error:
        raise NetworkSettingError(
            f"cannot load the trusted certificates ({error.strerror}); check SSL_CERT_FILE"
        ) from None
