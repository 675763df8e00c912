"""Answers in every layout give the right labels, or a message whose advice gives them when it is followed."""

import csv
import io
import json
import shlex

import pytest
from typer.testing import CliRunner

from orchestrator import api
from orchestrator.cli.main import app
from orchestrator.errors import InputError

WORKERS = ["ann", "bo", "cy"]
VOTES = {"p1": "ripe ripe raw", "p2": "raw raw raw", "p3": "raw ripe ripe", "p4": "raw ripe raw"}
ANSWERS = [
    (i, w, label) for i, votes in VOTES.items() for w, label in zip(WORKERS, votes.split(), strict=True)
]
RIGHT = ["ripe", "raw", "ripe", "raw"]
OTHER = {"ripe": "raw", "raw": "ripe"}


def table(header, rows, sep=","):
    out = io.StringIO()
    csv.writer(out, delimiter=sep).writerows([*([header.split(",")] if header else []), *rows])
    return out.getvalue()


def long(header, row, sep=",", more=()):
    return table(header, [*(row(*answer) for answer in ANSWERS), *more], sep)


def wide(header, row):
    return table(header, [row(item, votes.split()) for item, votes in VOTES.items()])


def label_studio(by=lambda worker: WORKERS.index(worker) + 1):
    def annotation(worker, label, **more):
        choice = {"from_name": "state", "type": "choices", "value": {"choices": [label]}}
        note = {"from_name": "why", "type": "textarea", "value": {"text": ["soft"]}}
        return {"completed_by": by(worker), "result": [choice, note], **more}

    return json.dumps(
        [
            {
                "id": number,
                "data": {"image": f"{item}.jpg", "label": "a guess"},
                "annotations": [
                    annotation("ann", "junk", was_cancelled=True),
                    *(annotation(w, label) for i, w, label in ANSWERS if i == item),
                ],
                "predictions": [annotation("ann", "junk")],
            }
            for number, item in enumerate(VOTES)
        ],
        indent=1,
    )


def zooniverse(item, worker, label):
    return [1, worker, "", 7, json.dumps([{"task": "T0", "task_label": "Ripe?", "value": label}]), item]


@pytest.fixture
def aggregate(tmp_path):
    """Run the command on this content, and give the labels and what was said on stderr."""

    def run(content, *options, name="a.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        arguments = ["aggregate", tmp_path / name, "--method", "vote", "--out", tmp_path / "out", *options]
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        with (tmp_path / "out/labels.csv").open(encoding="utf-8") as file:
            return [row["label"] for row in csv.DictReader(file)], result.stderr

    return run


def advice(error):
    """The options on each line of advice."""
    return [shlex.split(line[line.index(": --") + 2 :]) for line in str(error.value).split("\n")[1:]]


EXPORTS = {
    "appen.csv": long(
        "_unit_id,_tainted,_trust,_worker_id,state,annotation,state_gold",
        lambda i, w, label: [i, "false", 1, w, label, f"About {i}", ""],
        more=[["p1", "true", 0.2, w, "raw", "About p1", ""] for w in "xyz"],
    ),
    "studio.json": label_studio(),
    "studio-emails.json": label_studio(lambda worker: {"id": 1, "email": f"{worker}@example.org"}),
    "studio-min.json": json.dumps(
        [
            {"id": i, "label": "raw", "state": label, "annotator": w, "annotation_id": n, "lead_time": n % 3}
            for n, (i, w, label) in enumerate(ANSWERS)
        ]
    ),
    "studio-one-annotator.csv": table(
        "annotation_id,annotator,created_at,id,lead_time,review,state",
        [[n, 1, "today", n + 70, 2, f"Plum {n}", label] for n, label in enumerate(RIGHT)],
    ),
    "toloka.tsv": long(
        "INPUT:tree,INPUT:plum,OUTPUT:state,GOLDEN:state,ASSIGNMENT:worker_id,ASSIGNMENT:status",
        lambda i, w, label: [i < "p3", i in ("p1", "p3"), label, "", w, "APPROVED"],
        "\t",
        [[""] * 6, *([True, True, "raw", "", w, "REJECTED"] for w in "xyz")],
    ),
    "potato.tsv": long(
        "user,instance_id,displayed_text,state:::ripe,state:::raw,span_annotation:::x",
        lambda i, w, label: [w, i, "A plum", "1" * (label == "ripe"), "None" * (label == "raw"), "[]"],
        "\t",
    ),
    "potato-pages.tsv": long(
        "user,instance_id,state:::ripe,state:::raw",
        lambda i, w, x: [w, i, f"{w} did" * (x == "ripe"), "true" * (x == "raw")],
        "\t",
        [["ann", "consent.html", "", ""]],
    ),
    "zooniverse.csv": long(
        "classification_id,user_name,user_id,workflow_id,annotations,subject_ids", zooniverse
    ),
    "lists-of-one.csv": long("item,worker,label", lambda i, w, label: [i, w, [label]]),
    "appended-twice.csv": table("item,worker,label", ANSWERS * 2),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_needs_no_option(aggregate, name):
    labels, said = aggregate(EXPORTS[name], name=name)
    assert labels == RIGHT
    assert said.startswith("Columns used: item = ")


UNCLEAR = {
    "no header": ("no header", long("", lambda *answer: answer, "\t")),
    "no header, and spaces": ("no header", long("", lambda i, w, label: [w, i, label], " ")),
    "no header, and numbers for ids": (
        "no header",
        long("", lambda i, w, x: [i[1], WORKERS.index(w) + 1, x]),
    ),
    "annotators and no ids": ("column for each worker", wide("ann,bo,cy", lambda _, votes: votes)),
    "a matrix": ("column for each worker", wide("", lambda _, votes: votes)),
    "a matrix with ids": ("column for each worker", wide("", lambda i, votes: [i, *votes])),
    "annotators": (
        "column for each worker",
        wide("id,text,ann,bo,cy,gold", lambda i, v: [i, f"A {i}", *v, "raw"]),
    ),
    "numbered annotators": ("column for each", wide("id,r1,r2,r3,mine", lambda i, v: [i, *v, OTHER[v[1]]])),
    "unusual names": ("no column is named 'item'", long("plum,who,state", lambda *answer: answer)),
    "pairs": (
        "no column is named 'item'",
        long("a,b,worker,label", lambda i, w, x: [i < "p3", i in ("p1", "p3"), w, x]),
    ),
    "an unusual worker": ("no column is named 'worker'", long("item,who,label", lambda *answer: answer)),
    "an unusual label": (
        "choose the question",
        long("item,worker,batch,state", lambda i, w, x: [i, w, 1, x]),
    ),
    "two labels": ("not clear", long("item,worker,answer,response", lambda i, w, x: [i, w, x, x])),
    "a task that is a kind": ("repeat", long("task,plum,worker,label", lambda *a: ["fruit", *a])),
    "ids within a tree": (
        "repeat",
        long("item,tree,worker,label", lambda i, w, x: [i in ("p1", "p3"), i < "p3", w, x]),
    ),
    "a task for each answer": (
        "no item has a second",
        long("task,image,worker,label", lambda *a: [a[:2], *a]),
    ),
    "an input named label": (
        "may be an input",
        long("item,worker,label,state", lambda i, w, x: [i, w, f"About {i}", x]),
    ),
    "missing answers": (
        "is 'NA' or 'None' a label",
        table("item,worker,label", [*ANSWERS, *(["p1", w, "NA"] for w in "xyz"), ["p2", "x", "None"]]),
    ),
    "an old encoding": (
        "encoding",
        long("item,worker,label", lambda i, w, x: [i, f"{w}é", x]).encode("cp1252"),
    ),
    "a batch of two questions": (
        "several questions",
        long("HITId,WorkerId,Answer.state,Answer.size", lambda *a: [*a, "big"]),
    ),
    "potato with two questions": (
        "choose the question",
        long(
            "user,instance_id,state:::ripe,state:::raw,state:::free_response",
            lambda i, w, x: [w, i, "true" * (x == "ripe"), "true" * (x == "raw"), i],
        ),
    ),
}


@pytest.mark.parametrize("case", UNCLEAR)
def test_the_first_advice_gives_the_right_labels_and_all_of_it_runs(aggregate, case):
    message, content = UNCLEAR[case]
    with pytest.raises(InputError, match=message) as error:
        aggregate(content)
    first, *others = advice(error)
    assert aggregate(content, *first)[0] == RIGHT
    for options in others:
        assert aggregate(content, *options)[0]


TICKS = [
    '["ripe", "soft"]',
    "['ripe', 'soft']",
    '{"choices": ["ripe", "soft"]}',
    "ripe|soft",
    "ripe\nsoft",
    "ripe;raw",
]
UNREADABLE = [
    *(
        ("row 14: .* list of ticks", table("item,worker,label", [*ANSWERS, ["p1", "x", cell]]))
        for cell in TICKS
    ),
    ("cells hold JSON", long("item,worker,label", lambda i, w, x: [i, w, json.dumps({"value": x})])),
    ("list of ticks", "user,instance_id,a:::x,a:::y\nann,1,true,true\n"),
    ("row for each worker", "Timestamp,Username,Q [a],Q [b]\n9:00,ann,ripe,raw\n9:00,bo,raw,raw\n"),
    ("row for each worker", "Timestamp,Q [a],Q [b]\n9:00,ripe,raw\n9:05,raw,raw\n"),
    ("count the votes", "item,ripe,raw\na,2,1\nb,0,3\nc,1,2\nd,3,0\n"),
    ("hold lists", wide("item,votes", lambda i, votes: [i, json.dumps(votes)])),
    ("who gave each answer", long("item,label", lambda i, _, x: [i, x])),
]


@pytest.mark.parametrize(("message", "content"), UNREADABLE, ids=range(len(UNREADABLE)))
def test_what_cannot_be_read_is_named_and_no_useless_option_is_offered(aggregate, message, content):
    with pytest.raises(InputError, match=message) as error:
        aggregate(content)
    offered = [option for option in advice(error) if option != ["--literal-labels"]]
    assert offered == [["--kind", "ticks"]] * ("ticks" in message)


def test_wide_alone_reads_a_matrix_whose_first_row_cannot_be_a_header(aggregate):
    assert aggregate(wide("", lambda _, votes: votes), "--wide")[0] == RIGHT
    with pytest.raises(InputError, match="looks like data") as error:
        aggregate(content := "ripe,raw\nraw,raw\nripe,ripe\n", "--wide")
    assert aggregate(content, "--wide", *advice(error)[0])[0] == ["", "raw", "ripe"]


def test_wide_does_not_take_a_forms_workers_for_items(aggregate):
    with pytest.raises(InputError, match="row for each worker"):
        aggregate("Username,a,b\nann,ripe,raw\nbo,raw,raw\n", "--wide")


def test_wide_asks_about_ids_that_repeat(aggregate):
    content = wide("task,plum,ann,bo,cy", lambda i, votes: ["fruit", i, *votes])
    with pytest.raises(InputError, match="same 'task'") as error:
        aggregate(content, "--wide")
    assert aggregate(content, "--wide", *advice(error)[0])[0] == RIGHT


def test_an_input_is_not_taken_for_the_answer_when_the_answers_are_boxes(aggregate):
    rows = [[n, 1, n, "web", json.dumps([{"x": n}])] for n in range(4)]
    with pytest.raises(InputError, match="choose the question from source, box"):
        aggregate(table("annotation_id,annotator,id,source,box", rows))


def test_labels_that_only_resemble_ticks_or_json_are_labels(aggregate):
    labels = ["[unclear]", "Yes, surely", "Yes", "1,5", "1", "5", "A|B", "none"]
    assert aggregate(table("item,worker,label", [[n, "ann", x] for n, x in enumerate(labels)]))[0] == labels


def test_a_task_that_nobody_annotated_is_an_item_with_no_label(aggregate):
    assert aggregate("annotation_id,annotator,id,text,state\n1,1,7,a,raw\n,,8,b,\n")[0] == ["raw", ""]
    with pytest.raises(InputError, match="row 3: worker is empty"):
        aggregate("item,worker,label\n1,a,x\n1,,y\n")


def test_joined_ids_never_collide(aggregate):
    content = "a,b,worker,label\nx|y,z,ann,ripe\nx,y|z,ann,raw\n"
    assert aggregate(content, "--item-column", "a", "--item-column", "b")[0] == ["ripe", "raw"]


def test_near_identical_labels_and_ids_are_pointed_out(aggregate):
    said = aggregate("item,worker,label\n7,Ann,raw\n007,ann,raw.\n7.0,bo,-1\n8,bo,1\n")[1]
    for alike in ["'raw' and 'raw.'.", "'7' and '007' and '7.0'.", "'Ann' and 'ann'."]:
        assert f"counted apart: {alike}" in said


def test_each_file_has_its_own_encoding_and_header(aggregate, tmp_path):
    answers, gold = "item,worker,label\ncafé,ann,mûr\nb,ann,cru\nc,ann,cru\n", tmp_path / "g.csv"
    gold.write_bytes("café,cru\nb,cru\nc,NA\n".encode("cp1252"))
    options = ["--gold", gold]
    for message in ["encoding", "looks like data"]:
        with pytest.raises(InputError, match=message) as error:
            aggregate(answers, *options)
        options += advice(error)[0]
    assert aggregate(answers, *options)[0] == ["cru", "cru", "cru"]


def test_files_from_python(tmp_path):
    (answers := tmp_path / "a.csv").write_bytes("item,ann,bo\né,mûr,mûr\n".encode("cp1252"))
    (gold := tmp_path / "g.csv").write_text("item,label\né,MÛR\n", encoding="utf-8")
    with pytest.raises(ValueError, match="encoding='cp1252'"):
        api.read_answers(answers)
    found = api.read_answers(str(answers), encoding="cp1252", wide=True)
    result = api.aggregate(found, truth=api.read_gold(gold, found.labels))
    assert (result.labels, result.score.accuracy) == ({"é": "mûr"}, 1)
