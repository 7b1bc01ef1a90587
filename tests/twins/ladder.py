"""The designs of the ladder, written a second time on redis-py. The argument names one."""

import os
import sys
import threading
import time
import uuid
from collections.abc import Callable

import redis

LEASE_MS = 30_000
KEY = "lock"
UNLOCK = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0"
RENEW = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('PEXPIRE', KEYS[1], ARGV[2]) end return 0"
FENCE = "return redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) and redis.call('INCR', KEYS[2])"

nodes = [redis.Redis.from_url(url, socket_timeout=2) for url in os.environ["LOCKLAB_REDIS"].split(",")]
server = nodes[0]


def attempt(call: Callable[[], object]) -> object:
    try:
        return call()
    except redis.RedisError:
        return None


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class NoLock:
    def acquire(self) -> bool:
        attempt(server.ping)  # a probe wants a program that connects
        return True

    def release(self) -> None:
        pass


class Setnx(NoLock):
    def acquire(self) -> bool:
        return server.setnx(KEY, "locked")

    def release(self) -> None:
        server.delete(KEY)


class SetnxExpire(Setnx):
    def acquire(self) -> bool:
        if not super().acquire():
            return False
        server.pexpire(KEY, LEASE_MS)
        return True


class Getset(NoLock):
    def acquire(self) -> bool:
        self.deadline = now_ms() + LEASE_MS
        if server.setnx(KEY, self.deadline):
            return True
        seen = server.get(KEY)
        if seen is None or int(seen) >= now_ms():
            return False
        self.deadline = now_ms() + LEASE_MS
        return server.getset(KEY, self.deadline) == seen

    def release(self) -> None:
        if server.get(KEY) == str(self.deadline).encode():
            server.delete(KEY)


class SetNxPx(Setnx):
    def acquire(self) -> bool:
        self.token = uuid.uuid4().hex.encode()
        return bool(server.set(KEY, self.token, nx=True, px=LEASE_MS))


class TokenGetDel(SetNxPx):
    def release(self) -> None:
        if server.get(KEY) == self.token:
            server.delete(KEY)


class TokenLua(SetNxPx):
    def release(self) -> None:
        server.execute_command("EVAL", UNLOCK, 1, KEY, self.token)


class Watchdog(TokenLua):
    def acquire(self) -> bool:
        if not super().acquire():
            return False
        self.released = threading.Event()
        threading.Thread(target=self.watch, daemon=True).start()
        return True

    def watch(self) -> None:
        while not self.released.wait(LEASE_MS / 3000):
            if attempt(lambda: server.execute_command("EVAL", RENEW, 1, KEY, self.token, LEASE_MS)) == 0:
                return

    def release(self) -> None:
        self.released.set()
        super().release()


class TokenWait(TokenLua):
    def acquire(self) -> bool:
        self.token = uuid.uuid4().hex.encode()
        pipeline = server.pipeline(transaction=False)
        pipeline.set(KEY, self.token, nx=True, px=LEASE_MS)
        pipeline.execute_command("WAIT", 1, 1000)
        replies = attempt(pipeline.execute)
        if isinstance(replies, list) and not replies[0]:
            return False
        if replies != [True, 1]:
            self.release()
        return replies == [True, 1]


class WaitAfterReconnect(TokenLua):
    def acquire(self) -> bool:
        if not super().acquire():
            return False
        if attempt(lambda: server.execute_command("WAIT", 1, 1000)) == 1:
            return True
        self.release()
        return False


class Redlock(NoLock):
    def acquire(self) -> bool:
        self.token = uuid.uuid4().hex
        start = time.monotonic()
        votes = sum(bool(attempt(lambda: node.set(KEY, self.token, nx=True, px=LEASE_MS))) for node in nodes)
        if votes > len(nodes) // 2 and (time.monotonic() - start) * 1000 < LEASE_MS - (LEASE_MS // 100 + 2):
            return True
        self.release()
        return False

    def release(self) -> None:
        for node in nodes:
            attempt(lambda: node.execute_command("EVAL", UNLOCK, 1, KEY, self.token))


# A probe has no shop, which is all that sets the two fencing designs apart.
class Fencing(TokenLua):
    def acquire(self) -> bool:
        self.token = uuid.uuid4().hex.encode()
        return server.execute_command("EVAL", FENCE, 2, KEY, KEY + ":fence", self.token, LEASE_MS) is not None


LOCKS: dict[str, type[NoLock]] = {
    "none": NoLock, "setnx": Setnx, "setnx-expire": SetnxExpire, "getset": Getset, "set-nx-px": SetNxPx,
    "token-get-del": TokenGetDel, "token-lua": TokenLua, "watchdog": Watchdog, "token-wait": TokenWait,
    "wait-after-reconnect": WaitAfterReconnect, "redlock": Redlock, "fencing": Fencing, "fencing-writes": Fencing,
}


def serve(lock: NoLock) -> None:
    if not lock.acquire():
        time.sleep(LEASE_MS / 3000)
        if not lock.acquire():
            return
    print("enter")
    time.sleep(15)
    print("leave")
    lock.release()


if __name__ == "__main__":
    serve(LOCKS[sys.argv[1]]())
