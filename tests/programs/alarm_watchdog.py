# A right watchdog on SIGALRM: a lease of 3 s, renewed each second, and 5 s of work.
# probe: --clients 2 --faults none --runs 10 | double-hold=safe
import os
import signal
import time

import redis

server = redis.Redis.from_url(os.environ["LOCKLAB_REDIS"])
lock = server.lock("stock", timeout=3, sleep=0.5)
lock.acquire()
signal.signal(signal.SIGALRM, lambda *_: lock.reacquire())
signal.setitimer(signal.ITIMER_REAL, 1, 1)
print("enter")
time.sleep(5)
print("leave")
signal.setitimer(signal.ITIMER_REAL, 0)
lock.release()
