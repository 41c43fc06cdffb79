"""Redraw the images in this folder from the scripts in examples/ and the tutorial.

Give the names of some examples, or "tutorial", to redraw only those.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

IMAGES = Path(__file__).resolve().parent
DOCS, EXAMPLES = IMAGES.parent, IMAGES.parents[1] / "examples"
DOCTEST = ["-m", "doctest", "-o", "ELLIPSIS", "-o", "NORMALIZE_WHITESPACE"]

SOURCES = {script.stem: [script] for script in sorted(EXAMPLES.glob("*.py"))}
SOURCES["tutorial"] = [*DOCTEST, DOCS / "tutorial.md"]


def redraw(name):
    with tempfile.TemporaryDirectory() as scratch:
        # An empty matplotlibrc here keeps the caller's own out of the gallery.
        Path(scratch, "matplotlibrc").touch()
        shutil.copy(DOCS / "thread.csv", scratch)
        environment = os.environ | {"MPLBACKEND": "agg"}
        command = [sys.executable, *SOURCES[name]]
        subprocess.run(command, cwd=scratch, env=environment, check=True)
        for drawn in Path(scratch).glob("*.png"):
            with Image.open(drawn) as image:
                # With a palette the file is about a third of the size.
                small = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
            small.save(IMAGES / drawn.name, optimize=True)
            print("drew", drawn.name)
        for film in Path(scratch).glob("*.gif"):
            shutil.copyfile(film, IMAGES / film.name)
            print("drew", film.name)


if __name__ == "__main__":
    for name in sys.argv[1:] or SOURCES:
        redraw(name)
