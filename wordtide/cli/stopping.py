"""How a command that serves comes to its end."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LAST_SECONDS = 1
_SIGNALS = [one for one in signal.Signals if one.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def until_interrupted() -> Iterator[None]:
    """Ctrl+C, SIGTERM and the closing of the terminal end the block quietly."""
    # Under nohup, a hang-up is ignored, and stays so.
    heeded = [one for one in _SIGNALS if signal.getsignal(one) != signal.SIG_IGN]
    earlier = {one: signal.signal(one, signal.default_int_handler) for one in heeded}
    try:
        yield
    except KeyboardInterrupt:
        # All is tidied by now. A thread may still be drawing a page or counting, which nobody should wait for.
        last = threading.Timer(_LAST_SECONDS, os._exit, [0])
        last.daemon = True
        last.start()
    finally:
        for one, handler in earlier.items():
            signal.signal(one, handler)
