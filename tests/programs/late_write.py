# The lock is right, but the sale is written after the unlock. Only the program can tell.
# probe: --clients 2 --faults none --runs 20 | invariant=violated double-hold=safe
import os
import time

import redis

server = redis.Redis.from_url(os.environ["LOCKLAB_REDIS"])
server.setnx("stock", 1)
with server.lock("lock", timeout=30):
    print("enter")
    stock = int(server.get("stock"))
    time.sleep(2)
    print("leave")
time.sleep(1)
if stock > 0:
    server.set("stock", stock - 1)
    if server.incr("orders") > 1:
        print("violated: two orders from a stock of one")
