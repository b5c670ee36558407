"""On PYTHONPATH, this makes each Python process note every host that it looks up or contacts."""

import os
import sys

ADDRESS_AT = {"socket.connect": 1, "socket.sendto": 1, "socket.getaddrinfo": 0, "socket.gethostbyname": 0}


def note(event, arguments):
    if event in ADDRESS_AT:
        with open(os.environ["NETWORK_LOG"], "a") as log:  # noqa: PTH123
            print(event, arguments[ADDRESS_AT[event]], file=log)


sys.addaudithook(note)
