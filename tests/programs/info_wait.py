# Asks INFO how many replicas there are, and waits for them in the pipeline of its SET.
# probe: --clients 2 --faults failover --runs 30 | double-hold=safe
import os
import time
import uuid

import redis

UNLOCK = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0"
server = redis.Redis.from_url(os.environ["LOCKLAB_REDIS"])
replicas = server.info("replication")["connected_slaves"]
server.get("settings")
token = uuid.uuid4().hex
pipeline = server.pipeline(transaction=False)
pipeline.set("lock", token, nx=True, px=30000)
if replicas:
    pipeline.wait(replicas, 1000)
won, *acknowledged = pipeline.execute()
if won:
    if not replicas or acknowledged[0] >= replicas:
        print("enter")
        time.sleep(5)
        print("leave")
    server.eval(UNLOCK, 1, "lock", token)
