"""What requests to GitHub and to webhooks share. `requests` chooses the proxy for each."""

import os
from importlib.metadata import version

import requests


def session() -> requests.Session:
    http = requests.Session()
    http.headers["User-Agent"] = f"benchhouse/{version('benchhouse')}"
    http.verify = os.environ.get("SSL_CERT_FILE") or True
    return http


def cause_of(error: Exception) -> str:
    """Never the error's own text, which may hold a secret address or a proxy's password."""
    if "Missing dependencies for SOCKS" in str(error):
        return "a SOCKS proxy needs `pip install 'benchhouse[socks]'`"
    return type(error).__name__
