import threading

from celery.signals import (
    task_prerun,
    worker_process_init,
    worker_process_shutdown,
    worker_ready,
    worker_shutdown,
)

from triage.backends import awaits_models
from triage.celery import app
from triage.learning.schedule import awaits_first_fit, is_training_due
from triage.routing.assigning import assign_waiting
from triage.routing.queue.sweeping import record_breaches, show_overdue
from triage.routing.queue.worker import judging_thread
from triage.routing.retiring import move_some_tickets
from triage.routing.training.runs import train_in_background
from triage.tickets.clock import move_deadlines

# A hosted call ends within 10 s.
SECONDS_TO_FINISH = 15
SECONDS_FOR_BROKER = 10


@app.task(name="triage.wake")
def wake() -> None:
    judging_thread.wake()


@app.task(name="triage.sweep")
def sweep() -> None:
    show_overdue()
    move_some_tickets()
    move_deadlines()
    record_breaches()
    assign_waiting()


@app.task(name="triage.learn")
def learn() -> None:
    # The first fit is part of getting ready, which the judging thread does.
    if is_training_due() and not (awaits_models() or awaits_first_fit()):
        train_in_background()


@worker_ready.connect
def announce(**_: object) -> None:
    """Sent by Celery's parent process, which does not judge."""
    wake.delay()


@worker_process_init.connect
def start_soon(**_: object) -> None:
    """With the process's first task, or without one if the broker is down.

    Not at once: Celery gives up if a ticket crashes the process before the broker is reached.
    """
    task_prerun.connect(lambda **_: judging_thread.start(), weak=False)
    timer = threading.Timer(SECONDS_FOR_BROKER, judging_thread.start)
    timer.daemon = True
    timer.start()


@worker_process_shutdown.connect
@worker_shutdown.connect
def finish(**_: object) -> None:
    judging_thread.stop(seconds=SECONDS_TO_FINISH)
