"""Pictures and recordings that say who made them."""

import io

import av
import numpy as np
from PIL import ExifTags, Image, ImageCms, PngImagePlugin

SECRET = b"Ines Varga"
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def scene():
    """48 by 32, with a red left half and a blue right half."""
    image = Image.new("RGB", (48, 32), "blue")
    image.paste("red", (0, 0, 24, 32))
    return image


def saved(kind, **options):
    out = io.BytesIO()
    scene().save(out, kind, **options)
    return out.getvalue()


def tagged(kind, orientation=1, **options):
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif.update({ExifTags.Base.Artist: SECRET.decode(), ExifTags.Base.Orientation: orientation})
    exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (47.0, 29.0, 52.0)}
    text.add_text("Author", SECRET.decode())
    notes = {"exif": exif.tobytes(), "xmp": b"<x>" + SECRET + b"</x>", "comment": SECRET, "pnginfo": text}
    return saved(kind, icc_profile=PROFILE, **notes, **options)


def tagged_sound(muxer, codec):
    """One second of a tone."""
    out = io.BytesIO()
    tone = (8000 * np.sin(np.arange(48_000) / 10)).astype(np.int16)
    with av.open(out, "w", muxer, options={"write_id3v2": "1"} if muxer == "adts" else {}) as file:
        stream = file.add_stream(codec, 48_000, layout="mono")
        file.metadata["artist"] = stream.metadata["title"] = SECRET.decode()
        frame = av.AudioFrame.from_ndarray(tone[None], "s16", "mono")
        frame.sample_rate, frame.pts = 48_000, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return out.getvalue()


def samples(content):
    with av.open(io.BytesIO(content)) as file:
        return np.concatenate([frame.to_ndarray().ravel() for frame in file.decode(audio=0)])
