"""Fixtures that isolate each test: a loopback server, a temporary cache and no inherited API keys."""

import os
import socket

import pytest
from tenacity import wait_exponential_jitter

from plainwhy.llm.hosted import rate_limiter
from tests.llm.fake_server import FakeServer


@pytest.fixture
def server(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "GROQ_", "PLAINWHY_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PLAINWHY_CACHE", str(tmp_path / "shared"))
    monkeypatch.setattr(rate_limiter, "BACKOFF", wait_exponential_jitter(multiplier=0.001, max=32, jitter=0.001))
    blocked_hosts, original_getaddrinfo = [], socket.getaddrinfo

    def resolve_loopback_only(host, *args, **kwargs):
        if host != "127.0.0.1":
            blocked_hosts.append(host)
            raise OSError("tests stay on loopback")
        return original_getaddrinfo(host, *args, **kwargs)

    with FakeServer() as fake_server:
        monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback_only)
        yield fake_server
    assert not blocked_hosts


@pytest.fixture(params=["openai", "groq"])
def provider(request):
    return request.param
