"""Fetching, from a channel that the test serves on this machine."""

import asyncio
import hashlib
import http.server
import io
import json
import shutil
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from mlncoref.errors import PipelineError
from mlncoref.parsing import fetch

NAME = "de_core_news_xs"
DATA = f"site-packages/{NAME}/{NAME}-3.8.0"


def stored_zstd(data):
    """A Zstandard frame of one uncompressed block."""
    size = len(data).to_bytes(4, "little")
    return b"\x28\xb5\x2f\xfd\xa0" + size + (len(data) << 3 | 1).to_bytes(3, "little") + data


def conda_package():
    files, package = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=files, mode="w") as tar:
        for name in ("config.cfg", "meta.json"):
            entry = tarfile.TarInfo(f"{DATA}/{name}")
            entry.size = 2
            tar.addfile(entry, io.BytesIO(b"{}"))
    with zipfile.ZipFile(package, "w") as archive:
        archive.writestr("metadata.json", json.dumps({"conda_pkg_format_version": 2}))
        archive.writestr("pkg-model.tar.zst", stored_zstd(files.getvalue()))
    return package.getvalue()


class Channel(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.awake.wait()
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def channel(tmp_path, monkeypatch):
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Channel)
    server.body, server.status, server.withheld, server.asked = conda_package(), 200, 0, []
    server.handle_error = lambda *_: None
    server.awake = threading.Event()
    server.awake.set()
    archive = fetch.Archive(1, hashlib.sha256(server.body).hexdigest())
    monkeypatch.setitem(fetch.ARCHIVES, NAME, archive)
    monkeypatch.setenv("MLNCOREF_CACHE", str(tmp_path))
    monkeypatch.setenv("MLNCOREF_CHANNEL", f"http://127.0.0.1:{server.server_port}/forge")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.awake.set()
    server.shutdown()
    server.server_close()


def stored(tmp_path):
    return [p.name for p in (tmp_path / "pipelines").iterdir() if p.suffix != ".lock"]


def test_fetched_once_however_many_ask(channel, tmp_path, capfd):
    with ThreadPoolExecutor(3) as pool:
        found = {*pool.map(fetch.find_pipeline, [NAME] * 3), fetch.find_pipeline(NAME)}
    assert found == {tmp_path / "pipelines" / f"{NAME}-3.8.0"}
    assert channel.asked == [f"/forge/noarch/spacy-model-{NAME}-3.8.0-{fetch.BUILD}.conda"]
    assert stored(tmp_path) == [f"{NAME}-3.8.0"]
    assert capfd.readouterr() == ("", "")


def test_works_inside_an_event_loop(channel):
    async def notebook_cell():
        return fetch.find_pipeline(NAME)

    assert (asyncio.run(notebook_cell()) / "meta.json").read_text() == "{}"


def test_what_a_killed_process_left_is_cleared(channel, tmp_path):
    (tmp_path / "pipelines" / f".{NAME}-3.8.0.part" / "files").mkdir(parents=True)
    (tmp_path / "pipelines" / f"{NAME}-3.8.0" / "vocab").mkdir(parents=True)
    assert (fetch.find_pipeline(NAME) / "config.cfg").is_file()
    assert stored(tmp_path) == [f"{NAME}-3.8.0"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"body": b"something else"}, "wrong SHA-256"),
        ({"status": 404}, "could not be fetched"),
        ({"withheld": 100}, "could not be fetched"),
        ({"awake": threading.Event()}, "no answer"),
    ],
    ids=["checksum", "missing", "broken-off", "silent"],
)
def test_a_failure_says_what_to_do_and_stores_nothing(
    channel, tmp_path, monkeypatch, fault, message
):
    if "awake" in fault:
        monkeypatch.setattr(fetch, "STALL_SECONDS", 0.2)
    vars(channel).update(fault)
    with pytest.raises(PipelineError, match=message) as caught:
        fetch.find_pipeline(NAME)
    assert f"python -m spacy download {NAME}" in str(caught.value)
    assert "\n" not in str(caught.value)
    assert stored(tmp_path) == []


def test_a_folder_or_an_installed_package_comes_first(channel, tmp_path, monkeypatch):
    package = tmp_path / "site" / NAME
    data = shutil.move(fetch.find_pipeline(NAME), package / f"{NAME}-3.8.0")
    (package / "__init__.py").write_text("raise SystemExit('must not be imported')")
    monkeypatch.syspath_prepend(package.parent)
    assert {fetch.find_pipeline(str(name)) for name in (NAME, package, data)} == {data}
    assert len(channel.asked) == 1


def test_a_placeholder_package_is_passed_over(channel, tmp_path, monkeypatch):
    (tmp_path / "site" / NAME).mkdir(parents=True)
    (tmp_path / "site" / NAME / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert fetch.find_pipeline(NAME).parent == tmp_path / "pipelines"


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(PipelineError, match=r"de_core_news_xl: .*de_core_news_sm, de_core_news_md"):
        fetch.find_pipeline("de_core_news_xl")


def test_a_cache_that_cannot_be_written(channel, tmp_path):
    (tmp_path / "pipelines").touch()
    with pytest.raises(PipelineError, match="Set MLNCOREF_CACHE"):
        fetch.find_pipeline(NAME)


def test_a_damaged_pipeline_names_its_folder(channel):
    with pytest.raises(PipelineError, match=rf"{NAME}-3\.8\.0: .* Delete that folder"):
        fetch.load_pipeline(NAME)
