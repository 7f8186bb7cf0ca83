"""A server on loopback that speaks OpenAI's protocol, and fails as a test tells it to."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Response(NamedTuple):
    status: int = 200
    body: str = ""
    headers: dict | None = None
    missing_bytes: int = 0


def completion(text, ending="stop"):
    choice = {"message": {"content": text}, "text": text, "finish_reason": ending}
    usage = {"prompt_tokens": 30, "completion_tokens": 7}
    return Response(body=json.dumps({"choices": [choice], "usage": usage}))


def failure(status, message="no", **headers):
    return Response(status, json.dumps({"error": {"message": message}}), headers)


def source_in(request):
    prompt = request["messages"][-1]["content"] if "messages" in request else request["prompt"]
    return prompt.rpartition("English: ")[2].partition("\n")[0]


class Mock(ThreadingHTTPServer):
    """It gives the responses of `script` in turn, and then those of `answer`. None is silence."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.paths, self.keys, self.times, self.script = [], [], [], [], []
        self.answer = lambda request: completion(source_in(request).upper())
        self.closing = threading.Event()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        mock.times.append(time.time())
        mock.paths.append(self.path)
        mock.keys.append(self.headers["Authorization"])
        mock.requests.append(request)
        response = mock.script.pop(0) if mock.script else mock.answer(request)
        if response is None:
            mock.closing.wait()
            return
        body = response.body.encode()
        with suppress(OSError):
            self.send_response(response.status)
            for name, value in (response.headers or {}).items():
                self.send_header(name.replace("_", "-"), value)
            self.send_header("Content-Length", len(body) + response.missing_bytes)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Mock() as mock:
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield mock
        finally:
            mock.closing.set()
            mock.shutdown()
