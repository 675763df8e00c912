"""Entry links: a participant id in, some HITs, a completion code out."""

import re
import secrets
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import quote

from pydantic import AfterValidator, Field
from sqlalchemy import Row, func, select

from orchestrator.errors import InputError
from orchestrator.market.core import work
from orchestrator.market.core.accounts import requester_named
from orchestrator.market.core.base.schema import Assignment, Worker
from orchestrator.market.core.base.settings import Settings
from orchestrator.market.core.base.transaction import Transaction
from orchestrator.market.core.market import Market
from orchestrator.market.recruiting import guests
from orchestrator.market.recruiting.schema import Entrant, Link

_PARTICIPANT = re.compile(r"\w[\w .@+'-]{0,99}")
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that is read as another
_CODE_LENGTH = 10
CODE_SECONDS = 900
"""For how long a browser shows the code again. The next person may sit down at the same computer."""

_NO_WORK = "There is no work here at the moment. Please try again later."


def _like(pattern: str, expected: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"expected {expected}, not {text!r}")
        return text

    return AfterValidator(check)


_Address = Annotated[
    str,
    _like(r"https?://[A-Za-z0-9.:-]+([/?][!-~]{0,2000})?", "a web address such as https://example.org/done"),
]


class LinkSettings(Settings, str_strip_whitespace=True):
    name: Annotated[str, _like(r"\w[\w .-]{0,59}", "up to 60 letters, digits, spaces, dots and hyphens")]
    entries: int = Field(ge=1, le=1_000_000)
    hits: int = Field(1, ge=1, le=10_000)
    id_parameter: Annotated[str, _like(r"[A-Za-z0-9_.-]{1,60}", "a name such as workerId")] = "participant"
    consent: str = Field(guests.DEFAULT_CONSENT, min_length=1, max_length=guests.CONSENT_LENGTH)
    code: Annotated[str, _like(r"[!-~]{1,200}", "up to 200 plain characters with no space")] | None = None
    redirect: _Address | None = None


@dataclass(frozen=True)
class Progress:
    """Where an entrant stands: at work on `held`, finished with a `code`, or with neither and no work."""

    done: int
    held: work.Accepted | None = None
    code: str | None = None
    redirect: str | None = None


def add_link(market: Market, requester_name: str, settings: LinkSettings) -> Link:
    with market.write() as tx:
        requester = requester_named(tx, requester_name)
        if requester.study_reward_cents is not None:
            raise InputError(f"{requester.name} recruits from Prolific. A link needs another account")
        if tx.find(Link, name=settings.name):
            raise InputError(f"link {settings.name!r} already exists")
        link = Link(
            id=secrets.token_hex(12),
            name=settings.name,
            requester=requester,
            consent=settings.consent,
            id_parameter=settings.id_parameter,
            hits_each=settings.hits,
            max_entries=settings.entries,
            shared_code=settings.code,
            redirect=settings.redirect,
        )
        tx.session.add(link)
        return link


def set_cap(market: Market, name: str, entries: int) -> Link:
    """A cap of 0 closes the link. Those who are in already can finish."""
    with market.write() as tx:
        link = link_named(tx, name)
        link.max_entries = entries
        return link


def link_named(tx: Transaction, name: str) -> Link:
    link = tx.find(Link, name=name)
    if link is None:
        raise InputError(f"there is no link named {name!r}")
    return link


def all_links(market: Market) -> list[Row[Link, int]]:
    """Each link, with how many have finished."""
    finished = select(func.count(Entrant.code)).where(Entrant.link_id == Link.id).scalar_subquery()
    with market.read() as tx:
        return list(tx.session.execute(select(Link, finished).order_by(Link.name)))


def participant_id(given: str) -> str | None:
    """None for what cannot be an id, such as a placeholder that the platform did not fill."""
    given = " ".join(given.split())
    return given if _PARTICIPANT.fullmatch(given) else None


def participant_key(participant: str) -> str:
    return " ".join(participant.split()).casefold()


def find_entrant(tx: Transaction, link: Link, participant: str) -> Entrant | None:
    return tx.find(Entrant, link_id=link.id, participant_key=participant_key(participant))


def require_admissible(tx: Transaction, link: Link, entrant: Entrant | None) -> None:
    """An id proves nothing, so it opens an earlier entry only while that has nothing in it."""
    if entrant and entrant.code:
        raise guests.TurnedAway(
            "Someone has already finished with this id. If that was you and you have lost your code, "
            "whoever sent you the link can look it up."
        )
    if entrant and tx.count(Assignment.worker_id == entrant.worker_id):
        raise guests.TurnedAway(
            "Someone has already come in with this id. If that was you, open the link in the browser that "
            "you used then, or the link that you got when you signed out. Or write to whoever sent you here."
        )
    if entrant is None and link.entries >= link.max_entries:
        raise guests.TurnedAway(
            "All places are taken, so there is nothing for you to do. Thank you for coming."
        )
    if not guests.has_work_for_newcomer(tx, link.requester_id):
        raise guests.TurnedAway(_NO_WORK)


def enter(market: Market, link_id: str, participant: str) -> tuple[str, str]:
    """Record the consent. Returns the entrant's own page, and the token of a login to it."""
    with market.write() as tx:
        link = tx.session.get_one(Link, link_id)
        entrant = find_entrant(tx, link, participant)
        require_admissible(tx, link, entrant)
        if entrant is None:
            link.entries += 1
            entrant = Entrant(
                worker_id=guests.add_guest(tx, link.requester_id, f"{participant} via {link.name}").id,
                link=link,
                participant=participant,
                participant_key=participant_key(participant),
                consented_at=tx.now,
            )
            tx.session.add(entrant)
        return home(entrant), guests.sign_in(tx, entrant.worker_id, home(entrant))


def readmit(market: Market, name: str, participant: str) -> str:
    """The path of a private link to someone's own entry. Any browser that has it now is signed out."""
    with market.write() as tx:
        entrant = find_entrant(tx, link_named(tx, name), participant)
        if entrant is None:
            raise InputError(f"nobody came in by {name!r} with the id {participant!r}")
        return f"{guests.WAY_BACK}/{guests.sign_in(tx, entrant.worker_id, home(entrant))}"


def home(entrant: Entrant) -> str:
    return f"{entrant.link.path}/{entrant.worker_id}"


def go_on(market: Market, worker_id: str) -> tuple[Link, Progress]:
    """The HIT in hand, or the next one, or the code.

    Whoever was given a HIT gets a code when the work runs out, even if their time ran out on that HIT.
    """
    with market.write() as tx:
        entrant = tx.session.get_one(Entrant, worker_id)
        link, done = entrant.link, count_done(tx, worker_id)
        if entrant.code is None:
            held = next(iter(work.held_by(tx, worker_id)), None)
            if held is None and done < link.hits_each:
                held = work.take_next(tx, tx.session.get_one(Worker, worker_id))
            if held and entrant.started_at is None:
                entrant.started_at = tx.now
            if held or entrant.started_at is None:
                return link, Progress(done, held)
            entrant.code = link.shared_code or "".join(
                secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH)
            )
        return link, Progress(done, code=entrant.code, redirect=_redirect(entrant, entrant.code))


def count_done(tx: Transaction, worker_id: str) -> int:
    return tx.count(Assignment.worker_id == worker_id, Assignment.turn.is_not(None))


def _redirect(entrant: Entrant, code: str) -> str | None:
    address = entrant.link.redirect
    return address and address.replace("{code}", quote(code, safe="")).replace(
        "{participant}", quote(entrant.participant, safe="")
    )
