"""Uploading media with S3's PutObject, and serving it so that it is never a page."""

import hashlib
import io
import wave
from dataclasses import replace

import httpx
import pytest

from orchestrator.market.core.base.settings import MarketSettings
from tests.market.support import connect, refused

DRAWING = b"""<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20">
<script>localStorage.setItem("ran", "yes")</script></svg>"""


def bucket(keys, url, **s3):
    return connect(keys, url, "s3", s3={"addressing_style": "path", **s3})


def upload(client, content, suffix="png", key=None):
    key = key or f"{hashlib.sha256(content).hexdigest()}.{suffix}"
    client.put_object(Bucket="media", Key=key, Body=content, ContentType="text/html")
    return key


def stored(market):
    return [path.name for path in (market.data / "media").iterdir()]


def test_an_upload_is_served_by_its_suffix_whole_or_in_part(keys, url):
    key = upload(bucket(keys, url), b"0123456789", "mp3")
    whole = httpx.get(f"{url}/media/{key}")
    part = httpx.get(f"{url}/media/{key}", headers={"Range": "bytes=2-4"})
    assert (whole.content, part.status_code, part.content) == (b"0123456789", 206, b"234")
    assert (whole.headers["content-type"], whole.headers["x-content-type-options"]) == (
        "audio/mpeg",
        "nosniff",
    )
    assert whole.headers["content-security-policy"].startswith("sandbox;")
    assert httpx.get(f"{url}/media/{'0' * 64}.png").status_code == 404


def test_an_upload_can_be_repeated_but_never_replaced(market, keys, url):
    client = bucket(keys, url)
    key = upload(client, b"bird")
    upload(client, b"bird")
    with refused("KeyInUse"):
        upload(client, b"fish", key=key)
    assert (httpx.get(f"{url}/media/{key}").content, stored(market)) == (b"bird", [key])


@pytest.mark.parametrize("settings", [MarketSettings(max_upload_megabytes=1)])
def test_uploads_are_limited_in_size_and_type(market, keys, url):
    client = bucket(keys, url)
    largest = upload(client, bytes(1 << 20))
    with refused("EntityTooLarge", "1 MB"):
        upload(client, bytes((1 << 20) + 1))
    for key in ("0" * 64 + ".html", "bird.png"):
        with refused("InvalidArgument", "64 hex digits"):
            upload(client, b"bird", key=key)
    assert stored(market) == [largest]


def test_an_upload_must_be_signed_with_its_content(market, keys, url):
    assert httpx.put(f"{url}/media/{'0' * 64}.png", content=b"bird").status_code == 403
    with refused("InvalidSignatureException"):
        upload(bucket(replace(keys, secret_access_key="wrong"), url), b"bird")
    with refused("InvalidRequest", "payload_signing_enabled"):
        upload(bucket(keys, url, payload_signing_enabled=False), b"bird")
    client = bucket(keys, url)
    client.meta.events.register("before-send", lambda request, **_: setattr(request, "body", b"fish"))
    with refused("XAmzContentSHA256Mismatch"):
        upload(client, b"bird")
    assert stored(market) == []


def test_in_a_browser_an_image_shows_audio_seeks_and_no_script_runs(keys, url, browser):
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(2 * 8000 * 60))
    client = bucket(keys, url)
    image, audio = upload(client, DRAWING, "svg"), upload(client, sound.getvalue(), "wav")
    with browser.new_context() as context:
        tab = context.new_page()
        tab.route(
            f"{url}/task",
            lambda route: route.fulfill(
                content_type="text/html",
                body=f"""
            <img src="/media/{image}"><audio src="/media/{audio}" preload="auto"></audio>
            <iframe src="/media/{image}"></iframe><object data="/media/{image}"></object>""",
            ),
        )
        tab.goto(f"{url}/task")
        tab.wait_for_function("document.querySelector('audio').readyState > 0")
        assert tab.evaluate("document.querySelector('audio').seekable.end(0)") == 60
        assert tab.evaluate("document.querySelector('img').naturalWidth") == 30
        assert tab.evaluate("localStorage.getItem('ran')") is None
