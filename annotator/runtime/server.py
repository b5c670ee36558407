"""The web server, with a worker beside it."""

import gc
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from annotator.runtime.bodies import Channel
from annotator.runtime.processes import kept_running
from mlcore.errors import Refusal

# Even on two cores: a connection stays with its process, and fewer leave readers waiting behind each other.
PROCESSES = 4
THREADS = 8
LARGEST_UPLOAD = 4 * 2**30


def listen(host: str, port: int, *, first: bool) -> socket.socket:
    """Each web process has a socket of its own on the port, and the kernel deals the connections evenly."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        if first:
            # Or it would quietly share the port with another Goldread.
            socket.create_server((host, port), family=family).close()
        return socket.create_server((host, port), family=family, reuse_port=True)
    except (OSError, OverflowError) as error:
        raise Refusal(f"Cannot listen on {host}:{port} ({error}). Choose another --host or --port.") from None


def serve(
    listener: socket.socket, *, processes: int, with_worker: bool, announce: Callable[[str], object]
) -> None:
    host, port = listener.getsockname()[:2]
    name = f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    server = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        max_request_body_size=LARGEST_UPLOAD,
        **settings.WAITRESS_PROXY,
    )
    vars(server)["channel_class"] = Channel
    # Load the views now, and spare the garbage collector from searching them during every request.
    import_module(settings.ROOT_URLCONF)
    gc.freeze()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with listener, ExitStack() as children:
        if with_worker:
            children.enter_context(kept_running("worker"))
        # Python runs one thread at a time, so more cores need more processes.
        for _ in range(processes - 1):
            children.enter_context(kept_running("serve", "--beside", "--host", host, "--port", str(port)))
        announce(f"http://{name}:{port}/")
        server.run()
