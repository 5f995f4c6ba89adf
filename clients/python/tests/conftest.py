import re
import subprocess
from pathlib import Path
from typing import Iterator

import pytest

from orrery import Orrery

ROOT = Path(__file__).resolve().parents[3]
TOKEN = "0f1e2d3c4b5a69788796"


class Service:
    """The packaged service, as a process of its own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.port = 0

    def start(self) -> None:
        jar = next(ROOT.glob("sim-service/target/*-exec.jar"))
        options = [f"--server.port={self.port}", f"--orrery.access.write-tokens={TOKEN}"]
        self.process = subprocess.Popen(
            ["java", "-XX:TieredStopAtLevel=1", "-jar", jar, *options],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            text=True,
        )
        for line in self.process.stdout or []:
            if ready := re.search(r"Orrery is ready at http://127.0.0.1:(\d+)", line):
                self.port = int(ready[1])
                return
        raise RuntimeError("The service has not started")

    def stop(self) -> None:
        self.process.terminate()
        self.process.communicate()


@pytest.fixture(scope="session")
def service(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Service]:
    started = Service(tmp_path_factory.mktemp("service"))
    started.start()
    yield started
    started.stop()


@pytest.fixture
def orrery(service: Service, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Orrery]:
    monkeypatch.setenv("ORRERY_URL", f"http://127.0.0.1:{service.port}")
    monkeypatch.setenv("ORRERY_TOKEN", TOKEN)
    monkeypatch.chdir(tmp_path)
    yield Orrery()
    for world in Orrery().worlds():
        world.delete()
