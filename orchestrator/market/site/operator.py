"""The operator's pages. Every route of this router needs the operator's own sign-in.

A form that would do harm if it were sent twice, or from an old tab, says what its page showed. The change
is refused as `Stale` if the store says otherwise by then.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import Depends, Request, Response

from orchestrator.errors import InputError
from orchestrator.market import accounts, payouts
from orchestrator.market.errors import Stale
from orchestrator.market.market import Market
from orchestrator.market.payout_file import write_payouts
from orchestrator.market.site import auth, invitations, overview, web
from orchestrator.market.site.pages import HEADERS, paged, redirect, render
from orchestrator.market.site.web import Form, TheMarket
from orchestrator.money import NO_FEES, parse_cents

NAMES_AT_ONCE = 1000

router = web.router("/operator", dependencies=(Depends(auth.operator_login),))


@router.get("")
def open_work(request: Request, market: TheMarket) -> Response:
    jobs, currencies = overview.open_jobs(market), accounts.currencies(market)
    held, page = overview.held_for(jobs, currencies), paged(request, jobs)
    return render(request, "operator/work.html", jobs=jobs, page=page, held=held, currencies=currencies)


@router.get("/requesters")
def requesters(request: Request, market: TheMarket) -> Response:
    return _requesters(request, market, None)


@router.post("/requesters")
def add_requester(request: Request, market: TheMarket, form: Form) -> Response:
    balance, fees = _cents(form.get("balance") or "0"), NO_FEES if form.get("no_fees") else None
    return _requesters(request, market, accounts.add_requester(market, form.get("name", ""), balance, fees))


@router.post("/requesters/keys")
def new_keys(request: Request, market: TheMarket, form: Form) -> Response:
    keys = accounts.replace_keys(market, form.get("name", ""), form.get("seen", ""))
    return _requesters(request, market, keys)


@router.post("/requesters/funds")
def add_funds(market: TheMarket, form: Form) -> Response:
    amount = form.get("amount", "").strip()
    change = accounts.withdraw_funds if amount.startswith("-") else accounts.add_funds
    change(market, form.get("name", ""), _cents(amount.removeprefix("-")), _seen(form))
    return redirect("/operator/requesters?note=funded")


@router.get("/workers")
def workers(request: Request, market: TheMarket) -> Response:
    wanted = request.query_params.get("q", "").strip().casefold()
    found = [
        worker for worker in overview.workers(market) if wanted in f"{worker.name} {worker.id}".casefold()
    ]
    return render(request, "operator/workers.html", page=paged(request, found))


@router.post("/workers/{worker_id:id}")
def set_active(market: TheMarket, worker_id: str, form: Form) -> Response:
    active = form.get("active") == "yes"
    accounts.set_worker_active(market, worker_id, active)
    return redirect(f"/operator/workers?note={'restored' if active else 'suspended'}")


@router.get("/invitations")
def list_invitations(request: Request, market: TheMarket) -> Response:
    return _invitations(request, market, [])


@router.post("/invitations")
def invite(request: Request, market: TheMarket, form: Form) -> Response:
    names = [line for line in form.get("names", "").splitlines() if line.strip()]
    if not 0 < len(names) <= NAMES_AT_ONCE:
        raise InputError(f"give from 1 to {NAMES_AT_ONCE:,} names, one on each line")
    links = invitations.invite_all(market, names, accounts.Traits(form.get("locale")), _seen(form))
    return _invitations(request, market, links)


@router.post("/invitations/{invitation_id:int}/revoke")
def revoke(market: TheMarket, invitation_id: int) -> Response:
    invitations.revoke(market, invitation_id)
    return redirect("/operator/invitations?note=revoked")


@router.get("/payouts")
def list_payouts(request: Request, market: TheMarket) -> Response:
    earners = _earners(market)
    return render(request, "operator/payouts.html", earners=earners, page=paged(request, earners))


@router.get("/payouts.csv")
def download_payouts(market: TheMarket) -> Response:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "payouts.csv"
        write_payouts(path, _earners(market))
        headers = {**HEADERS, "Content-Disposition": f'attachment; filename="{path.name}"'}
        return Response(path.read_bytes(), headers=headers, media_type="text/csv")


@router.post("/payouts/{worker_id:id}")
def record_payout(market: TheMarket, worker_id: str, form: Form) -> Response:
    payout = payouts.Payout(_cents(form.get("paid", "")), _cents(form.get("amount", "")))
    if not payout.cents:
        raise InputError("nothing was recorded, because the amount is zero")
    if not payouts.record_payouts(market, {worker_id: payout}):
        raise Stale(
            f"a payout of {market.settings.fees.money(payout.cents)} to this worker has been recorded since"
            " that page was loaded, so it was not recorded again. If you have paid it a second time, record"
            " that on the current page"
        )
    return redirect("/operator/payouts?note=paid")


def _requesters(request: Request, market: Market, keys: accounts.Keys | None) -> Response:
    return render(
        request,
        "operator/requesters.html",
        page=paged(request, accounts.requesters(market)),
        currencies=accounts.currencies(market),
        keys=keys,
        endpoint=web.public_link(request, ""),
    )


def _invitations(request: Request, market: Market, links: list[invitations.Link]) -> Response:
    made = invitations.for_workers(market)
    return render(
        request,
        "operator/invitations.html",
        page=paged(request, made),
        newest=made[0].id if made else 0,
        links=links,
        origin=web.public_link(request, ""),
        lasts=invitations.INVITATION_SECONDS,
        now=market.clock(),
    )


def _earners(market: Market) -> list[payouts.Earnings]:
    """Real people who have done some work, those who are owed money first."""
    people = (each for each in payouts.all_earnings(market) if not each.simulated)
    earners = (each for each in people if each.reward_cents or each.bonus_cents or each.waiting)
    return sorted(earners, key=lambda each: not each.owed_cents)


def _seen(form: Form) -> int:
    try:
        return int(form.get("seen", ""))
    except ValueError:
        raise Stale("that form is out of date, so nothing was done") from None


def _cents(amount: str) -> int:
    try:
        return parse_cents(amount)
    except ValueError as error:
        raise InputError(str(error)) from error
