"""A loopback server that is fast enough not to be what is measured. It always picks the first option.

POST /control sets its behaviour and returns the counts since the last such call.
"""

import asyncio
import random
import re
import time
from dataclasses import dataclass, field

import orjson

_LENGTH = re.compile(rb"(?i)content-length: *(\d+)")
_ITEM = re.compile(rb"Ref ~\d+[ab]")


@dataclass
class Scene:
    delay: float = 0
    rpm: float = 0
    refuse_share: float = 0
    error_share: float = 0
    seed: int = 0
    requests: int = 0
    refused: int = 0
    answered: set[int] = field(default_factory=set)
    first: float = 0
    last: float = 0
    held: float = 0

    def __post_init__(self) -> None:
        self.draws = random.Random(self.seed)
        self.tokens, self.refilled = self.rpm / 60, time.monotonic()

    def over_limit(self, now: float) -> bool:
        """A token bucket that holds one second's worth."""
        rate = self.rpm / 60
        self.tokens, self.refilled = min(rate, self.tokens + (now - self.refilled) * rate), now
        if self.tokens < 1:
            return True
        self.tokens -= 1
        return False


def response(status: int, body: object, header: str = "") -> bytes:
    content = orjson.dumps(body)
    head = f"HTTP/1.1 {status} X\r\nContent-Type: application/json\r\nContent-Length: {len(content)}\r\n{header}\r\n"
    return head.encode() + content


def system_one(request: dict) -> dict:
    answers = {}
    for name, question in request["questions"].items():
        first, *others = question["criteria"]
        probabilities = {first: 0.9} | dict.fromkeys(others, round(0.1 / len(others), 4))
        answers[name] = {"type": "choice", "choice": first, "confidence": 0.8, "probabilities": probabilities}
    return {"model": request["model"], "answers": answers, "usage": {"input_tokens": 450, "output_tokens": 40}}


def chat(request: dict) -> dict:
    choice = {"index": 0, "message": {"role": "assistant", "content": "A"}, "finish_reason": "stop"}
    if request.get("logprobs"):
        top = [{"token": "A", "logprob": -0.1}, {"token": "B", "logprob": -2.4}]
        choice["logprobs"] = {"content": [top[0] | {"top_logprobs": top}]}
    usage = {"prompt_tokens": 250, "completion_tokens": 2, "total_tokens": 252}
    envelope = {"id": "c", "object": "chat.completion", "created": 1, "model": request["model"]}
    return envelope | {"choices": [choice], "usage": usage}


class Connection(asyncio.Protocol):
    scene = Scene()

    def connection_made(self, transport) -> None:
        self.transport, self.buffer = transport, b""

    def data_received(self, data: bytes) -> None:
        self.buffer += data
        head, blank, body = self.buffer.partition(b"\r\n\r\n")
        if blank and len(body) >= int(_LENGTH.search(head)[1]):
            self.buffer = b""
            self.handle(head.split(b" ", 2)[1], body)

    def handle(self, path: bytes, body: bytes) -> None:
        scene, now = Connection.scene, time.monotonic()
        if path == b"/control":
            Connection.scene = Scene(**orjson.loads(body))
            counts = {"requests": scene.requests, "refused": scene.refused, "answered": len(scene.answered)}
            self.transport.write(response(200, counts | {"seconds": scene.last - scene.first, "held": scene.held}))
            return
        scene.requests += 1
        scene.first = scene.first or now
        draw = scene.draws.random()
        if draw < scene.refuse_share or (scene.rpm and scene.over_limit(now)):
            scene.refused += 1
            wait = f"Retry-After: {1 if scene.rpm else 2}\r\n"
            self.transport.write(response(429, {"error": {"message": "Rate limit", "type": "rate_limit"}}, wait))
        elif draw < scene.refuse_share + scene.error_share:
            self.transport.write(response(500, {"error": {"message": "Server error", "type": "server_error"}}))
        else:
            scene.answered.add(hash(_ITEM.search(body)[0]))
            reply = response(200, (system_one if path.endswith(b"systemone") else chat)(orjson.loads(body)))
            if scene.delay:
                asyncio.get_running_loop().call_at(now + scene.delay, self.reply, reply, now)
            else:
                self.reply(reply, now)

    def reply(self, reply: bytes, received: float) -> None:
        # Timers fire late, so the time that replies were really held is counted.
        self.scene.last = time.monotonic()
        self.scene.held += self.scene.last - received
        self.transport.write(reply)


async def serve() -> None:
    server = await asyncio.get_running_loop().create_server(Connection, "127.0.0.1", 0, backlog=1024)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve())
