"""Mouse and keys together in Chromium: a page records only the answers that the worker meant."""

import pytest
from playwright.sync_api import expect

from tests.pages.support import built_in, own, silence, slots, submitted

TEXTS = slots(*({"text": f"Sentence {number}"} for number in range(12)))
LONG = slots(*[{"text": "A line of a long story.\n" * 120}] * 2)
PICTURE = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='1600' height='900'/>"
BIRDS = [*(f"bird {number}" for number in range(30)), "Snowy owl", "Owl", "Émeu", "Pied crow"]
TWO = [{"name": name, "text": f"{name}?", "labels": ["yes", "no"]} for name in ("bird", "flying")]


def chosen(tab):
    fields = "(radios) => radios.map((radio) => [radio.name.replace('.label', ''), radio.value])"
    return dict(tab.locator(":checked").evaluate_all(fields))


def label(tab, item, text):
    return tab.locator(".item").nth(item).locator("label", has_text=text).first


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


@pytest.mark.parametrize("part", ["label", "radio"])
def test_a_key_after_a_click_answers_the_next_item(show, part):
    tab = show(built_in(["text"]).render(TEXTS[:4]))
    for item in (0, 2):
        target = label(tab, item, "yes")
        (target if part == "label" else target.locator("input")).click()
        press(tab, "2")
    assert list(submitted(tab).values()) == ["A1", "yes", "no", "yes", "no"]


def test_a_key_after_the_last_click_changes_nothing(show):
    tab = show(built_in(["text"]).render(TEXTS[:2]))
    press(tab, "1", "1")
    label(tab, 0, "no").click()
    press(tab, "1", " ")
    assert list(submitted(tab).values()) == ["A1", "no", "yes"]


def test_a_key_never_answers_an_item_that_is_off_screen(show):
    tab = show(built_in(["text"]).render(TEXTS))
    label(tab, 0, "yes").click()
    tab.mouse.wheel(0, 5000)
    expect(tab.get_by_text("Sentence 11")).to_be_in_viewport()
    press(tab, "2")
    assert chosen(tab) == {"k0": "yes"}
    expect(tab.locator(".item:focus-within")).to_be_in_viewport(ratio=1)
    press(tab, "2")
    expect(tab.locator(":checked").last).to_be_in_viewport()
    assert list(chosen(tab).values()) == ["yes", "no"]


@pytest.mark.parametrize("kind", ["built in", "mturk"])
def test_space_and_arrows_scroll_a_long_text(show, tmp_path, kind):
    page = built_in(["text"]) if kind == "built in" else own(tmp_path, "<pre>${text}</pre>")
    tab = show(page.render(LONG[:1]))
    for key, way in (("Space", 1), ("ArrowDown", 1), ("ArrowUp", -1), ("Shift+Space", -1), ("PageDown", 1)):
        before = tab.evaluate("scrollY")
        press(tab, key)
        tab.wait_for_function(f"(scrollY - {before}) * {way} > 0")
    press(tab, "ArrowRight", "ArrowLeft", *["Space"] * 8)
    expect(tab.get_by_role("group")).to_be_in_viewport()
    assert chosen(tab) == {}
    press(tab, "2")
    assert list(chosen(tab).values()) == ["no"]


def test_after_tab_space_chooses_and_up_still_scrolls(show):
    tab = show(built_in(["text"]).render(LONG))
    press(tab, "Tab")
    expect(tab.get_by_role("group").last).to_be_in_viewport()
    before = tab.evaluate("scrollY")
    press(tab, "ArrowUp", "ArrowDown", "ArrowUp")
    assert (chosen(tab), tab.evaluate("scrollY") < before) == ({}, True)
    press(tab, "ArrowDown", "Space")
    assert chosen(tab) == {"k1": "yes"}


def test_after_tab_space_presses_submit(show):
    tab = show(built_in(["text"]).render(TEXTS[:1]))
    press(tab, "ArrowRight", "Tab")
    with tab.expect_request("**/externalSubmit") as sent:
        press(tab, "Space")
    assert sent.value.post_data.endswith("=no")


def test_keys_work_after_a_click_on_play(show):
    tab = show(built_in(["audio"]).render(slots(*[{"audio": silence(5)}] * 3)))
    player = tab.locator("audio").nth(1)
    tab.wait_for_function("document.querySelectorAll('audio')[1].readyState > 0")
    player.click(position={"x": 26, "y": 27})
    tab.wait_for_function("document.querySelectorAll('audio')[1].currentTime > 0")
    press(tab, "2")
    assert chosen(tab) == {"k1": "no"}
    tab.locator("audio").nth(2).click()  # on its timeline
    tab.wait_for_function("document.querySelectorAll('audio')[2].currentTime > 0")
    expect(tab.locator("input:focus")).to_have_count(1)
    press(tab, "1")
    assert chosen(tab) == {"k1": "no", "k2": "yes"}


def test_a_long_list_is_answered_by_typing(show):
    tab = show(built_in(["text"], labels=BIRDS, cant_tell=True).render(TEXTS[:6]))
    tab.keyboard.type("owl\nemeu\npied c\nbird 1")
    press(tab, "ArrowDown", "Enter")
    tab.keyboard.type("zz\n")
    expect(tab.get_by_text("No label matches")).to_be_visible()
    press(tab, *["Backspace"] * 4)  # two too many, which must not go back an item
    tab.keyboard.type("can't\n")
    press(tab, "Backspace")
    tab.keyboard.type("bird 29\nsnow")
    label(tab, 5, "Snowy").click()
    assert list(submitted(tab).values())[1:] == [
        "Owl",
        "Émeu",
        "Pied crow",
        "bird 10",
        "bird 29",
        "Snowy owl",
    ]


def test_enter_plays_the_audio_of_a_long_list(show):
    tab = show(built_in(["audio"], labels=BIRDS).render(slots({"audio": silence(0.1)})))
    press(tab, "Enter")
    tab.wait_for_function("document.querySelector('audio').ended")
    assert chosen(tab) == {}


def test_a_picture_in_a_pair_enlarges_by_click_and_by_key(show):
    tab = show(built_in(["image_a", "image_b"]).render(slots({"image_a": PICTURE, "image_b": PICTURE})))
    picture = tab.get_by_alt_text("Image B")
    small = picture.bounding_box()["width"]
    picture.click()
    assert picture.bounding_box()["width"] > 1.9 * small
    picture.click()
    assert picture.bounding_box()["width"] == small
    press(tab, "z")
    assert picture.bounding_box()["width"] > 1.9 * small
    expect(tab.get_by_text("Skip")).to_have_count(0)


@pytest.mark.parametrize("kind", ["image", "audio"])
def test_an_item_that_does_not_load_can_be_skipped(show, kind):
    page = built_in([kind], questions=TWO)
    sound = PICTURE if kind == "image" else silence(0.1)
    tab = show(page.render(slots({kind: "/gone"}, {kind: sound}, {kind: "/gone"})))
    expect(tab.get_by_text("Skip")).to_have_count(4)
    tab.keyboard.type("ss12")  # the second item has loaded, and cannot be skipped
    label(tab, 2, "Skip").click()
    assert page.read(["k0", "k1", "k2"], submitted(tab)) == [[-1, -1], [0, 1], [-1, -1]]


def test_a_picture_that_never_arrives_can_be_skipped(show):
    tab = show(built_in(["image"]).render(slots({"image": "/slow.png"})))
    tab.clock.install()
    held = []
    tab.route("**/slow.png", lambda route: held.append(route))
    tab.reload(wait_until="domcontentloaded")
    expect(tab.get_by_text("Skip")).to_have_count(0)
    tab.clock.fast_forward(16_000)
    expect(tab.get_by_text("Skip")).to_be_visible()
    held[0].abort()
