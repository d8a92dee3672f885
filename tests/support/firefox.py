"""Playwright cannot drive a stock Firefox, so this uses Mozilla's own driver."""

import os
import shutil
from contextlib import contextmanager

from marionette_driver.marionette import Marionette

OFFLINE_PREFERENCES = {"network.proxy.type": 0, "network.dns.disabled": True}


@contextmanager
def launch_firefox(log_directory):
    executable = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    assert executable, "Install Firefox, or set FIREFOX to its path."
    driver = Marionette(
        bin=executable, port=0, headless=True, prefs=OFFLINE_PREFERENCES, gecko_log=f"{log_directory}/log"
    )
    try:
        driver.start_session()
        driver.timeout.script = driver.timeout.implicit = 120
        yield driver
    finally:
        driver.cleanup()
