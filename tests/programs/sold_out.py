# A right lock, which nobody asks for once the item is sold.
# probe: --clients 2 --faults none --runs 6 | stuck=!violated
import os
import time

import redis

server = redis.Redis.from_url(os.environ["LOCKLAB_REDIS"])
server.setnx("stock", 1)
if int(server.get("stock")) > 0:
    with server.lock("lock", timeout=30):
        print("enter")
        if int(server.get("stock")) > 0:
            time.sleep(1)
            server.decr("stock")
        print("leave")
