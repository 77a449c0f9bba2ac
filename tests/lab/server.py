"""A TCP server with a thread per connection, whose close() also ends the open connections."""

import socket
import threading

from .network import hang_up
from .waiting import in_background


class Server:
    def __init__(self, handle, address="127.0.0.1", port=0):
        self._handle = handle
        self._listener = socket.create_server((address, port), backlog=256)
        self._connections = set()
        self.port = self._listener.getsockname()[1]
        self.closed = threading.Event()
        self._acceptor = in_background(self._accept)

    def close(self):
        self.closed.set()
        hang_up(self._listener)
        self._acceptor.join()
        self._listener.close()
        for connection in list(self._connections):
            hang_up(connection)

    def _accept(self):
        while not self.closed.is_set():
            try:
                connection, _ = self._listener.accept()
            except OSError:
                continue
            self._connections.add(connection)
            in_background(self._serve, connection)

    def _serve(self, connection):
        try:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with connection.dup() as own:  # Wrapping in TLS takes a socket over, and close() still needs one.
                self._handle(own)
        except OSError:
            pass  # The peer left.
        finally:
            self._connections.discard(connection)
            hang_up(connection)
            connection.close()
