"""redis-py's Lock. The argument is its timeout in seconds, or "none"."""

import os
import sys
import time

import redis

lease: str = sys.argv[1] if len(sys.argv) > 1 else "30"
server = redis.Redis.from_url(os.environ["LOCKLAB_REDIS"])

with server.lock("stock", timeout=None if lease == "none" else float(lease)):
    print("enter")
    time.sleep(5)
    print("leave")
