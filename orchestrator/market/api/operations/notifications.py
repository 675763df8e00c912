"""Operations that ask for notifications."""

import re

from orchestrator.market.api.operations.call import Call
from orchestrator.market.core.base.errors import invalid, unsupported
from orchestrator.market.core.base.schema import Json
from orchestrator.market.core.rules import events

_VERSIONS = (events.VERSION, "2006-05-05")  # botocore's help still names the second


def update_notification_settings(call: Call) -> None:
    hit_type = call.hit_type()
    if "Notification" in call.params:
        hit_type.notification = _specification(call)
    elif "Active" not in call.params:
        raise invalid("Give Notification, Active or both.")
    elif call["Active"] and hit_type.notification is None:
        raise invalid("This HIT type has no Notification to make active.")
    hit_type.notifying = call.get("Active", True)


def send_test_event_notification(call: Call) -> None:
    queue_url = _specification(call)["Destination"]
    events.enqueue(call.tx, call.requester.id, queue_url, {"EventType": call["TestEventType"]})


def _specification(call: Call) -> Json:
    """A requester names a queue, but never a host: only the operator decides where the market connects."""
    asked: Json = call["Notification"]
    sqs = call.tx.settings.sqs
    if asked["Transport"] != "SQS":
        raise unsupported(f"notifications by {asked['Transport']}")
    if asked["Destination"].endswith(".fifo"):
        raise unsupported("notifications to a FIFO queue")
    if sqs is None:
        raise unsupported("notifications until its operator sets [sqs] endpoint in market.toml")
    endpoint = str(sqs.endpoint).rstrip("/")
    if not re.fullmatch(re.escape(endpoint) + r"/[\w-]{1,64}/[\w-]{1,80}", asked["Destination"], re.ASCII):
        raise invalid(f"Destination must be a queue's URL of the form {endpoint}/ACCOUNT/QUEUE.")
    if asked["Version"] not in _VERSIONS:
        raise invalid(f"Version must be {events.VERSION}.")
    return {**asked, "EventTypes": sorted(set(asked["EventTypes"]))}
