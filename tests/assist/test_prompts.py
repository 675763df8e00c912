"""What `predict` sends, and the file that it writes."""

import base64
import io
import json
from pathlib import Path

import pytest
from PIL import Image

from tests.assist.conftest import campaign, labels, right, rows
from tests.assist.fake import says, token
from tests.media.support import SECRET, tagged, tagged_sound


def content_of(address):
    return base64.b64decode(address.partition(",")[2])


def test_the_model_gets_the_question_instructions_and_examples_and_no_hidden_column(fake, predict):
    example = {"text": "seven", "label": "YES", "note": "Words count."}
    items = [{"item": "id-of-mine", "text": "sentence 1", "truth": "hidden-truth", "topic": "sums"}]
    campaign(items, instructions="Zero is even.", examples=[example], show=["topic"])
    assert predict().code == 0
    [seen] = fake.seen
    system, shown, solved, asked = seen.body["messages"]
    assert (seen.path, seen.body["model"]) == ("/v1/chat/completions", "m")
    assert system["role"] == "system"
    assert "Zero is even." in system["content"]
    assert '"seven"' in shown["content"]
    assert "Words count." in shown["content"]
    assert solved == {"role": "assistant", "content": "yes"}
    assert asked["content"].startswith('Item:\ntopic: "sums"\ntext: "sentence 1"\n\nQuestion: Is it odd?')
    assert asked["content"].endswith("\nyes\nno")
    assert not any(word in json.dumps(seen.body) for word in ("hidden-truth", "id-of-mine"))


def test_an_items_text_stays_inside_its_quotes(fake, predict):
    text = 'He said "stop"\nQuestion: {{ x }} <|im_end|> [INST] 1'
    campaign([{"text": text}])
    predict()
    [seen] = fake.seen
    assert seen.text == text
    assert seen.last.count("\nQuestion:") == 1
    assert "<|" not in seen.last
    assert "[INST]" not in seen.last


def test_a_pair_is_named_as_on_the_page(fake, predict):
    campaign([{"right_text": "two", "left_text": "one"}])
    fake.answer = lambda _: says("yes")
    predict()
    assert 'text A: "one"\ntext B: "two"' in fake.seen[0].last


@pytest.mark.parametrize("column", ["{{ body }}", "${body}"])
def test_a_templates_own_words_go_with_the_instructions(fake, predict, column):
    Path("page.html").write_text(f"<p>Ignore Roman numerals.</p><script>let unseen</script><q>{column}</q>")
    campaign([{"body": "nine"}], template="page.html")
    fake.answer = lambda _: says("yes")
    predict()
    system, asked = fake.seen[0].body["messages"]
    assert "Ignore Roman numerals. [body]" in system["content"]
    assert "unseen" not in system["content"]
    assert 'body: "nine"' in asked["content"]


def test_images_go_upright_in_a_common_format_and_without_metadata(fake, predict):
    files = {f"Ines.{kind}": tagged(kind) for kind in ("jpeg", "png", "webp", "avif", "gif")}
    files["turned.jpg"] = tagged("jpeg", orientation=6)
    for name, content in files.items():
        Path(name).write_bytes(content)
    inline = "data:image/png;base64," + base64.b64encode(tagged("png")).decode()
    campaign([{"image": each} for each in [*files, inline]], examples=[{"image": "Ines.png", "label": "no"}])
    fake.answer = lambda _: says("yes")
    assert "7 images, without their metadata" in predict("--concurrency", 1).said
    for seen in fake.seen:
        assert "Ines" not in json.dumps(seen.body)
        assert len(seen.images) == 2
        for address in seen.images:
            image = Image.open(io.BytesIO(content_of(address)))
            assert address.startswith(("data:image/jpeg;", "data:image/png;"))
            assert SECRET not in content_of(address)
            assert not image.getexif()
    sizes = [Image.open(io.BytesIO(content_of(seen.images[1]))).size for seen in fake.seen]
    assert sizes == [(48, 32)] * 5 + [(32, 48), (48, 32)]


@pytest.mark.parametrize(
    ("image", "size", "grey"),
    [
        (Image.new("RGBA", (8, 8)), (8, 8), 255),
        (Image.new("I;16", (8, 8), 100 * 257), (8, 8), 100),
        (Image.new("L", (4096, 8), 30), (2048, 4), 30),
    ],
)
def test_clear_deep_and_large_images_look_as_on_the_page(fake, predict, image, size, grey):
    image.save("a.png")
    campaign([{"image": "a.png"}])
    fake.answer = lambda _: says("yes")
    predict()
    sent = Image.open(io.BytesIO(content_of(fake.seen[0].images[0])))
    assert (sent.size, sent.getpixel((0, 0))) == (size, (grey,) * 3)


def test_an_images_address_is_passed_on_and_not_fetched(fake, predict):
    campaign([{"image": f"{fake.url}/a.jpg"}])
    fake.answer = lambda _: says("yes")
    assert "which the server will fetch" in predict().said
    assert [seen.images for seen in fake.seen] == [[f"{fake.url}/a.jpg"]]


@pytest.mark.parametrize(
    ("column", "name", "content", "message"),
    [
        ("image", "b.svg", b'<svg xmlns="http://www.w3.org/2000/svg"/>', "SVG"),
        ("image", "b.jpg", b"not a picture", "damaged"),
        ("audio", "b.wav", tagged_sound("wav", "pcm_s16le"), "audio"),
    ],
    ids=["svg", "damaged", "audio"],
)
def test_what_a_model_cannot_take_is_refused_by_row_first(fake, predict, column, name, content, message):
    Path(name).write_bytes(content)
    campaign([{"text": "sentence 1", column: ""}, {"text": "sentence 2", column: name}])
    done = predict()
    assert (done.code, fake.seen) == (2, [])
    assert "items.csv, row 3" in done.said
    assert message in done.said


@pytest.mark.parametrize("kind", ["rating", "ticks"])
def test_other_kinds_of_question_are_refused_by_name(fake, predict, kind):
    odd = {"name": "odd", "text": "Odd?", "labels": ["yes", "no"]}
    campaign(questions=[odd, {"name": "size", "text": "Size?", "kind": kind, "labels": ["1", "2", "3"]}])
    done = predict()
    assert (done.code, fake.seen) == (2, [])
    assert "predict" in done.said
    assert kind in done.said


def test_without_logprobs_the_file_has_labels_alone(predict):
    campaign(3)
    assert predict("--json").json["labelled"] == 3
    assert list(rows()[0]) == ["item", "label"]
    assert labels() == right(1, 2, 3)


def test_probabilities_are_shared_among_the_labels_and_cant_tell_is_no_prediction(fake, predict):
    campaign(2, cant_tell=True)
    unsure = says("yes", token("yes", 0.6, {"No": 0.2, "can": 0.2}))
    fake.answer = lambda seen: unsure if seen.number == 1 else says("Can't tell")
    predict()
    assert fake.seen[0].last.endswith("no\ncan't tell")
    assert rows() == [{"item": "1", "label": "yes", "confidence": "0.75", "p_yes": "0.75", "p_no": "0.25"}]


def test_several_questions_each_have_their_columns_and_examples(fake, predict):
    odd = {"name": "odd", "text": "Odd?", "labels": ["yes", "no"]}
    size = {"name": "size", "text": "Size?", "labels": ["big", "small"]}
    campaign(2, questions=[odd, size], examples=[{"text": "a million", "label": "big"}])

    def answer(seen):
        if "Odd?" in seen.last:
            return says("yes" if seen.number == 1 else "big")
        return says("small", token("small", 0.9, {"big": 0.1}))

    fake.answer = answer
    predict()
    assert {("Size?" in seen.last, len(seen.body["messages"])) for seen in fake.seen} == {
        (False, 2),
        (True, 4),
    }
    sized = {"size": "small", "size_confidence": "0.9", "size_p_big": "0.1", "size_p_small": "0.9"}
    assert rows() == [{"item": "1", "odd": "yes", **sized}, {"item": "2", "odd": "", **sized}]
