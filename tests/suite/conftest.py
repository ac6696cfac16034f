import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        """Each path has a list of answers, the last repeating.

        An answer is bytes, a status, "cut", or a function that is given this handler.
        """
        answers = self.server.answers.get(self.path, [404])
        answer = answers[min(self.server.requests[self.path], len(answers) - 1)]
        self.server.requests[self.path] += 1
        if callable(answer):
            answer(self)
            return
        if isinstance(answer, int):
            self.send_error(answer)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(1000 if answer == "cut" else len(answer)))
        self.end_headers()
        self.wfile.write(b"half" if answer == "cut" else answer)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.answers, running.requests = {}, Counter()
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()
