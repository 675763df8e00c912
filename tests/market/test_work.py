"""Finding, taking and handing in work."""

import pytest
from sqlalchemy import event

from orchestrator.market.core import work
from orchestrator.market.core.accounts import set_worker_active
from orchestrator.market.core.base.settings import MarketSettings
from orchestrator.market.core.work import WorkError
from tests.market.support import HIT_TYPE, answer, grant, lacking, post, qualification, state

YES = [("label", "yes")]


def test_types_that_differ_only_in_requirements_are_one_job(market, client, workers):
    posted = []
    for number in range(12):
        seen = qualification(client, f"seen {number}")
        posted.append(post(client, QualificationRequirements=[lacking(seen)]))
        if number < 9:
            grant(client, seen, workers[0])
    other = post(client, Title="Another job")
    answer(market, workers[0], posted[9])
    birds, another = work.offers(market, workers[0])
    assert (birds.title, birds.requester, birds.hits, another.hits) == ("Spot the bird", "lab", 2, 1)
    assert work.next_hit(market, workers[0], another.job_id) == other
    assert work.next_hit(market, workers[0], skip=posted[10:]) == other
    taken = [work.accept_next(market, workers[0], birds.job_id) for _ in range(3)]
    assert [each and each.hit_id for each in taken] == [posted[10], posted[11], None]
    assert work.in_progress(market, workers[0]) == taken[:2]


def test_a_job_is_closed_only_by_what_all_its_open_types_ask(market, client, workers):
    spammer = qualification(client)
    grant(client, spammer, workers[0])
    guarded = post(client, MaxAssignments=1, QualificationRequirements=[lacking(spammer)])
    assert work.next_hit(market, workers[0]) is None
    answer(market, workers[1], guarded)
    unguarded = post(client)
    client.create_additional_assignments_for_hit(HITId=guarded, NumberOfAdditionalAssignments=1)
    assert [work.next_hit(market, workers[n]) for n in (0, 2)] == [unguarded, guarded]


def test_two_jobs_that_one_hit_opened_are_both_searched(market, client, workers):
    for number in range(7):  # so that the two fall on either side of a batch's end
        answer(market, workers[0], post(client, Title=f"Done {number}"))
    moved = post(client, Title="A")
    answer(market, workers[0], post(client, Title="A"))
    new_type = client.create_hit_type(**{**HIT_TYPE, "Title": "B"})["HITTypeId"]
    client.update_hit_type_of_hit(HITId=moved, HITTypeId=new_type)
    assert work.next_hit(market, workers[0]) == moved


def test_a_hit_that_reopens_is_offered_before_newer_ones(market, client, workers):
    old, new = post(client, MaxAssignments=1), post(client)
    answer(market, workers[0], old)
    assert work.next_hit(market, workers[1]) == new
    client.create_additional_assignments_for_hit(HITId=old, NumberOfAdditionalAssignments=1)
    assert [work.next_hit(market, worker) for worker in workers[:2]] == [new, old]


def test_a_worker_gets_one_slot_of_a_hit(market, client, workers):
    hit_id = post(client)
    held = work.accept(market, workers[0], hit_id)
    assert work.accept(market, workers[0], hit_id) == held
    work.submit(market, workers[0], held.assignment_id, YES)
    with pytest.raises(WorkError, match="already done"):
        work.accept(market, workers[0], hit_id)
    assert (state(client, hit_id), work.offers(market, workers[0])) == (("Assignable", 2, 0, 0), [])


def test_only_its_holder_can_submit_or_return_an_assignment(market, client, workers):
    hit_id = post(client, MaxAssignments=1)
    held = work.accept(market, workers[0], hit_id)
    with pytest.raises(WorkError, match="no longer available"):
        work.accept(market, workers[1], hit_id)
    with pytest.raises(WorkError, match="do not hold"):
        work.submit(market, workers[1], held.assignment_id, YES)
    with pytest.raises(WorkError, match="do not hold"):
        work.give_back(market, workers[1], held.assignment_id)
    with pytest.raises(WorkError, match="do not hold"):
        work.submit(market, workers[0], "ASSIGNMENT_ID_NOT_AVAILABLE", YES)
    assert state(client, hit_id) == ("Unassignable", 0, 1, 0)


def test_a_submission_can_be_repeated_but_not_changed(market, client, clock, workers):
    hit_id = post(client)
    assignment_id = answer(market, workers[0], hit_id)
    clock.advance(700)
    work.submit(market, workers[0], assignment_id, YES)
    with pytest.raises(WorkError, match="cannot be changed"):
        work.submit(market, workers[0], assignment_id, [("label", "no")])
    with pytest.raises(WorkError, match="cannot be returned"):
        work.give_back(market, workers[0], assignment_id)
    assert client.list_assignments_for_hit(HITId=hit_id)["NumResults"] == 1


@pytest.mark.parametrize(
    ("fields", "text"),
    [([("assignmentId", "x")], "no answer"), ([("why", "x" * work.ANSWER_BYTES)], "too long")],
)
def test_an_empty_or_huge_answer_is_refused_and_the_slot_kept(market, client, workers, fields, text):
    held = work.accept(market, workers[0], post(client))
    with pytest.raises(WorkError, match=text):
        work.submit(market, workers[0], held.assignment_id, fields)
    assert work.in_progress(market, workers[0]) == [held]


@pytest.mark.parametrize("settings", [MarketSettings(max_accepted=2)])
def test_nobody_hoards_the_work(market, client, workers):
    posted = [post(client) for _ in range(3)]
    held = [work.accept(market, workers[0], hit_id) for hit_id in posted[:2]]
    with pytest.raises(WorkError, match="limit"):
        work.accept(market, workers[0], posted[2])
    work.submit(market, workers[0], held[0].assignment_id, YES)
    assert work.accept(market, workers[0], posted[2])


def test_an_inactive_worker_gets_no_new_work(market, client, workers):
    hit_id = post(client)
    set_worker_active(market, workers[0], False)
    assert (work.offers(market, workers[0]), work.next_hit(market, workers[0])) == ([], None)
    with pytest.raises(WorkError):
        work.accept(market, workers[0], hit_id)


def test_no_step_of_a_campaign_reads_more_as_the_store_grows(market, client, workers):
    """Counts SQLite's virtual machine steps, which a scan or a sort of any growing table would raise."""
    spammer, steps, names = qualification(client, "spammer"), [], iter(range(1000))
    grant(client, spammer, workers[1])

    def live_through_a_hit():
        name = str(next(names))
        seen = qualification(client, name)
        grant(client, seen, workers[2])
        requirements = [lacking(spammer), lacking(seen)]
        hit_id = post(
            client, MaxAssignments=1, UniqueRequestToken=name, QualificationRequirements=requirements
        )
        assert work.next_hit(market, workers[0]) and not work.next_hit(market, workers[1])
        client.approve_assignment(AssignmentId=answer(market, workers[0], hit_id))
        client.list_hits(MaxResults=1)
        client.list_assignments_for_hit(HITId=hit_id)
        client.list_qualification_types(MaxResults=1, MustBeRequestable=False)
        client.delete_hit(HITId=hit_id)
        client.delete_qualification_type(QualificationTypeId=seen)

    @event.listens_for(market.database.engine, "checkout")
    def count(connection, *_):
        connection.set_progress_handler(lambda: steps.append(1), 1)

    def steps_after(rounds):
        for _ in range(rounds):
            fence = qualification(client, f"fence {next(names)}")
            post(client, QualificationRequirements=[lacking(fence), lacking(spammer)])
            live_through_a_hit()
        steps.clear()
        live_through_a_hit()
        return len(steps)

    assert steps_after(10) + 10 >= steps_after(20)
