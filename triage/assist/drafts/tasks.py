from triage.assist.drafts.asking import has_chat_model
from triage.assist.drafts.running import write_in_background
from triage.celery import app


@app.task(name="triage.write_drafts")
def write_drafts() -> None:
    if has_chat_model():
        write_in_background()
