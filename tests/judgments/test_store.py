"""Models that were cut short or find no room. Every test works on a copy of the caches."""

import os
import shutil
import subprocess
import sys
from functools import partial

import pytest

from judgments import BackendUnavailable, LocalBackend
from judgments.local import store
from judgments.local.models import ENCODERS, Model
from judgments.local.runtime import Network

SMALL = ENCODERS[1]
EXAMPLE = Model("example/model", "0" * 40, megabytes=1)


@pytest.fixture
def copied(local, tmp_path, monkeypatch):
    """A store that has the small model, and compiles it again by copying."""

    def compile_model(model, folder):
        shutil.copytree(local._store.folder(model), folder, dirs_exist_ok=True)
        return []

    local.prepare()
    monkeypatch.setattr(store, "_run_compiler", compile_model)
    copied = store.ModelStore(tmp_path)
    copied.fetch([SMALL], lambda share: None)
    return copied


@pytest.fixture
def downloaded_config(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    snapshot = tmp_path / "hub" / "models--example--model" / "snapshots" / EXAMPLE.revision
    snapshot.mkdir(parents=True)
    return snapshot / "config.json"


@pytest.mark.models
@pytest.mark.parametrize("name", ["weights.bin", "model.onnx", "tokenizer.json"])
def test_half_a_compiled_model_is_prepared_again(copied, name, caplog):
    path = copied.folder(SMALL) / name
    whole = path.stat().st_size
    os.truncate(path, whole // 2)
    copied.load(SMALL, partial(Network, threads=1))
    assert (path.stat().st_size, "is damaged" in caplog.text) == (whole, True)


@pytest.mark.models
def test_a_whole_model_that_fails_to_load_is_kept(copied, caplog):
    def run_out_of_memory(folder):
        raise MemoryError

    with pytest.raises(MemoryError):
        copied.load(SMALL, run_out_of_memory)
    assert (copied.has(SMALL), caplog.text) == (True, "")


@pytest.mark.models
def test_the_backend_loads_through_the_store(copied, tmp_path):
    (copied.folder(SMALL) / "weights.bin").unlink()
    assert LocalBackend(cache_dir=tmp_path, encoders=[SMALL], entailment=SMALL).embed("Hello")


def test_half_a_download_is_removed_and_asked_for_again(downloaded_config, tmp_path):
    downloaded_config.write_text('{"model_ty')
    with pytest.raises(BackendUnavailable, match="Check the network"):
        store.ModelStore(tmp_path).fetch([EXAMPLE], lambda share: None)
    assert not downloaded_config.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has /dev/full")
def test_a_full_disk_is_named(downloaded_config, tmp_path):
    downloaded_config.write_text("{}")
    (tmp_path / "config.json").symlink_to("/dev/full")
    compiler = [sys.executable, "-m", "judgments.local.compiler"]
    arguments = [EXAMPLE.repository, EXAMPLE.revision, tmp_path]
    done = subprocess.run([*compiler, *arguments], capture_output=True, text=True)
    assert done.stderr.startswith("The disk is full. Make room for")
