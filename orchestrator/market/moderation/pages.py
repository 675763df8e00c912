"""The worker's report form, and the operator's queue."""

from functools import partial

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response

from orchestrator.errors import InputError
from orchestrator.market.core import work
from orchestrator.market.core.base.errors import Stale
from orchestrator.market.core.base.schema import Hit
from orchestrator.market.core.market import Market
from orchestrator.market.moderation import cases, queue
from orchestrator.market.moderation.describe import Screener
from orchestrator.market.moderation.schema import WAITING, Case
from orchestrator.market.site import auth, web
from orchestrator.market.site.auth import MemberOrGuest
from orchestrator.market.site.rendering import paged, redirect, render
from orchestrator.market.site.web import Form, TheMarket
from orchestrator.screening.recipe import QUESTIONS

router = web.router()
_OPERATOR = [Depends(auth.operator_login)]


def add_moderation(app: FastAPI) -> None:
    """Reports and the queue are always there. With screening on, the app also learns while it serves."""
    app.include_router(router)
    app.state.count_waiting = queue.count_waiting
    market: Market = app.state.market
    if market.settings.screening:
        from orchestrator.market.moderation.learning import Learner  # scikit-learn is slow to import

        app.include_router(APIRouter(lifespan=Learner(market, market.settings.screening).lifespan))


@router.get("/work/hits/{hit_id:id}/report")
def report_form(request: Request, market: TheMarket, visit: MemberOrGuest, hit_id: str) -> Response:
    posting = _seen(market, visit.worker.id, hit_id)
    return render(request, "moderation/report.html", posting=posting, questions=QUESTIONS)


@router.post("/work/hits/{hit_id:id}/report")
def report(market: TheMarket, visit: MemberOrGuest, hit_id: str, form: Form) -> Response:
    _seen(market, visit.worker.id, hit_id)
    answers = {name: form.get(name) == "yes" for name in QUESTIONS}
    if not any(answers.values()):
        raise InputError("nothing was reported: tick at least one question")
    with market.write() as tx:
        cases.report(tx, tx.session.get_one(Hit, hit_id), visit.worker.id, answers)
    market.memory[Screener].new_labels.set()
    return redirect(f"{visit.home}?note=reported")


@router.get("/operator/screening", dependencies=_OPERATOR)
def show_queue(request: Request, market: TheMarket) -> Response:
    with market.read() as tx:
        page = paged(request, queue.waiting(tx))
        return render(
            request,
            "moderation/queue.html",
            page=page,
            entries=[queue.entry(tx, case_id) for case_id in page.rows],
            decided=queue.decided(tx),
            settings=market.settings.screening,
            model=market.memory[Screener].model,
            version=partial(queue.version, tx),
        )


@router.post("/operator/screening/{case_id:id}/release", dependencies=_OPERATOR)
def release(market: TheMarket, case_id: str, form: Form) -> Response:
    _decide(market, case_id, form.get("seen"), improper=False)
    return redirect("/operator/screening?note=released")


@router.post("/operator/screening/{case_id:id}/remove", dependencies=_OPERATOR)
def remove(market: TheMarket, case_id: str, form: Form) -> Response:
    _decide(market, case_id, form.get("seen"), improper=True)
    return redirect("/operator/screening?note=removed")


def _decide(market: Market, case_id: str, seen: str | None, *, improper: bool) -> None:
    with market.write() as tx:
        case = tx.find(Case, id=case_id)
        if case is None:
            raise HTTPException(404, "The queue has no such entry.")
        if case.state not in WAITING and case.improper is improper:
            return  # the same decision, sent twice
        if seen != queue.version(tx, case, removing=improper):
            change = "flagged or reported again" if case.state in WAITING else case.state
            raise Stale(
                f"the task “{case.title}” has been {change} since that page was loaded. Look at it again"
            )
        (cases.remove if improper else cases.release)(tx, case)
    market.memory[Screener].new_labels.set()


def _seen(market: Market, worker_id: str, hit_id: str) -> work.Posting:
    """A worker can report only a HIT that they hold or may preview."""
    held = (each for each in work.in_progress(market, worker_id) if each.hit_id == hit_id)
    return next(held, None) or work.preview(market, worker_id, hit_id)
