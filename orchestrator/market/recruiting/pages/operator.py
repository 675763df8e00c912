"""The operator's page for recruiting: studies, their alerts and money owed, and entry links."""

from starlette.requests import Request
from starlette.responses import Response

from orchestrator.errors import InputError
from orchestrator.market.recruiting import links
from orchestrator.market.recruiting.prolific import overview, studies
from orchestrator.market.recruiting.prolific.books import alerts, debts
from orchestrator.market.recruiting.schema import Wish
from orchestrator.market.site import auth, web
from orchestrator.market.site.rendering import redirect, render
from orchestrator.market.site.web import Form, TheMarket

PATH = "/operator/recruiting"

router = web.router(PATH, auth.operator_login)


@router.get("")
def show(request: Request, market: TheMarket) -> Response:
    return render(
        request,
        "recruiting/operator.html",
        studies=overview.statuses(market),
        unworked=overview.of_unworked,
        entry_links=links.all_links(market),
        origin=web.public_link(request, ""),
    )


@router.post("/study")
def steer(market: TheMarket, form: Form) -> Response:
    if form.get("wish") not in tuple(Wish):
        raise InputError("a study can be running, paused or stopped")
    studies.set_wish(market, form.get("requester", ""), Wish(form["wish"]), form.get("seen", ""))
    return redirect(PATH)


@router.post("/alerts/{alert_id:int}/dismiss")
def dismiss(market: TheMarket, alert_id: int) -> Response:
    alerts.dismiss(market, alert_id)
    return redirect(PATH)


@router.post("/owed/{debt_id:id}/paid")
def mark_paid(market: TheMarket, debt_id: str) -> Response:
    debts.mark_paid(market, debt_id)
    return redirect(f"{PATH}?note=paid")
