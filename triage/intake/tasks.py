from triage.batches import repeat
from triage.celery import app
from triage.intake.sample_story import play_next, ready_cues


@app.task(name="triage.play_samples")
def play_samples() -> None:
    repeat(_play_if_ready, seconds=1, pause=0.01)


def _play_if_ready() -> bool:
    if is_ready := ready_cues().exists():
        play_next()
    return is_ready
