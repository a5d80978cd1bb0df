from triage.criteria.models import CriteriaVersion


def test_alive_needs_neither_a_key_nor_the_database(client):
    assert client.get("/healthz").json() == {"status": "alive"}


def test_ready_needs_published_criteria(db, client, service, caplog):
    assert client.get("/readyz").json() == {"status": "ready"}
    CriteriaVersion.objects.all().delete()
    assert (client.get("/readyz").status_code, caplog.text) == (503, "")
