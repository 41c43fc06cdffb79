"""Every script in examples/ runs, and the gallery shows what it draws."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).parents[1]
SCRIPTS = sorted((ROOT / "examples").glob("*.py"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_example(script, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(script), run_name="__main__")
    gallery = (ROOT / "docs/gallery.md").read_text(encoding="utf-8")
    assert f"(../examples/{script.name})" in gallery

    if ".save" not in (source := script.read_text(encoding="utf-8")):
        assert capsys.readouterr().out
        return
    image = script.stem + (".png" if "savefig" in source else ".gif")
    assert [path.name for path in tmp_path.glob(f"*{image[-4:]}")] == [image]
    with Image.open(image) as drawn:
        assert (np.array(drawn.convert("RGB")) < 230).mean() > 0.005
    assert f"(images/{image})" in gallery
    assert (ROOT / "docs/images" / image).stat().st_size < 150_000
