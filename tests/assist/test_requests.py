"""`predict` against a server that limits, fails and misbehaves."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import pytest

from orchestrator.assist.llm.endpoint import endpoint_of
from orchestrator.assist.llm.journal import open_journal
from orchestrator.errors import InputError
from tests.assist.conftest import campaign, command, labels, right
from tests.assist.fake import HANG_UP, Fake, Response, by_number, refuses, says, token
from tests.conftest import ROOT

KEY = "sk-made-up-for-a-test"


@pytest.mark.parametrize(("typed", "sent"), [("y\n", 4), ("n\n", 0), ("\n", 0), ("", 0)])
def test_it_says_what_goes_where_and_asks_first(fake, typed, sent):
    campaign(4)
    done = command("predict", "c.toml", "--url", fake.url, "--model", "m", typed=typed)
    statement = done.said.partition("Go ahead?")[0]
    assert f"{fake.url}/chat/completions (on this machine)" in statement
    assert "4, with 40 characters of text" in statement
    assert (len(fake.seen), done.code == 0, Path("predictions.csv").exists()) == (sent, sent > 0, sent > 0)


def test_there_is_no_default_host(fake, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", fake.url)
    campaign()
    done = command("predict", "c.toml", "--model", "m", "--yes")
    assert (done.code, fake.seen) == (2, [])
    assert "--url" in done.said


@pytest.mark.parametrize(
    ("given", "path"),
    [
        ("", "/v1/chat/completions"),
        ("/api/v1/", "/api/v1/chat/completions"),
        ("/v1/chat/completions?api-version=1", "/v1/chat/completions?api-version=1"),
    ],
)
def test_the_usual_spellings_of_a_url(fake, predict, given, path):
    campaign(1)
    assert "api-version" not in predict("--url", fake.url.removesuffix("/v1") + given).said
    assert fake.seen[0].path == path


@pytest.mark.parametrize("url", ["", "127.0.0.1:8080", f"http://me:{KEY}@127.0.0.1", "http://127.0.0.1:x"])
def test_a_bad_url_is_refused_without_repeating_it(url):
    with pytest.raises(InputError, match="--url: expected") as raised:
        endpoint_of(url, "m")
    assert KEY not in str(raised.value)


def test_plain_http_to_another_machine_must_be_asked_for():
    with pytest.raises(InputError, match="--allow-http"):
        endpoint_of("http://models.invalid/v1", "m")
    assert endpoint_of("http://models.invalid/v1", "m", allow_http=True).is_exposed


def test_the_key_is_sent_and_never_stored_or_shown(fake, predict, folder, monkeypatch):
    monkeypatch.setenv("CROWDTALLY_LLM_KEY", f"{KEY}\n")
    campaign(4)
    echoes = {2: says(f"You sent {KEY}"), 3: refuses(400, f"bad {KEY}"), 4: refuses(401, f"wrong {KEY}")}
    fake.answer = lambda seen: echoes.get(seen.number) or by_number(seen)
    done = predict("--concurrency", 1)
    assert {seen.headers["authorization"] for seen in fake.seen} == {f"Bearer {KEY}"}
    assert done.said.count("[key]") == 3
    assert KEY not in done.said
    assert not any(KEY in path.read_text() for path in folder.iterdir())


def test_another_programs_key_goes_only_where_it_is_asked_to(fake, predict, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    campaign(1)
    predict()
    predict("--key-env", "OPENAI_API_KEY", "--out", "other.csv")
    assert [seen.headers.get("authorization") for seen in fake.seen] == [None, f"Bearer {KEY}"]
    mistaken = predict("--key-env", KEY)
    assert (mistaken.code, KEY in mistaken.said) == (2, False)


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_not_followed(fake, predict, status):
    campaign()
    with Fake() as other:
        fake.answer = lambda _: Response(status, headers={"Location": other.url})
        done = predict()
    assert (done.code, len(fake.seen), other.seen) == (1, 1, [])
    assert f"redirects to {other.url}" in done.said


def test_a_local_server_is_not_reached_through_a_proxy(fake, predict, monkeypatch):
    campaign(1)
    with Fake() as proxy:
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        predict()
    assert (len(fake.seen), proxy.seen) == (1, [])


def test_several_requests_run_at_once(fake, predict):
    campaign(7)
    three = threading.Barrier(3, timeout=20)
    fake.answer = lambda seen: (seen.number == 1 or three.wait(), by_number(seen))[1]
    assert "Asked 7 of 7" in predict("--concurrency", 3).said
    assert (fake.numbers, labels()) == ([*range(1, 8)], right(*range(1, 8)))


def test_rate_limits_outages_and_lost_connections_are_tried_again(fake, predict):
    campaign(12)
    tries, troubles = Counter(), [refuses(429), Response(502, b"<html>"), HANG_UP]

    def answer(seen):
        tries[seen.number] += 1
        return troubles[tries[seen.number] - 1] if tries[seen.number] <= seen.number % 4 else by_number(seen)

    fake.answer = answer
    assert predict("--json").json["requests"] == len(fake.seen) == 30
    assert labels() == right(*range(1, 13))


def test_retry_after_is_obeyed(fake, predict):
    campaign(1)
    times = []

    def answer(seen):
        times.append(time.monotonic())
        return refuses(429, headers={"Retry-After": "0.3"}) if len(times) == 1 else by_number(seen)

    fake.answer = answer
    assert "backing off" in predict().said
    assert times[1] - times[0] >= 0.3


def test_the_cap_counts_retries_and_the_next_run_goes_on(fake, predict):
    campaign(10)
    fake.answer = lambda seen: refuses(429) if len(fake.seen) == 1 else by_number(seen)
    done = predict("--max-requests", 5)
    assert (done.code, len(fake.seen), len(labels())) == (0, 5, 4)
    assert "Not asked: 6, because of --max-requests" in done.said
    predict()
    assert (fake.numbers, labels()) == ([1, *range(1, 11)], right(*range(1, 11)))


@pytest.mark.parametrize(
    ("response", "requests", "message"),
    [
        (refuses(401), 1, "Set CROWDTALLY_LLM_KEY"),
        (refuses(404), 1, "Check --model"),
        (refuses(429, code="insufficient_quota"), 1, "insufficient_quota"),
        (refuses(429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), 1, "asks for a wait"),
        (refuses(503), 24, "stopped after 3 items"),
        (refuses(400, "no images"), 10, "no images"),
        (says("Let me think"), 50, "stopped after 50 items"),
    ],
)
def test_it_stops_early_when_going_on_is_waste(fake, predict, response, requests, message):
    campaign(60)
    fake.answer = lambda _: response
    done = predict("--concurrency", 1)
    assert (done.code, len(fake.seen), Path("predictions.csv").exists()) == (1, requests, False)
    assert message in done.said


def test_a_server_that_is_not_there_is_reported_at_once(predict):
    campaign()
    with Fake() as gone:
        pass
    done = predict("--url", gone.url, "--json")
    assert (done.code, done.json["requests"]) == (1, 1)
    assert "no reply from" in done.said


def test_items_that_always_fail_do_not_block_the_rest(fake, predict):
    campaign(12)
    fake.answer = lambda seen: refuses(400, "too long") if seen.number <= 10 else by_number(seen)
    predict("--concurrency", 1)
    assert "such as item '1'" in predict("--concurrency", 1).said
    assert labels() == right(11, 12)


def test_bad_replies_count_as_none_and_are_asked_again_only_on_request(fake, predict):
    bad = [says("maybe"), says(None), says("yes or no"), says("yes", finish="length")]
    broken = [
        Response(body=b'{"choices": [{"mess'),
        Response(body={"choices": []}),
        Response(body=b"[" * 9999),
    ]
    odd = [says("no", {"token": "no", "logprob": None}), says([{"type": "thinking"}, {"text": "yes"}])]
    campaign(9)
    fake.answer = lambda seen: [*bad, *broken, *odd][seen.number - 1]
    found = predict("--json").json
    assert [found[key] for key in ("labelled", "no_label", "cut_off", "failed")] == [2, 4, 1, 3]
    assert labels() == right(8, 9)

    fake.seen, fake.answer = [], by_number
    predict()
    assert fake.numbers == [5, 6, 7]
    predict("--ask-again")
    assert (fake.numbers, labels()) == ([*range(1, 8)], right(*range(1, 10)))


def test_options_that_the_model_refuses_are_dropped_once_for_all(fake, predict):
    complaints = {
        "max_tokens": refuses(400, "'max_tokens' is unsupported: use 'max_completion_tokens'"),
        "temperature": refuses(400, "unsupported", param="temperature"),
        "logprobs": refuses(403, "logprobs are not allowed"),
    }
    campaign(5)
    fake.answer = lambda seen: next((complaints[k] for k in complaints if k in seen.body), by_number(seen))
    predict()
    assert fake.numbers == [1] * 5 + [2, 3, 4, 5]
    assert fake.seen[-1].body.keys() == {"model", "messages", "stream", "max_completion_tokens"}


def test_one_items_refusal_does_not_cost_the_others_their_probabilities(fake, predict):
    campaign(2)
    sure = says("no", token("no", 0.9))
    fake.answer = lambda seen: refuses(422, f"too long: {list(seen.body)}") if seen.number == 1 else sure
    predict()
    assert fake.seen[-1].body["top_logprobs"] == 20


def test_only_what_has_changed_is_asked_again(fake, predict):
    def asked(*options):
        fake.seen = []
        assert predict(*options).code == 0
        return fake.numbers

    campaign(2)
    assert [asked(), asked()] == [[1, 2], []]
    campaign([{"text": f"sentence {number}"} for number in (1, 5, 3)], reward="0.10")
    assert asked() == [3, 5]
    assert labels() == dict.fromkeys([1, 2, 3], "yes")
    campaign(1, instructions="Look closely.")
    assert [asked(), asked("--model", "other"), asked()] == [[1], [1], []]
    assert labels() == right(1)


def test_it_overwrites_no_file_but_its_own_and_runs_once_at_a_time(fake, predict):
    campaign()
    assert "choose another name" in predict("--out", "items.csv").said
    assert "ends in .csv" in predict("--out", "c.toml").said
    with open_journal(Path("predictions.csv")):
        assert "another `predict`" in predict().said
    assert fake.seen == []


@pytest.mark.slow
@pytest.mark.parametrize(("how", "asked_twice"), [(signal.SIGKILL, [6, 7]), (signal.SIGINT, [])])
def test_it_resumes_after_a_crash_or_ctrl_c(fake, predict, how, asked_twice):
    campaign(12)
    held, release = threading.Semaphore(0), threading.Event()

    def answer(seen):
        if seen.number > 5:
            held.release()
            release.wait(60)
        return HANG_UP if seen.number in asked_twice else by_number(seen)

    fake.answer = answer
    words = ["predict", "c.toml", "--url", fake.url, "--model", "m", "--yes", "--concurrency", "2"]
    with subprocess.Popen(
        [sys.executable, "-m", "orchestrator", *words],
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        assert held.acquire(timeout=60)
        assert held.acquire(timeout=60)
        process.send_signal(how)
        assert any("stopping" in line for line in process.stderr) == (how == signal.SIGINT)
        release.set()
        assert process.wait(60) == (130 if how == signal.SIGINT else -how)
    with Path("predictions.csv.replies").open("ab") as journal:
        journal.write(b'{"item": "8", "que')

    fake.answer = by_number
    predict()
    predict()
    assert fake.numbers == sorted([*range(1, 13), *asked_twice])
    assert labels() == right(*range(1, 13))
