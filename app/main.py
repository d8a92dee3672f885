"""What PyScript runs in the worker."""

from polyscript import xworker

from flagpca.browser.worker import connect

xworker.onmessage = connect
