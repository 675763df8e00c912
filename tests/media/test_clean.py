import base64
import io
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps

from orchestrator.media.clean import UnusableMedia, clean, clean_address, real_ending
from tests.media.support import PROFILE, SECRET, samples, saved, scene, tagged, tagged_sound

SOUNDS = {
    "aac": ("adts", "aac"),
    "flac": ("flac", "flac"),
    "m4a": ("mp4", "aac"),
    "mp3": ("mp3", "libmp3lame"),
    "ogg": ("ogg", "libopus"),
    "wav": ("wav", "pcm_s16le"),
    "webm": ("webm", "libopus"),
}


def opened(content):
    return Image.open(io.BytesIO(content))


def upright(content):
    return np.asarray(ImageOps.exif_transpose(opened(content)).convert("RGB"), dtype=int)


@pytest.mark.parametrize("orientation", [1, 6, 7])
@pytest.mark.parametrize("kind", ["jpeg", "png", "webp", "avif"])
def test_a_picture_keeps_its_pixels_colours_and_way_up_and_nothing_else(kind, orientation):
    before = tagged(kind, orientation)
    after = clean(Path(f"a.{kind}"), before).content
    assert SECRET in before and SECRET not in after
    assert set(opened(after).getexif()) <= {ExifTags.Base.Orientation}
    assert opened(after).info["icc_profile"] == PROFILE
    encoded_again = kind == "avif" or (kind == "webp" and orientation != 1)
    assert np.abs(upright(after) - upright(before)).mean() <= (3 if encoded_again else 0)


@pytest.mark.parametrize(
    "options", [{"progressive": True}, {"restart_marker_blocks": 1}, {"keep_rgb": True}], ids=str
)
def test_every_kind_of_jpeg_stays_the_same_and_loses_what_follows_it(options):
    before = tagged("jpeg", **options)
    after = clean(Path("a.jpg"), before + tagged("jpeg")).content
    assert SECRET not in after and (upright(after) == upright(before)).all()


@pytest.mark.parametrize("kind", ["gif", "png", "webp"])
def test_an_animation_keeps_its_frames(kind):
    before = tagged(kind, save_all=True, append_images=[scene().rotate(180)], duration=70, loop=0)
    after = clean(Path(f"a.{kind}"), before).content
    assert SECRET in before and SECRET not in after
    assert (opened(after).n_frames, opened(after).info["loop"]) == (2, 0)


def test_a_drawing_loses_its_editors_notes_and_those_of_the_photo_inside_it():
    photo = base64.b64encode(tagged("jpeg")).decode()
    drawing = f"""<!-- Ines --><svg xmlns="http://www.w3.org/2000/svg" xmlns:e="urn:editor" e:file="Ines">
        <title>Ines</title><metadata>Ines</metadata><e:view>Ines</e:view><!-- Ines -->
        <text>a heron</text><image href="data:image/jpeg;base64,{photo}"/></svg>"""
    after = clean(Path("a.svg"), drawing.encode()).content.decode()
    assert "Ines" not in after and "<text>a heron</text>" in after
    assert SECRET not in base64.b64decode(after.partition("base64,")[2].partition('"')[0])


@pytest.mark.parametrize("ending", SOUNDS)
def test_a_recording_keeps_its_sound_and_loses_its_tags(ending):
    before = tagged_sound(*SOUNDS[ending])
    after = clean(Path(f"a.{ending}"), before)
    assert SECRET in before and SECRET not in after.content
    assert after == clean(Path(f"a.{ending}"), before) and after.ending == ending
    np.testing.assert_array_equal(samples(after.content)[:48_000], samples(before)[:48_000])
    assert abs(len(samples(after.content)) - len(samples(before))) < 1200


@pytest.mark.parametrize("ending", ["mp3", "flac", "aac"])
def test_a_tag_at_the_end_of_a_recording_goes_too(ending):
    before = tagged_sound(*SOUNDS[ending]) + (b"TAG" + SECRET).ljust(128, b"\0")
    assert SECRET not in clean(Path(f"a.{ending}"), before).content


def test_a_file_is_served_as_what_it_is():
    assert clean(Path("a.jpg"), saved("png")).type == "image/png"
    assert clean(Path("a.mp3"), tagged_sound(*SOUNDS["wav"])).type == "audio/wav"


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.jpg", saved("tiff"), "TIFF"),
        ("a.jpg", b"<html>Not found</html>", "not an image"),
        ("a.jpg", saved("jpeg")[:-20], "cut short"),
        ("a.png", saved("png")[:-20], "cut short"),
        ("a.gif", saved("gif")[:-20], "cut short"),
        ("a.svg", b"<html/>", "not an SVG"),
        ("a.wav", saved("png"), "not a recording"),
        ("a.mp3", b"ffconcat version 1.0\nfile b.wav\n", "not a recording"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_what_it_says_is_refused_by_name(name, content, reason):
    with pytest.raises(UnusableMedia, match=f"{name} cannot be shown.*{reason}"):
        real_ending(Path(name), content)


WHOLE = {kind: tagged(kind, 6) for kind in ("jpeg", "png", "webp", "gif", "avif")}
WHOLE |= {ending: tagged_sound(*SOUNDS[ending]) for ending in SOUNDS}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("ending", WHOLE)
@given(at=st.integers(0, 900), noise=st.binary(min_size=1, max_size=4))
def test_damage_is_refused_or_survived(ending, at, noise):
    with suppress(UnusableMedia):
        assert clean(
            Path(f"a.{ending}"), WHOLE[ending][:at] + noise + WHOLE[ending][at + len(noise) :]
        ).content


@pytest.mark.slow
def test_browsers_show_pictures_upright_and_play_recordings(browser):
    with browser.new_context() as context:
        tab = context.new_page()
        for ending, content in WHOLE.items():
            address = clean(Path(f"a.{ending}"), content).address
            assert clean_address(address).partition(",")[0] == address.partition(",")[0]
            if ending in SOUNDS:
                tab.set_content(f'<audio src="{address}"></audio>')
                tab.wait_for_function("Math.abs(document.querySelector('audio').duration - 1) < 0.2")
            else:
                tab.set_content(f'<img src="{address}">')
                assert tab.evaluate("document.images[0].naturalWidth") == (48 if ending == "gif" else 32)
