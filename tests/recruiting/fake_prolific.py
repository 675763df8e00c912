"""A stand-in for Prolific, written from its documentation, with the traps that it documents.

Listings are paged and a page past the end is a 404. A listed submission and a read one have different
field names. Places only go up, and only raising them reopens a study that has ended. A full study pauses
itself when someone drops out. A bonus is in whole currency units, settles late, and is paid again on every
repeat. The calculator knows nothing of the workspace's VAT. Screeners raise the minimum rate. Publishing
can take a while. A good token gets a 401 for what is not its account's.
"""

import json
import re
import threading
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from itertools import count

import httpx
from starlette.requests import Request
from starlette.responses import Response

TOKEN = "fake-token-7f3a9c"
ADDRESS = "203.0.113.77"
BONUS_DELAY_SECONDS = 120
LIVE = ("RESERVED", "ACTIVE")
TAKING = (*LIVE, "AWAITING REVIEW", "APPROVED")

_REQUIRED = {
    "name", "description", "external_study_url", "prolific_id_option", "total_available_places",
    "estimated_completion_time", "reward", "completion_codes",
}  # fmt: skip
_TRANSITIONS = {
    "PUBLISH": (("UNPUBLISHED",), "ACTIVE"),
    "PAUSE": (("ACTIVE",), "PAUSED"),
    "START": (("PAUSED",), "ACTIVE"),
    "STOP": (("ACTIVE", "PAUSED"), "AWAITING REVIEW"),
}
_ROUTES = []


class Rejected(Exception):
    def __init__(self, detail, status=400):
        self.detail, self.status = detail, status


def route(method, pattern):
    def register(handler):
        _ROUTES.append((method, re.compile(f"/api/v1{pattern.replace('ID', '([^/]+)')}"), handler))
        return handler

    return register


@dataclass
class Submission:
    id: str
    study: dict
    participant: str
    started_at: float
    status: str = "ACTIVE"
    completed_at: float | None = None
    code: str | None = None
    bonuses: list = field(default_factory=list)
    """(when it settles, cents), once for every time that it was paid."""

    @property
    def url(self):
        values = {"PROLIFIC_PID": self.participant, "STUDY_ID": self.study["id"], "SESSION_ID": self.id}
        return re.sub(r"\{\{%(\w+)%\}\}", lambda name: values[name[1]], self.study["external_study_url"])


class FakeProlific:
    """A UK academic workspace: a fee of a third, and 20% VAT on the fee."""

    def __init__(self, clock, *, largest_page=100):
        self.clock, self.largest_page = clock, largest_page
        self.fee, self.funds_cents = 1 / 3, 1_000_000
        self.vat = self.calculators_vat = 0.2
        self.publishing_seconds = 0
        self.workspaces, self.projects = {"w1": "Bird lab"}, {"p1": "Labelling"}
        self.foreign = set()
        """The ids of things that belong to other accounts."""
        self.studies, self.submissions, self.groups, self.orders = {}, {}, {}, {}
        self.calls = Counter()
        self.tap = lambda operation, send: send()
        self._ids = (f"{number:024x}" for number in count(0xA00))
        self._lock = threading.RLock()

    # The wire

    def handle(self, request):
        for method, pattern, handler in _ROUTES:
            if request.method == method and (match := pattern.fullmatch(request.url.path)):
                self.calls[handler.__name__] += 1
                return self.tap(
                    handler.__name__, lambda h=handler, m=match: self._run(h, m.groups(), request)
                )
        return httpx.Response(404, json={"detail": "Not found."})

    def _run(self, handler, ids, request):
        try:
            if request.headers.get("authorization") != f"Token {TOKEN}":
                raise Rejected("Invalid token.", 401)
            if self.foreign.intersection(ids):
                raise Rejected("You do not have access.", 401)
            with self._lock:
                self._go_live()
                given = json.loads(request.content) if request.content else dict(request.url.params)
                return httpx.Response(200, json=handler(self, given, *ids))
        except Rejected as error:
            problem = {"status": error.status, "error_code": 140007, "title": "Error", "detail": error.detail}
            return httpx.Response(error.status, json={"error": problem})

    async def __call__(self, scope, receive, send):
        """The API and the page that takes a completion code, as an ASGI app."""
        if scope["type"] != "http":
            return
        request = Request(scope, receive)
        if request.url.path == "/submissions/complete":
            self.complete(self.submissions[request.cookies["submission"]], request.query_params["cc"])
            response = Response("<h1>Submission received</h1>", media_type="text/html")
        else:
            body, headers = await request.body(), request.headers.items()
            reply = self.handle(
                httpx.Request(request.method, str(request.url), headers=headers, content=body)
            )
            response = Response(reply.content, reply.status_code, dict(reply.headers))
        await response(scope, receive, send)

    # Money

    def with_fees(self, cents):
        return sum(self._parts(cents, self.vat).values())

    def _parts(self, cents, vat):
        fee = round(cents * self.fee)
        return {"rewards": cents, "fees": fee, "tax": round(fee * vat)}

    @property
    def bonus_cost_cents(self):
        return sum(self.with_fees(cents) for each in self.submissions.values() for _, cents in each.bonuses)

    @property
    def paid_cents(self):
        approved = (each for each in self.submissions.values() if each.status == "APPROVED")
        return sum(self.with_fees(each.study["reward"]) for each in approved) + self.bonus_cost_cents

    @property
    def locked_cents(self):
        """What all published places and bonuses would come to."""
        published = (study for study in self.studies.values() if study["status"] != "UNPUBLISHED")
        places = sum(self.with_fees(study["reward"]) * study["total_available_places"] for study in published)
        return places + self.bonus_cost_cents

    # Participants

    @property
    def study(self):
        """The newest."""
        return next(reversed(self.studies.values()), None)

    def group(self, suffix):
        return next(g["members"] for g in reversed(self.groups.values()) if g["name"].endswith(suffix))

    def count(self, study, statuses):
        return sum(each.study is study and each.status in statuses for each in self.submissions.values())

    def start(self, participant):
        """The submission of someone whom the study admits now, or None."""
        with self._lock:
            self._go_live()
            study = self.study
            if not study or study["status"] != "ACTIVE" or not self._is_eligible(study, participant):
                return None
            submission = Submission(next(self._ids), study, participant, self.clock())
            self.submissions[submission.id] = submission
            return submission

    def complete(self, submission, code):
        """Someone who has timed out can still finish, unless their place has gone to another."""
        with self._lock:
            if submission.status in LIVE or (
                submission.status == "TIMED-OUT" and self._free(submission.study)
            ):
                submission.status, submission.completed_at, submission.code = (
                    "AWAITING REVIEW",
                    self.clock(),
                    code,
                )
                self._settle(submission.study)

    def drop(self, submission, status):
        with self._lock:
            submission.status = status
            if submission.study["status"] == "AWAITING REVIEW" and not submission.study.get("stopped"):
                submission.study["status"] = "PAUSED"

    def _go_live(self):
        for study in self.studies.values():
            if study["status"] == "PUBLISHING" and study["live_at"] <= self.clock():
                study["status"] = "ACTIVE"

    def _free(self, study):
        return study["total_available_places"] - self.count(study, TAKING)

    def _is_eligible(self, study, participant):
        config = study["submissions_config"]
        own = [
            s.status for s in self.submissions.values() if s.study is study and s.participant == participant
        ]
        lists = (each for each in study["filters"] if each["filter_id"] == "participant_group_blocklist")
        return (
            self._free(study) > 0
            and not 0 < config.get("max_concurrent_submissions", -1) <= self.count(study, LIVE)
            and not 0 < config.get("max_submissions_per_participant", 1) <= len(own)
            and not set(own) & set(LIVE)
            and not any(
                participant in self.groups[g]["members"] for each in lists for g in each["selected_values"]
            )
        )

    def _settle(self, study):
        if study["status"] == "ACTIVE" and self._free(study) <= 0 and not self.count(study, LIVE):
            study["status"] = "AWAITING REVIEW"
        if study["status"] == "AWAITING REVIEW" and not self.count(study, (*LIVE, "AWAITING REVIEW")):
            study["status"] = "COMPLETED"

    # The API

    def _page(self, rows, given):
        size, number = min(int(given.get("page_size", 20)), self.largest_page), int(given.get("page", 1))
        if number > 1 and (number - 1) * size >= len(rows):
            raise Rejected("Invalid page.", 404)
        following = httpx.URL("http://127.0.0.1:9/", params=given | {"page": number + 1})
        return {
            "results": rows[(number - 1) * size : number * size],
            "meta": {"count": len(rows)},
            "_links": {"next": {"href": str(following) if number * size < len(rows) else None}},
        }

    @staticmethod
    def _find(table, key):
        if key not in table:
            raise Rejected("Not found.", 404)
        return table[key]

    @route("GET", "/users/me/")
    def read_account(self, _given):
        return {"id": "u1"}

    @route("GET", "/workspaces/")
    def list_workspaces(self, given):
        return self._page([{"id": key, "title": title} for key, title in self.workspaces.items()], given)

    @route("GET", "/workspaces/ID/projects/")
    def list_projects(self, given, _workspace):
        return self._page([{"id": key, "title": title} for key, title in self.projects.items()], given)

    @route("GET", "/workspaces/ID/balance/")
    def read_balance(self, _given, _workspace):
        return {"currency_code": "GBP", "available_balance": self.funds_cents - self.locked_cents}

    @route("GET", "/reward-recommendations/")
    def read_rates(self, given):
        least = 1500 if "mandarin" in given.get("screener_ids", "").split(",") else 600
        rates = {"min_reward_per_hour": least, "recommended_reward_per_hour": least + 300}
        return [{"currency": given["currency"], **rates}]

    @route("POST", "/study-cost-calculator/")
    def calculate(self, given):
        place = sum(self._parts(given["reward"], self.calculators_vat).values())
        return {"total_cost": float(place * given["total_available_places"])}

    @route("GET", "/studies/ID/cost/")
    def read_cost(self, given, key):
        study = self._find(self.studies, key)
        projected = given.get("is_projected") == "true"
        places = study["total_available_places"] if projected else self.count(study, ["APPROVED"])
        parts = self._parts(study["reward"], self.vat).items()
        return {"rewards": {name: {"amount": cents * places, "currency": "GBP"} for name, cents in parts}}

    @route("GET", "/participant-groups/")
    def list_groups(self, given):
        return self._page([{"id": key, "name": group["name"]} for key, group in self.groups.items()], given)

    @route("POST", "/participant-groups/")
    def create_group(self, given):
        key = next(self._ids)
        self.groups[key] = {"name": given["name"], "members": set()}
        return {"id": key, "name": given["name"]}

    @route("POST", "/participant-groups/ID/participants/")
    def add_members(self, given, key):
        self._find(self.groups, key)["members"] |= set(given["participant_ids"])
        return {"results": []}

    @route("DELETE", "/participant-groups/ID/participants/")
    def remove_members(self, given, key):
        self._find(self.groups, key)["members"] -= set(given["participant_ids"])
        return {"results": []}

    @route("GET", "/projects/ID/studies/")
    def list_studies(self, given, project):
        return self._page([study for study in self.studies.values() if study["project"] == project], given)

    @route("POST", "/studies/")
    def create_study(self, given):
        if missing := _REQUIRED - set(given):
            raise Rejected({name: ["This field is required."] for name in missing})
        key = next(self._ids)
        self.studies[key] = {**given, "id": key, "status": "UNPUBLISHED"}
        return self.studies[key]

    @route("GET", "/studies/ID/")
    def read_study(self, _given, key):
        return self._find(self.studies, key)

    @route("DELETE", "/studies/ID/")
    def delete_study(self, _given, key):
        if self._find(self.studies, key)["status"] != "UNPUBLISHED":
            raise Rejected("Only a draft can be deleted.")
        del self.studies[key]

    @route("PATCH", "/studies/ID/")
    def change_study(self, given, key):
        study = self._find(self.studies, key)
        if study["status"] != "UNPUBLISHED":
            added = (
                given.get("total_available_places", study["total_available_places"])
                - study["total_available_places"]
            )
            if added < 0 or set(given) - {"internal_name", "total_available_places", "submissions_config"}:
                raise Rejected("A published study cannot be changed in that way.")
            if added:
                self._require_funds(study, added)
                study.update(status="ACTIVE", stopped=False)
        study.update(given)
        return study

    @route("POST", "/studies/ID/transition/")
    def move_study(self, given, key):
        study, (sources, target) = self._find(self.studies, key), _TRANSITIONS[given["action"]]
        if study["status"] not in sources:
            raise Rejected(f"A study that is {study['status']} cannot {given['action']}.")
        if given["action"] == "PUBLISH":
            self._require_funds(study, study["total_available_places"])
            if self.publishing_seconds:
                target, study["live_at"] = "PUBLISHING", self.clock() + self.publishing_seconds
        study.update(status=target, stopped=given["action"] == "STOP")
        self._settle(study)
        return study

    def _require_funds(self, study, places):
        if self.locked_cents + places * self.with_fees(study["reward"]) > self.funds_cents:
            raise Rejected("You do not have sufficient funds.")

    def _shared_fields(self, submission):
        times = {"started_at": submission.started_at, "completed_at": submission.completed_at}
        return {
            "id": submission.id,
            "status": submission.status,
            **{name: at and datetime.fromtimestamp(at, UTC).isoformat() for name, at in times.items()},
            "ip": ADDRESS,
            "strata": {"ethnicity (simplified)": "Prefer not to say"},
        }

    @route("GET", "/submissions/")
    def list_submissions(self, given):
        rows = [
            {**self._shared_fields(each), "participant_id": each.participant, "study_code": each.code}
            for each in self.submissions.values()
            if each.study["id"] == given["study"]
        ]
        return self._page(rows[::-1] if given.get("ordering") == "-started_at" else rows, given)

    @route("GET", "/submissions/ID/")
    def read_submission(self, _given, key):
        each = self._find(self.submissions, key)
        names = {"participant": each.participant, "entered_code": each.code, "study_id": each.study["id"]}
        settled = [cents for at, cents in each.bonuses if at <= self.clock()]
        return {**self._shared_fields(each), **names, "bonus_payments": settled}

    @route("POST", "/submissions/ID/transition/")
    def approve(self, given, key):
        submission = self._find(self.submissions, key)
        if given["action"] != "APPROVE" or submission.status not in ("AWAITING REVIEW", "APPROVED"):
            raise Rejected([f"A submission that is {submission.status} cannot {given['action']}."])
        submission.status = "APPROVED"
        self._settle(submission.study)
        return self.read_submission({}, key)

    @route("POST", "/submissions/bonus-payments/")
    def order_bonus(self, given):
        submission_id, amount = given["csv_bonuses"].split(",")
        cents = int(Decimal(amount) * 100)
        key = next(self._ids)
        self.orders[key] = self._find(self.submissions, submission_id), cents
        return {"id": key, "amount": float(cents), "total_amount": float(self.with_fees(cents))}

    @route("POST", "/bulk-bonus-payments/ID/pay/")
    def pay_bonus(self, _given, key):
        submission, cents = self._find(self.orders, key)
        submission.bonuses.append((self.clock() + BONUS_DELAY_SECONDS, cents))
        return "The request to pay bonuses has been received."
