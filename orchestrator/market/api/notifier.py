"""Sending stored notifications to the operator's SQS endpoint, at least once each."""

import json
import logging
from collections.abc import Sequence
from itertools import groupby

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from sqlalchemy import delete, select

from orchestrator.market.core.base.schema import Event
from orchestrator.market.core.base.settings import SETTINGS_FILE, SqsSettings
from orchestrator.market.core.market import Market
from orchestrator.mturk.aws import open_aws_session

IDLE_SECONDS = 1
RETRY_SECONDS = 60
KEEP_SECONDS = 24 * 3600

_SQS_BATCH = 10

log = logging.getLogger(__name__)


class Notifier:
    """A queue's URL is only a parameter of the call. The connection always goes to `sqs.endpoint`."""

    def __init__(self, market: Market, sqs: SqsSettings) -> None:
        self._market = market
        config = Config(connect_timeout=5, read_timeout=10, retries={"total_max_attempts": 1})
        session = open_aws_session(sqs.profile, f"{market.data / SETTINGS_FILE}: sqs.profile")
        self._client = session.client("sqs", sqs.region, endpoint_url=str(sqs.endpoint), config=config)

    def send_batch(self) -> bool:
        """Send some of what is due, and say whether there was any. What fails is tried again for a day."""
        events = self._claim()
        finished = [event.id for event in events if event.at + KEEP_SECONDS < self._market.clock()]
        for queue_url, queued in groupby(events, key=lambda event: event.queue_url):
            finished += self._send(queue_url, list(queued))
        if finished:
            with self._market.write() as tx:
                tx.session.connection().execute(delete(Event).where(Event.id.in_(finished)))
        return bool(events)

    def _claim(self) -> Sequence[Event]:
        """Put the events' next try off first, so that other market processes leave them alone."""
        oldest = select(Event).order_by(Event.due_at, Event.id).limit(_SQS_BATCH)
        with self._market.read() as tx:
            if not tx.session.scalar(oldest.where(Event.due_at <= tx.now)):
                return []
        with self._market.write() as tx:
            events = tx.session.scalars(oldest.where(Event.due_at <= tx.now)).all()
            for event in events:
                event.due_at = tx.now + max(RETRY_SECONDS, tx.now - event.at)
            return events

    def _send(self, queue_url: str, events: Sequence[Event]) -> list[int]:
        try:
            reply = self._client.send_message_batch(
                QueueUrl=queue_url,
                Entries=[{"Id": str(event.id), "MessageBody": json.dumps(event.message)} for event in events],
            )
        except (BotoCoreError, ClientError) as error:
            log.warning("could not notify %s, and will try again: %s", queue_url, error)
            return []
        return [int(sent["Id"]) for sent in reply.get("Successful", [])]
