"""Makes pictures through `wisp render`, and measures them."""

import json

import numpy as np
from PIL import Image

FRONT = {"yaw": 0, "pitch": 0, "fov": 1}  # all but parallel rays
ON_WHITE = {"camera": FRONT, "tone": "linear", "background": [1, 1, 1]}
ON_BLACK = {"camera": FRONT, "tone": "linear", "background": [0, 0, 0]}
SIDE = 100  # pixels; from the front, a unit cube takes 70 or so


def light_of(srgb):
    x = np.asarray(srgb, float) / 255
    return np.where(x <= 0.04045, x / 12.92, ((x + 0.055) / 1.055) ** 2.4)


def lightness(srgb):
    """CIE L*."""
    y = light_of(srgb) @ [0.2126, 0.7152, 0.0722]
    return np.where(y > 216 / 24389, 116 * np.cbrt(y) - 16, 24389 / 27 * y)


def ball(center, radius):
    return {"sphere": {"center": center, "radius": radius}}


def puff(x, y, z, radius=0.12):
    return f"hypot(x - {x}, hypot(y - {y}, z - {z})) < {radius}"


def scene_file(wisp, domain=None, **keys):
    scene = {"domain": {"resolution": 16, **(domain or {})}, "time": {"frames": 0}, **keys}
    return wisp.write("scene.yaml", json.dumps(scene))


def pixels(wisp, name, *flags, size=(SIDE, SIDE)):
    wisp("render", name, "-o", "out.png", "--overwrite", "--size={}x{}".format(*size), *flags)
    return np.asarray(Image.open(wisp.folder / "out.png").convert("RGB")).astype(int)


def picture(wisp, size=(SIDE, SIDE), **keys):
    return pixels(wisp, scene_file(wisp, **keys), size=size)


def middle(image):
    rows, columns = image.shape[0] // 2, image.shape[1] // 2
    return light_of(image[rows - 3 : rows + 3, columns - 3 : columns + 3]).mean(axis=(0, 1))


def centroid(mask):
    """As fractions of the picture, rightward and upward."""
    rows, columns = np.nonzero(mask)
    assert len(rows) > 10
    return (columns.mean() + 0.5) / mask.shape[1], 1 - (rows.mean() + 0.5) / mask.shape[0]
