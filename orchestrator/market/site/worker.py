"""The worker's pages: what is on offer, previewing, working, and earnings."""

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from orchestrator.market.core import payouts, work
from orchestrator.market.core.base.errors import WorkError
from orchestrator.market.core.market import Market
from orchestrator.market.site import history, web
from orchestrator.market.site.auth import MemberOrGuest, SignedIn
from orchestrator.market.site.frames import frame_for
from orchestrator.market.site.rendering import HEADERS, redirect, render
from orchestrator.market.site.web import Answer, TheMarket

router = web.router()


@router.get("/work")
def offers(request: Request, market: TheMarket, visit: SignedIn) -> Response:
    worker_id = visit.worker.id
    return render(
        request,
        "worker/offers.html",
        offers=work.offers(market, worker_id),
        held=work.in_progress(market, worker_id),
        new_notices=history.count_new_notices(market, worker_id),
        now=market.clock(),
    )


@router.get("/work/jobs/{job_id:id}")
def preview(request: Request, market: TheMarket, visit: SignedIn, job_id: str) -> Response:
    worker_id = visit.worker.id
    hit_id = work.next_hit(market, worker_id, job_id, skip=history.passed_over(market, worker_id))
    hit_id = hit_id or work.next_hit(market, worker_id, job_id)
    if hit_id is None:
        return redirect("/work?note=none-left")
    posting = work.preview(market, worker_id, hit_id)
    return render(request, "worker/preview.html", posting=posting, frame=frame_for(request, visit, posting))


@router.post("/work/jobs/{job_id:id}/skip/{hit_id:id}")
def skip(market: TheMarket, visit: SignedIn, job_id: str, hit_id: str) -> Response:
    history.pass_over(market, visit.worker.id, hit_id)
    return redirect(f"/work/jobs/{job_id}")


@router.post("/work/jobs/{job_id:id}/start")
def start(market: TheMarket, visit: SignedIn, job_id: str) -> Response:
    """Asked for by name, a job also yields what the worker passed over, once nothing else is left."""
    accepted = _next(market, visit.worker.id, job_id) or work.accept_next(market, visit.worker.id, job_id)
    return _open(accepted) if accepted else redirect("/work?note=none-left")


@router.post("/work/jobs/{job_id:id}/next")
def go_on(market: TheMarket, visit: SignedIn, job_id: str) -> Response:
    accepted = _next(market, visit.worker.id, job_id)
    return _open(accepted, "?again=1") if accepted else redirect("/work?note=finished")


@router.post("/work/hits/{hit_id:id}/accept")
def accept(market: TheMarket, visit: SignedIn, hit_id: str) -> Response:
    return _open(work.accept(market, visit.worker.id, hit_id))


@router.get("/work/assignments/{assignment_id:id}")
def assignment(request: Request, market: TheMarket, visit: SignedIn, assignment_id: str) -> Response:
    held = _held(market, visit.worker.id, assignment_id)
    if held is None:
        return redirect("/work?note=closed")
    frame = frame_for(request, visit, held)
    left = _seconds_left(market, held)
    return render(request, "worker/assignment.html", posting=held, frame=frame, seconds_left=left)


@router.get("/work/assignments/{assignment_id:id}/time-left")
def time_left(market: TheMarket, visit: MemberOrGuest, assignment_id: str) -> Response:
    """In seconds, or null once the worker no longer holds it."""
    held = _held(market, visit.worker.id, assignment_id)
    return JSONResponse(held and _seconds_left(market, held), headers=HEADERS)


@router.post("/work/assignments/{assignment_id:id}/submit")
def submit(
    request: Request, market: TheMarket, visit: MemberOrGuest, assignment_id: str, form: Answer
) -> Response:
    work.submit(market, visit.worker.id, assignment_id, form.multi_items())
    return (
        Response(status_code=204) if web.is_from_script(request) else redirect(f"{visit.home}?note=submitted")
    )


@router.post("/work/assignments/{assignment_id:id}/return")
def give_back(market: TheMarket, visit: SignedIn, assignment_id: str) -> Response:
    held = _held(market, visit.worker.id, assignment_id)
    if held is None:
        raise WorkError("You no longer hold this HIT, so there is nothing to return.")
    work.give_back(market, visit.worker.id, assignment_id)
    history.pass_over(market, visit.worker.id, held.hit_id)
    return redirect("/work?note=returned")


@router.get("/earnings")
def earnings(request: Request, market: TheMarket, visit: SignedIn) -> Response:
    totals = payouts.earnings(market, visit.worker.id)
    return render(
        request, "worker/earnings.html", totals=totals, latest=history.statement(market, visit.worker.id)
    )


def _held(market: Market, worker_id: str, assignment_id: str) -> work.Accepted | None:
    return next((h for h in work.in_progress(market, worker_id) if h.assignment_id == assignment_id), None)


def _seconds_left(market: Market, held: work.Accepted) -> float:
    return max(held.deadline - market.clock(), 0)


def _next(market: Market, worker_id: str, job_id: str) -> work.Accepted | None:
    """One that the worker already holds comes first, so that a double click takes no second HIT."""
    held = next((held for held in work.in_progress(market, worker_id) if held.job_id == job_id), None)
    return held or work.accept_next(market, worker_id, job_id, skip=history.passed_over(market, worker_id))


def _open(accepted: work.Accepted, query: str = "") -> Response:
    return redirect(f"/work/assignments/{accepted.assignment_id}{query}")
