"""Stand-ins for the preview engines. They check SQL, and prove nothing about locks, transactions or plans."""

import socket


def require_loopback_only():
    """The adapters' drivers may look for a cloud or for its metadata service."""
    others = [name for _, name in socket.if_nameindex() if name != "lo"]
    assert not others, "the previews are tested with no network but loopback: run make test-previews"
