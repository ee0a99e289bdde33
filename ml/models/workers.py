"""Worker processes that do not outlive the command that started them."""

import os
import threading
import time

from joblib import Parallel


def side_by_side(workers: int) -> Parallel:
    # By default glibc hands each step's tensors back to the system, which costs a tenth of a fit.
    os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(32 << 20))
    os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(128 << 20))
    return Parallel(workers, batch_size=1, initializer=end_with_parent)


def end_with_parent() -> None:
    """After a kill, a worker would go on fitting, and writing to the folds of the next attempt."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
