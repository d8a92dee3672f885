"""Safari's engine, as WebKitGTK. Playwright cannot drive a stock one, so this speaks WebDriver to it."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

TIMEOUT_SECONDS = 180
CPU_RENDERING_ENVIRONMENT = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1"}


class WebKit:
    def __init__(self, address, arguments):
        self._address = f"{address}/session"
        binary = max(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"))
        capabilities = {
            "webkitgtk:browserOptions": {"binary": str(binary), "args": ["--automation", *arguments]},
            "timeouts": dict.fromkeys(("script", "implicit"), TIMEOUT_SECONDS * 1000),
        }
        self._address += "/" + self._post("", capabilities={"alwaysMatch": capabilities})["sessionId"]

    def _post(self, path, **body):
        request = Request(self._address + path, json.dumps(body).encode(), {"Content-Type": "application/json"})
        try:
            with build_opener(ProxyHandler({})).open(request, timeout=TIMEOUT_SECONDS + 10) as response:
                return json.load(response)["value"]
        except HTTPError as error:
            raise AssertionError(error.read().decode()) from None

    def open(self, url):
        self._post("/url", url=url)

    def evaluate(self, expression):
        return self._post("/execute/sync", script=f"return {expression}", args=[])

    def find(self, selector):
        """Wait for an element."""
        return self._post("/element", using="css selector", value=selector)

    def send_keys(self, selector, text):
        (element,) = self.find(selector).values()
        self._post(f"/element/{element}/value", text=text)

    def select_frame(self):
        self._post("/frame", id=self.find("iframe"))


@contextmanager
def launch_webkit(home, user_agent=None):
    assert shutil.which("WebKitWebDriver"), "Install webkit2gtk-driver and xvfb."
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    command = ["xvfb-run", "-a", "WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"]
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    environment |= CPU_RENDERING_ENVIRONMENT | {"HOME": str(home), "TMPDIR": str(home)}
    with subprocess.Popen(command, env=environment, start_new_session=True) as driver:
        try:
            _wait_until_listening(driver, port)
            yield WebKit(f"http://127.0.0.1:{port}", [f"--user-agent={user_agent}"] if user_agent else [])
        finally:
            os.killpg(driver.pid, signal.SIGTERM)  # the display, the driver and the browser


def _wait_until_listening(driver, port):
    for _ in range(TIMEOUT_SECONDS * 10):
        assert driver.poll() is None, "WebKitWebDriver stopped."
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError("WebKitWebDriver did not start.")
