"""Launch options for the system's Chromium, or else Playwright's, that restrict it to loopback."""

import shutil


def get_launch_options():
    return {
        "executable_path": shutil.which("chromium") or shutil.which("google-chrome"),
        "args": ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost", "--no-proxy-server"],
    }
