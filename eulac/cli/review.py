"""``eulac review``: a monitor's page, served to the browser."""

import threading
import webbrowser
from argparse import Namespace
from contextlib import suppress

from .._tables.notes import optional


def run(options: Namespace) -> int:
    for module in "starlette", "uvicorn":
        optional(module, "review", "`eulac review`")
    from .._monitor.monitor import Monitor
    from .._review.desk import Desk
    from .._review.server import Server

    server = Server(Desk(Monitor(options.folder)), options.port)
    print(server.guard.address, "Decisions are saved at once. Ctrl+C stops.", sep="\n", flush=True)
    if not options.no_browser:  # a browser for the terminal would block until it is closed
        address = server.guard.launch_address
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run()
    return 0
