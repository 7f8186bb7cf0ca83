"""No path that a user gives as an output costs them a folder, a device or a stored file."""

import os
import socket
import stat
import subprocess
import sys
from contextlib import chdir

import pytest

from mtadapt.cli.main import main
from mtadapt.store.files import atomic_path
from projects import Project

WRITERS = {
    "translate": ["translate", "mine", "exam.en", "--lines", "-o"],
    "graph": ["graph", "-o"],
    "export": ["export", "mine"],
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("outputs")).tiny()
    stored = project.build("translations/mine/exam.txt")
    (project / "link.txt").symlink_to(stored)
    (project / "linked_folder").symlink_to(stored.parent)
    (project / "dangling.txt").symlink_to(project / "results/store/decode/gone/translation.txt")
    (project / "loop").symlink_to("loop")
    project.write("letters/kept.txt", "Kept.\n")
    return project


def command(project, monkeypatch, *words):
    monkeypatch.setattr(sys, "argv", ["mtadapt", *map(str, words)])
    with chdir(project.folder):
        main()


def contents(project):
    files = (path for path in project.folder.rglob("*") if path.name != "digests.json")
    return {path: path.is_file() and path.read_bytes() for path in files}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize(
    "output",
    [".", "", "..", "letters", "link.txt", "linked_folder/new", "dangling.txt", "loop"],
)
def test_a_folder_or_the_store_is_refused_and_nothing_changes(
    built, monkeypatch, caplog, writer, output
):
    before = contents(built)
    with pytest.raises(SystemExit, match="1"):
        command(built, monkeypatch, *WRITERS[writer], output)
    assert f"error: {output.rstrip('/') or '.'}" in caplog.text
    assert contents(built) == before


def test_a_name_that_ends_with_a_slash_never_becomes_a_file(built, monkeypatch, caplog):
    with pytest.raises(SystemExit):
        command(built, monkeypatch, *WRITERS["graph"], "absent/")
    assert "absent/ is a folder" in caplog.text
    assert not (built / "absent").exists()


def test_a_pipe_is_written_to_and_a_socket_is_refused(built, monkeypatch, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    command(built, monkeypatch, *WRITERS["translate"], tmp_path / "pipe")
    assert os.read(reader, 2**16) == (built / "link.txt").read_bytes()
    os.close(reader)
    assert (tmp_path / "pipe").is_fifo()
    with socket.socket(socket.AF_UNIX) as server, chdir(tmp_path):
        server.bind("socket")
        with pytest.raises(SystemExit):
            command(built, monkeypatch, *WRITERS["translate"], tmp_path / "socket")
    assert (tmp_path / "socket").is_socket()


def test_a_device_is_written_to(built, monkeypatch):
    screen, terminal = os.openpty()
    command(built, monkeypatch, *WRITERS["translate"], os.ttyname(terminal))
    assert os.read(screen, 1) in ((built / "link.txt").read_bytes()[:1], b"\r")
    assert stat.S_ISCHR(os.stat(os.ttyname(terminal)).st_mode)
    os.close(screen)
    os.close(terminal)


def test_standard_output_by_name_keeps_what_its_file_held(built, tmp_path):
    (tmp_path / "log").write_text("Earlier.\n")
    words = [sys.executable, "-m", "mtadapt", *WRITERS["translate"], "/dev/stdout"]
    with (tmp_path / "log").open("a") as log:
        subprocess.run(words, cwd=built.folder, stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "Earlier.\n" + (built / "link.txt").read_text()


def test_a_file_is_replaced_through_its_link_and_stays_private(built, monkeypatch, tmp_path):
    (tmp_path / "private").touch(0o600)
    (tmp_path / "link").symlink_to("private")
    command(built, monkeypatch, *WRITERS["translate"], tmp_path / "link")
    assert (tmp_path / "private").read_bytes() == (built / "link.txt").read_bytes()
    assert stat.S_IMODE((tmp_path / "private").stat().st_mode) == 0o600


def test_an_export_fills_an_empty_folder_in_place(built, monkeypatch, tmp_path):
    inode = tmp_path.stat().st_ino
    command(built, monkeypatch, *WRITERS["export"], tmp_path)
    assert tmp_path.stat().st_ino == inode
    assert (tmp_path / "translator.json").exists()
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("make", ["touch", "mkdir"])
def test_an_atomic_write_never_replaces_a_folder_that_holds_anything(project, make):
    project.write("folder/kept.txt", "Kept.\n")
    with pytest.raises(OSError, match="folder"), atomic_path(project / "folder") as scratch:
        getattr(scratch, make)()
    assert [path.name for path in project.folder.rglob("*")] == ["folder", "kept.txt"]
