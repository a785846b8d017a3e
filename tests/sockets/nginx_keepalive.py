"""nginx as a proxy with a kept connection to nginx as a server. nginx_keepalive.toml is the same system.

Loopback has no round trip, so a relay between them delays each handshake, and the news of each close, by 100 ms.
"""

import socket
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import requests
from trials import Case, Figures, free_port, scenario, send_all

ROUND_TRIP = 0.1
CONFIG = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{ listen 127.0.0.1:{app}; keepalive_timeout {keepalive}; return 200; }}
    upstream app {{ server 127.0.0.1:{relay}; keepalive 1; keepalive_timeout {connection_idle}; }}
    server {{
        listen 127.0.0.1:{proxy};
        location / {{
            proxy_pass http://app; proxy_http_version 1.1; proxy_set_header Connection ""; proxy_next_upstream off;
        }}
    }}
}}
"""


class Relay:
    def __init__(self, target: int) -> None:
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.handshakes = 0
        threading.Thread(target=self.accept, args=[target], daemon=True).start()

    def accept(self, target: int) -> None:
        while True:
            near, _ = self.listener.accept()
            self.handshakes += 1
            time.sleep(ROUND_TRIP)
            far = socket.create_connection(("127.0.0.1", target))
            for ends in ((near, far), (far, near)):
                threading.Thread(target=self.carry, args=ends, daemon=True).start()

    @staticmethod
    def carry(source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):  # The other end has closed.
            while data := source.recv(65536):
                sink.sendall(data)
        time.sleep(ROUND_TRIP)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


def play(keepalive: str, connection_idle: str) -> Figures:
    app, proxy = free_port(), free_port()
    relay = Relay(app)
    with tempfile.TemporaryDirectory() as folder:
        config = CONFIG.format(app=app, proxy=proxy, relay=relay.port, keepalive=keepalive, connection_idle=connection_idle)
        Path(folder, "nginx.conf").write_text(config)
        with subprocess.Popen(["/usr/sbin/nginx", "-p", folder, "-c", "nginx.conf", "-e", "error.log"], stderr=subprocess.DEVNULL) as nginx:
            try:
                time.sleep(0.5)
                requests.get(f"http://127.0.0.1:{proxy}/", timeout=5)  # The lab's pool starts warm.
                real = send_all({"users": (0, 0.55)}, 10, lambda _: requests.get(f"http://127.0.0.1:{proxy}/", timeout=5).ok)
            finally:
                nginx.terminate()
    real["proxy>app", "handshakes"] = relay.handshakes - 1
    return real


def cases() -> list[Case]:
    def case(name: str, keepalive: str, connection_idle: str, *more: tuple[str, str]) -> Case:
        settings = [f"service.app.keepalive={keepalive}", f"call.proxy.app.connection_idle={connection_idle}"]
        return Case(name, scenario("nginx_keepalive.toml", *settings),
                    [("users", "success_rate"), ("proxy>app", "handshakes"), *more], lambda: play(keepalive, connection_idle))

    return [
        case("nginx, never idle for long", "60s", "60s"),
        case("nginx, the server closes first", "500ms", "60s", ("users", "p99")),
        case("nginx, the proxy closes first", "500ms", "300ms", ("users", "p99")),
    ]
