"""The start of a dupfinder process."""

import gc
import os
import sys


def prepare_process() -> None:
    """Settings that must be made before the engine is imported."""
    # No linear algebra is done here, and OpenBLAS would start a spinning thread for each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and scans make many objects and next to no cycles.
    gc.set_threshold(100_000)


def main() -> int:
    prepare_process()
    from dupfinder import engine

    if sys.argv[1:] == [engine.WORKER_FLAG]:
        engine.serve()
    from dupfinder import cli

    status = cli.main()
    gc.freeze()  # or the interpreter would look through them all once more on its way out
    return status


if __name__ == "__main__":
    sys.exit(main())
