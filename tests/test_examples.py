"""Every script in examples/ runs, and the gallery shows what it draws."""

import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

ROOT = Path(__file__).parents[1]
SCRIPTS = sorted((ROOT / "examples").glob("*.py"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_example(script, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(script), run_name="__main__")
    gallery = (ROOT / "docs/gallery.md").read_text(encoding="utf-8")
    assert f"(../examples/{script.name})" in gallery

    if "savefig" not in script.read_text(encoding="utf-8"):
        assert capsys.readouterr().out
        return
    image = f"{script.stem}.png"
    assert [path.name for path in tmp_path.glob("*.png")] == [image]
    assert (plt.imread(image)[..., :3] < 0.9).mean() > 0.005
    assert f"(images/{image})" in gallery
    assert (ROOT / "docs/images" / image).stat().st_size < 150_000
