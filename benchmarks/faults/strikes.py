"""What is done to the processes. Each strike gives how often it struck, and leaves all running."""

import time

from redis import Redis

from tests.support.installation import PATIENCE, eventually

OUTAGE_SECONDS = 2
TASKS_TO_REPEAT = 20
QUEUE = "celery"


def kill_worker(production, caller):
    caller.restart()
    return 1


def kill_web(production, caller):
    production.web.restart()
    return 1


def kill_beat(production, caller):
    production.beat.restart()
    return 1


def stop_redis(production, caller):
    production.redis.stop()
    time.sleep(OUTAGE_SECONDS)
    production.redis.start().process.says("Ready to accept")
    return 1


def restart_redis(production, caller):
    production.redis.restart()
    production.redis.process.says("Ready to accept")
    return 1


def flush_redis(production, caller):
    with _redis(production) as redis:
        eventually(lambda: redis.dbsize())
        return int(redis.flushall())


def repeat_tasks(production, caller):
    """Copies messages, id and all, as they wait in the queue."""
    repeated, deadline = set(), time.monotonic() + PATIENCE
    with _redis(production) as redis:
        while len(repeated) < TASKS_TO_REPEAT and time.monotonic() < deadline:
            for message in set(redis.lrange(QUEUE, 0, -1)) - repeated:
                redis.lpush(QUEUE, message)
                repeated.add(message)
            time.sleep(0.005)
    return len(repeated)


def restart_postgres(production, caller, mode="fast"):
    production.postgres.stop(mode)
    time.sleep(OUTAGE_SECONDS)
    production.postgres.start()
    return 1


def crash_postgres(production, caller):
    return restart_postgres(production, caller, "immediate")


def _redis(production):
    return Redis.from_url(production.environment["REDIS_URL"])


STRIKES = {
    "A worker was killed during a call": kill_worker,
    "The web process was killed": kill_web,
    "Beat was killed": kill_beat,
    f"Redis was stopped for {OUTAGE_SECONDS} s": stop_redis,
    "Redis was killed and restarted": restart_redis,
    "Redis was flushed": flush_redis,
    "A task was delivered twice": repeat_tasks,
    "PostgreSQL was restarted": restart_postgres,
    "PostgreSQL was stopped in immediate mode": crash_postgres,
}
