"""The `modstack` command."""

import signal
import sys

from modstack import _native


def main() -> int:
    # Python's own handler would wait for the command to return, which `studio` never does.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["modstack", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
