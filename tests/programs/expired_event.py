# Waits for the keyspace event of an expiry.
# probe: --clients 1 --faults none --runs 3 | double-hold=safe
import os
import time

import redis

server = redis.Redis.from_url(os.environ["LOCKLAB_REDIS"])
server.config_set("notify-keyspace-events", "Kx")
events = server.pubsub(ignore_subscribe_messages=True)
events.subscribe("__keyspace@0__:gate")
server.set("gate", 1, px=100)
next(events.listen())
with server.lock("stock", timeout=30):
    print("enter")
    time.sleep(1)
    print("leave")
