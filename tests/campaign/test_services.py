"""Media through the market and through S3, and notifications through SQS. moto stands in for AWS."""

import html
import json
import re
import uuid

import boto3
import httpx
import pytest

from orchestrator.errors import InputError
from orchestrator.market.settings import MarketSettings
from orchestrator.mturk.xml import parse_question
from tests.campaign.world import DAY, alternating, crowd, write_csv
from tests.faults.invariants import check_books
from tests.media.support import saved

PICTURE = saved("png")


def with_picture(world):
    (world.folder / "ducks").mkdir()
    (world.folder / "ducks" / "mallard.png").write_bytes(PICTURE)
    write_csv(world.folder / "items.csv", ["item", "image"], [("mallard.png", "ducks/mallard.png")])
    world.items = ["mallard.png"]
    return world


def picture_link(accepted):
    assert "mallard" not in accepted.question
    return html.unescape(re.search(r'<img[^>]* src="([^"]+)"', parse_question(accepted.question).html)[1])


@pytest.fixture
def bucket(moto_endpoint, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", moto_endpoint)
    name = uuid.uuid4().hex
    boto3.client("s3").create_bucket(Bucket=name)
    return name


def test_local_media_reaches_workers_through_the_market_without_its_name(make_world):
    world = with_picture(make_world()).start()
    world.tick()
    assert httpx.get(world.url + picture_link(world.accept("w0"))).content == PICTURE


def test_a_picture_that_changed_is_refused_and_one_that_moved_is_not(make_world):
    world = with_picture(make_world()).start()
    world.tick()
    (world.folder / "ducks").rename(world.folder / "moved")
    write_csv(world.folder / "items.csv", ["item", "image"], [("mallard.png", "moved/mallard.png")])
    world.start()
    (world.folder / "moved" / "mallard.png").write_bytes(PICTURE + b", retouched")
    with pytest.raises(InputError, match=r"'mallard\.png' has changed"):
        world.start()


def test_media_in_a_bucket_is_private_and_reached_by_a_signed_link(make_world, bucket):
    world = with_picture(make_world(marketplace={"media_bucket": bucket})).start()
    world.tick()
    link = picture_link(world.accept("w0"))
    assert "X-Amz-Expires=604800" in link
    assert httpx.get(link).content == PICTURE
    assert httpx.get(link.partition("?")[0]).status_code == 403


def test_a_hit_whose_links_would_lapse_is_reposted_and_not_renewed(make_world, bucket):
    where = {"media_bucket": bucket, "lifetime_hours": 72, "renewals": 2}
    world = with_picture(make_world(marketplace=where)).start()
    assert world.finish(lambda: 0) == "incomplete"
    first, second = world.hits()
    assert first.expires_at - first.created_at < 7 * DAY
    assert second.created_at > first.expires_at
    assert world.calls["UpdateExpirationForHIT"] == 1  # three lifetimes in all, as without a bucket
    check_books(world)


def test_a_missing_bucket_is_named_before_anything_is_posted(make_world, bucket):
    world = with_picture(make_world(marketplace={"media_bucket": "no-such-bucket"}))
    with pytest.raises(InputError, match=r"marketplace\.media_bucket.*no-such-bucket"):
        world.start()


@pytest.fixture
def notified(make_world, moto_endpoint):
    """A world whose market notifies an SQS queue, and a way to take the messages that have arrived."""
    sqs = boto3.client("sqs", endpoint_url=moto_endpoint)
    url = sqs.create_queue(QueueName=uuid.uuid4().hex)["QueueUrl"]
    market_settings = MarketSettings(sqs={"endpoint": moto_endpoint})
    world = make_world(3, market_settings=market_settings, marketplace={"queue_url": url}).start()
    world.tick()

    def take(submissions):
        bodies = []
        while sum("AssignmentSubmitted" in body for body in bodies) < submissions:
            (message,) = sqs.receive_message(QueueUrl=url, WaitTimeSeconds=20)["Messages"]
            sqs.delete_message(QueueUrl=url, ReceiptHandle=message["ReceiptHandle"])
            bodies.append(message["Body"])
        return bodies

    return world, take, lambda body: sqs.send_message(QueueUrl=url, MessageBody=body)


def test_notifications_name_the_hits_to_read_however_they_are_jumbled(notified):
    world, take, send = notified
    world.work(crowd(3), alternating, limit=3)
    bodies = take(3)
    for body in [*reversed(bodies), *bodies, "not JSON", json.dumps({"Events": [{"HITId": "UNKNOWN"}]})]:
        send(body)
    world.calls.clear()
    world.tick()
    assert (world.status().answers, world.charged_cents()) == (3, 18)
    assert (world.calls["ListHITs"], world.calls["ListAssignmentsForHIT"]) == (0, 1)

    for body in bodies:
        send(body)
    world.tick()
    assert (world.status().answers, world.charged_cents()) == (3, 18)


def test_polling_finds_what_lost_notifications_would_have_told(notified):
    world, take, _ = notified
    world.work(["w0"])
    take(3)
    world.calls.clear()
    assert (world.tick(), world.calls.total()) == ("running", 0)
    world.clock.advance(600)
    world.tick()
    assert world.status().answers == 3
