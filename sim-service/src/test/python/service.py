"""The packaged service with a heap of 512 MiB, in a folder of its own. $PORT chooses its port."""

import http.client
import json
import os
import pathlib
import re
import subprocess
import tempfile
import time

TARGET = pathlib.Path(__file__).resolve().parents[3] / "target"


def wait_for(what, condition, seconds=120):
    """The first true value of the condition."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.05)
    return value


class Service:
    def __enter__(self):
        self.folder = tempfile.TemporaryDirectory()
        self.log = pathlib.Path(self.folder.name, "service.log")
        self.start()
        return self

    def start(self):
        jar = next(TARGET.glob("sim-service-*-exec.jar"))
        command = ["java", "-Xmx512m", "-jar", jar, "--server.port=" + os.environ.get("PORT", "0")]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, cwd=self.folder.name, stdout=log, stderr=log)

        def ready():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(r"ready at http://127.0.0.1:(\d+)", self.log.read_text())

        self.port = int(wait_for("the start", ready)[1])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self) -> None:
        """Sends SIGTERM, and waits for the end."""
        self.process.terminate()
        self.process.wait()

    def __exit__(self, failure, *_):
        self.kill()
        if failure:
            print(self.log.read_text()[-3000:])
        self.folder.cleanup()

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def send(self, method, path, body=None, content_type=None):
        """The status and the reply, parsed if it is JSON."""
        connection = self.connect()
        try:
            data = json.dumps(body) if isinstance(body, (dict, list)) else body
            connection.request(method, path, data, {"Content-Type": content_type} if content_type else {})
            reply = connection.getresponse()
            data = reply.read()
            return reply.status, json.loads(data) if "json" in reply.getheader("Content-Type", "") else data
        finally:
            connection.close()

    def expect(self, status, *request):
        got, reply = self.send(*request)
        assert got == status, (request[:2], got, reply)
        return reply

    def live_megabytes(self):
        """The heap in use after a full collection."""
        output = subprocess.check_output(["jcmd", str(self.process.pid), "GC.class_histogram"], text=True)
        return int(output.split()[-1]) / 2**20

    def assert_sound_log(self):
        log = self.log.read_text()
        assert "OutOfMemory" not in log and " ERROR " not in log, log[-3000:]
