# A right lock, beside a cache entry that everybody deletes.
# probe: --clients 2 --faults none --runs 10 | double-hold=safe foreign-release=safe stuck=safe
import os
import time

import redis

server = redis.Redis.from_url(os.environ["LOCKLAB_REDIS"])
server.set("cache:product", "x", ex=3600)
with server.lock("lock", timeout=10):
    print("enter")
    time.sleep(1)
    print("leave")
    server.delete("cache:product")
