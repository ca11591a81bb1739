"""How a command that serves comes to its end."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LAST_SECONDS = 1


@contextmanager
def until_interrupted() -> Iterator[None]:
    """Ctrl+C and SIGTERM end the block quietly."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        # All is tidied by now. A thread may still be drawing a page or counting, which nobody should wait for.
        last = threading.Timer(_LAST_SECONDS, os._exit, [0])
        last.daemon = True
        last.start()
    finally:
        signal.signal(signal.SIGTERM, earlier)
