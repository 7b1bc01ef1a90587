# Two threads share one owner id, so both get in.
# probe: --clients 1 --faults none --runs 5 | double-hold=violated
import os
import threading
import time
import uuid

import redis

ACQUIRE = """if redis.call('exists', KEYS[1]) == 1 and redis.call('hexists', KEYS[1], ARGV[1]) == 0 then return 0 end
redis.call('hincrby', KEYS[1], ARGV[1], 1) redis.call('pexpire', KEYS[1], 30000) return 1"""
RELEASE = """if redis.call('hexists', KEYS[1], ARGV[1]) == 1 and redis.call('hincrby', KEYS[1], ARGV[1], -1) == 0 then
redis.call('del', KEYS[1]) end"""
OWNER = uuid.uuid4().hex
server = redis.Redis.from_url(os.environ["LOCKLAB_REDIS"])


def work(delay):
    time.sleep(delay)
    while not server.eval(ACQUIRE, 1, "lock", OWNER):
        time.sleep(0.5)
    print("enter")
    time.sleep(5)
    print("leave")
    server.eval(RELEASE, 1, "lock", OWNER)


for delay in range(2):
    threading.Thread(target=work, args=(delay,)).start()
