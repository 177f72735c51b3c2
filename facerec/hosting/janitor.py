"""Delete a server's temporary folder when the server ends, however it ends."""

import shutil
import sys

if __name__ == "__main__":
    sys.stdin.buffer.read()  # returns when the system closes the server's end of the pipe
    shutil.rmtree(sys.argv[1], ignore_errors=True)
