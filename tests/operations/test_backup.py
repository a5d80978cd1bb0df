"""These use databases of their own, of both kinds."""

import errno
import gzip
import io
import shutil
import sqlite3
import stat
import tempfile
import uuid
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models.signals import pre_migrate
from django.utils.timezone import now

from tests.support import desk
from tests.support.databases import connection_to, using
from tests.support.full_desk import contents, fill_empty_tables, models, work_a_day
from tests.support.postgres import running_postgres
from triage import sql
from triage.accounts.models import User
from triage.operations.backup import archive, saving
from triage.operations.backup.archive import zstd
from triage.operations.backup.schema import known_migrations, tables_after
from triage.tickets.models import Ticket
from triage.tickets.search import search

FIRST = Path(__file__).parent / "first_format"


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=output)
    return output.getvalue()


def make_first_format(path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(gzip.decompress((FIRST / "database.sql.gz").read_bytes()).decode())
    return path


def stored_values(path):
    """By table, of the columns that the first format had."""
    with archive.reading(FIRST / "desk.backup") as (header, _), using(path):
        cursor, quote = connection.cursor(), connection.ops.quote_name
        return {
            table.name: set(
                cursor.execute(f"SELECT {', '.join(map(quote, table.columns))} FROM {table.name}")
            )
            for table in header.tables
        }


def empty_postgres():
    sql.run("DROP SCHEMA public CASCADE; CREATE SCHEMA public")


def found(word):
    return search(Ticket.objects.all(), word).count()


@pytest.fixture(autouse=True)
def _any_database(django_db_blocker):
    with django_db_blocker.unblock():
        yield


@pytest.fixture(scope="module")
def postgres():
    with running_postgres(Path(tempfile.gettempdir()) / f"triage-{uuid.uuid4().hex}") as server:
        yield server.url


@pytest.fixture(scope="module")
def migrated(tmp_path_factory, django_db_blocker):
    """The first format's desk, after the migrate command."""
    path = make_first_format(tmp_path_factory.mktemp("first") / "triage.sqlite3")
    with django_db_blocker.unblock(), using(path):
        run("migrate")
    return path


@pytest.fixture
def sqlite(migrated, tmp_path):
    with using(path := shutil.copy(migrated, tmp_path / "desk.sqlite3")):
        yield path


@pytest.fixture
def file(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups" / "desk.backup"


def rewritten(file, old, new):
    """As if it had been written so, checksum and all."""
    content = zstd.decompress(file.read_bytes())
    assert old in content
    file.write_bytes(zstd.compress(content.replace(old, new, 1)))


def test_a_database_of_the_first_format_migrates_whole(sqlite, tmp_path):
    before = stored_values(make_first_format(tmp_path / "first.sqlite3"))
    after = stored_values(sqlite)
    assert all(before.values())
    for table, rows in before.items():
        assert (table, rows - after[table]) == (table, set())
    client = desk.signed_in(User.objects.get(username="admin"))
    mailed = Ticket.objects.get(external_id="<1@x>")
    assert "We have corrected it." in client.get(mailed.get_absolute_url()).text
    for page in ("/", "/tickets/", "/reports/", "/criteria/", "/import/", "/quality/"):
        assert (page, client.get(page, follow=True).status_code) == (page, 200)
    assert found("corrected") == 1


def test_a_backup_of_the_first_format_restores_and_names_its_secrets(sqlite, postgres):
    expected = contents()
    with using(postgres):
        empty_postgres()
        sql.run("CREATE TABLE tickets_ticket (id bigserial)")
        sql.run("SELECT setval('tickets_ticket_id_seq', 500)")
        said = run("restore", FIRST / "desk.backup", "--replace")
        restored = contents()
        assert desk.arrive().pk == 501  # The replaced desk's ids are not given again.
    for table in ("tickets_ticket", "tickets_event", "mail_mail", "learning_fittedmodel"):
        assert restored[table] == expected[table]
    assert "the secret of the mailbox “help@example.org”" in said
    assert "the url of the webhook “Helpdesk”" in said
    assert "the secret of the webhook “Helpdesk”" in said


def test_a_full_desk_moves_to_postgresql_and_back(postgres, tmp_path, file, settings, local_models):
    settings.WEBHOOK_ALLOW = ["127.0.0.1"]
    with using(tmp_path / "first.sqlite3"):
        run("migrate")
        work_a_day()
        fill_empty_tables()
        original, next_id = contents(), Ticket.objects.latest("pk").pk + 2
        run("backup", file)
    assert all(original.values())
    with using(postgres):
        empty_postgres()
        assert "cannot open" not in run("restore", file)
        assert contents() == original
        assert (found("corrected"), found("注文")) == (1, 1)
        run("backup", file, "--overwrite")
        assert desk.arrive().pk == next_id
    with using(tmp_path / "second.sqlite3"):
        run("restore", file)
        assert contents() == original
        assert (found("corrected"), found("注文")) == (1, 1)
        assert desk.arrive().pk == next_id


def test_no_table_or_column_is_left_out(sqlite):
    tables = {table.name: set(table.columns) for table in tables_after(known_migrations())}
    assert tables == {m._meta.db_table: {f.column for f in m._meta.fields} for m in models()}
    others = set(connection.introspection.table_names()) - set(tables)
    assert {name for name in others if "searchentry_" not in name} == {"django_migrations"}


@pytest.fixture(params=["sqlite", "postgresql"])
def either(request, sqlite):
    """A desk with tickets."""
    if request.param == "sqlite":
        yield sqlite
        return
    with using(url := request.getfixturevalue("postgres")):
        if not connection.introspection.table_names():
            run("restore", FIRST / "desk.backup")
        yield url


def test_a_backup_is_of_one_moment_and_holds_up_no_ticket(either, file, monkeypatch):
    def write_rows(lines, rows):
        if not arrived:
            with using(either):
                arrived.append(desk.arrive("Zqxjvw came meanwhile."))
        return archive.write_rows(lines, rows)

    arrived = []
    monkeypatch.setattr(saving, "write_rows", write_rows)
    run("backup", file)
    assert found("zqxjvw") == 1
    assert b"zqxjvw" not in zstd.decompress(file.read_bytes()).lower()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_restore_that_is_refused_or_fails_loses_nothing(either, file):
    # One migration, since each takes time, and a row that its table cannot take.
    migrations = [("sessions", "0001_initial")]
    header = archive.Header(made_at=now(), migrations=migrations, tables=tables_after(migrations))
    with archive.writing(file, header, overwrite=False) as lines:
        archive.write_rows(lines, [["a", "", "2026-01-01 00:00:00"], ["b", None, None]])
    before = contents()
    with pytest.raises(CommandError, match="holds data"):
        run("restore", file)
    with closing(connection_to(either)) as server:
        server.cursor().execute("SELECT count(*) FROM tickets_ticket").close()
        with pytest.raises(CommandError, match="in use"):
            run("restore", file, "--replace")
    with pytest.raises(CommandError, match="nothing was changed"):
        run("restore", file, "--replace")
    assert contents() == before
    assert found("corrected") == 1


def test_a_migration_that_copies_a_table_keeps_its_last_id(sqlite):
    def copy_tickets(**_):
        with connection.schema_editor() as editor:
            editor._remake_table(Ticket)

    last = desk.arrive().pk
    Ticket.objects.all().delete()
    pre_migrate.connect(copy_tickets, sender=(tickets := apps.get_app_config("tickets")))
    try:
        run("migrate")
    finally:
        pre_migrate.disconnect(copy_tickets, sender=tickets)
    assert desk.arrive().pk == last + 1


def test_every_migration_can_run_in_a_restores_transaction():
    migrations = MigrationLoader(None).disk_migrations
    assert [name for name, migration in migrations.items() if not migration.atomic] == []


def flip_a_bit(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)


def test_a_bad_file_is_refused(sqlite, file):
    before = contents()
    for spoil, message in [
        (lambda: file.write_bytes(file.read_bytes()[:-1]), "damaged"),
        (lambda: file.write_bytes(file.read_bytes()[:2000]), "damaged"),
        (lambda: flip_a_bit(file), "damaged"),
        (lambda: file.write_bytes(b""), "not a backup"),
        (lambda: file.write_text("id,body\n"), "not a backup"),
        (file.unlink, "no file"),
        (lambda: rewritten(file, b'"triage_backup":1', b'"triage_backup":2'), "newer release"),
        (lambda: rewritten(file, b"0001_initial", b"9999_later"), "newer release"),
        (lambda: rewritten(file, b'"made_at"', b'"when"'), "not as Triage wrote"),
        (lambda: rewritten(file, b'"tickets_visit"', b'"tickets_tag"'), "not as Triage wrote"),
        (lambda: rewritten(file, b'"body":', b'"bo\\"dy":'), "not as Triage wrote"),
    ]:
        shutil.copy(FIRST / "desk.backup", file)
        spoil()
        with pytest.raises(CommandError, match=message):
            run("restore", file, "--replace")
    assert contents() == before


def test_another_programs_tables_count_as_data(tmp_path):
    with using(tmp_path / "shop.sqlite3"):
        connection.cursor().execute("CREATE TABLE orders (id integer)")
        with pytest.raises(CommandError, match="holds data"):
            run("restore", FIRST / "desk.backup")


def test_a_backup_replaces_only_a_backup_and_only_when_told_and_whole(sqlite, file, monkeypatch):
    def fill_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    earlier = shutil.copy(FIRST / "desk.backup", file).read_bytes()
    with pytest.raises(CommandError, match="--overwrite"):
        run("backup", file)
    with pytest.raises(CommandError, match="is not a backup"):
        run("backup", sqlite, "--overwrite")
    monkeypatch.setattr(saving, "write_rows", fill_disk)
    with pytest.raises(CommandError, match="No space left"):
        run("backup", file, "--overwrite")
    assert {each: each.read_bytes() for each in file.parent.iterdir()} == {file: earlier}
