"""Starting and stopping: the socket, the private folder, and the browser."""

import _thread
import logging
import shutil
import signal
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock
from waitress.server import create_server

from fairstats.app.desk import Desk
from fairstats.app.gate import HOST, Gate
from fairstats.app.site import make_site
from fairstats.app.uploads import LARGEST_UPLOAD
from fairstats.app.workers import Workers
from fairstats.errors import InputError

_PREFIX = "fairstats-app-"
_THREADS = 8
_BYTES_AT_A_TIME = 2**20  # The server's own 8 kB make a large upload slow.


@dataclass(frozen=True, slots=True)
class Server:
    gate: Gate
    listening: Any

    @property
    def address(self) -> str:
        return self.gate.address

    def run(self, *, opens_browser: bool) -> None:
        """Until it is interrupted."""
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[self.gate.address_for_one_use()], daemon=True).start()
        self.listening.run()


@contextmanager
def serving(port: int) -> Iterator[Server]:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with ExitStack() as stack:
        try:
            listener = stack.enter_context(socket.create_server((HOST, port)))
        except OSError as error:
            raise InputError.of("port_unusable", port=port, cause=str(error.strerror).partition(" (")[0]) from None
        # However it is told to stop, it stops as for Ctrl+C, and deletes its files.
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), signal.default_int_handler)
        folder = stack.enter_context(private_folder())
        workers = Workers(folder)
        stack.callback(workers.close)
        # The delay lets the last page load.
        site = make_site(Desk(folder, workers.start), stop=lambda: threading.Timer(1, _thread.interrupt_main).start())
        gate = Gate(site, listener.getsockname()[1])
        limits: dict[str, Any] = {"threads": _THREADS, "max_request_body_size": LARGEST_UPLOAD}
        yield Server(gate, create_server(gate, sockets=[listener], ident=None, recv_bytes=_BYTES_AT_A_TIME, **limits))


@contextmanager
def private_folder() -> Iterator[Path]:
    """Only its owner can open it. One that outlived a power cut or a closed window goes at the next start."""
    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/lock"):
        with suppress(OSError):
            if not lock.parent.is_symlink():
                with FileLock(lock, blocking=False):
                    pass
                shutil.rmtree(lock.parent)
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
    # What libraries spill to disk, as the server does with an upload, then goes with the rest.
    before, tempfile.tempdir = tempfile.tempdir, str(folder)
    try:
        with FileLock(folder / "lock"):
            yield folder
    finally:
        tempfile.tempdir = before
        shutil.rmtree(folder, ignore_errors=True)
