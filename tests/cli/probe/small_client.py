"""A Redis client that starts in a few milliseconds, and the parts of a lock, for the probe's tests."""

import os
import socket

TOKEN = str(os.getpid())
OWNED = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call(unpack(ARGV, 2)) end return 0"


class Connection:
    def __init__(self, timeout=None):
        port = int(os.environ["LOCKLAB_REDIS"].split(",")[0].rsplit(":", 1)[1])
        self.socket = socket.socket()
        self.socket.settimeout(timeout)
        self.socket.connect(("127.0.0.1", port))
        self.file = self.socket.makefile("rb")

    def __call__(self, *words):
        texts = [f"${len(str(word))}\r\n{word}\r\n" for word in words]
        self.socket.sendall(f"*{len(words)}\r\n{''.join(texts)}".encode())
        return self.reply()

    def reply(self):
        line = self.file.readline().decode().strip()
        kind, rest = line[0], line[1:]
        if kind == "_" or (kind in "$*" and rest == "-1"):
            return None
        if kind in "*>%":
            return [self.reply() for _ in range(int(rest) * (2 if kind == "%" else 1))]
        if kind == "$":
            return self.file.read(int(rest) + 2)[:-2].decode()
        return int(rest) if kind == ":" else rest


def call(*words, timeout=None):
    return Connection(timeout)(*words)


def take(lease=30000):
    return call("SET", "lock", TOKEN, "NX", "PX", lease)


def if_owned(*words):
    return call("EVAL", OWNED, 1, "lock", TOKEN, *words)


def inside(work=lambda: None):
    print("enter")
    work()
    print("leave")
    if_owned("DEL", "lock")
