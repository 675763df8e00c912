"""A chat endpoint on loopback that answers as a test tells it to."""

import json
import math
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Response:
    status: int = 200
    body: object = None
    headers: dict = field(default_factory=dict)


HANG_UP = Response(0)


def token(text, chance, others=None):
    def one(text, chance):
        raw = text if isinstance(text, bytes) else text.encode()
        return {"token": raw.decode(errors="replace"), "logprob": math.log(chance), "bytes": list(raw)}

    listed = {text: chance, **others} if others else {}
    return one(text, chance) | {"top_logprobs": [one(*each) for each in listed.items()]}


def says(text, *tokens, finish="stop"):
    logprobs = {"content": list(tokens)} if tokens else None
    choice = {
        "message": {"role": "assistant", "content": text},
        "logprobs": logprobs,
        "finish_reason": finish,
    }
    return Response(body={"choices": [choice]})


def refuses(status, message="no", headers=None, **more):
    return Response(status, {"error": {"message": message, **more}}, headers or {})


@dataclass
class Seen:
    path: str
    headers: dict
    body: dict

    @property
    def last(self):
        return self.body["messages"][-1]["content"]

    @property
    def text(self):
        return json.loads(re.search("^text: (.*)", self.last, re.MULTILINE)[1])

    @property
    def number(self):
        return int(self.text.split()[-1])

    @property
    def images(self):
        lists = [each["content"] for each in self.body["messages"] if isinstance(each["content"], list)]
        return [piece["image_url"]["url"] for pieces in lists for piece in pieces if "image_url" in piece]


def by_number(seen):
    return says("yes" if seen.number % 2 else "no")


class Fake(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.seen, self.answer = [], by_number

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def numbers(self):
        return sorted(seen.number for seen in self.seen)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        seen = Seen(self.path, {k.lower(): v for k, v in self.headers.items()}, json.loads(sent or "{}"))
        self.server.seen.append(seen)
        if (response := self.server.answer(seen)) is HANG_UP:
            return
        body = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in {"Content-Length": len(body), **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST

    def log_message(self, *_):
        pass
