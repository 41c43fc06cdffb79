"""Sphinx settings. CONTRIBUTING.md has the command that builds the site.

The source folder is the whole checkout, so a link between two Markdown files is the
same on the site as in the repository. What only Sphinx needs is added here.
"""

import inspect
import re
import shutil
from pathlib import Path

from docutils import nodes
from sphinx.addnodes import pending_xref

import nx_clustertree as nxc

project = "nx_clustertree"
copyright = "2027 The nx_clustertree developers"
release = nxc.__version__

extensions = ["myst_parser", "numpydoc", "sphinx.ext.autodoc"]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs/**"]
exclude_patterns = [".*", "build"]
html_theme = "furo"
html_title = f"{project} {release}"

myst_heading_anchors = 3
default_role = "py:obj"
autodoc_typehints = "none"  # The docstrings give the types in words.
numpydoc_show_class_members = False
toc_object_entries_show_parents = "hide"

API = Path(__file__).parent / "api"
RESULTS = {"Check", "DegreeLaw", "Distribution", "Fit", "NormalizedMass"}
"""Classes that only the package constructs, so their arguments are not shown."""
WITH_METHODS = RESULTS | {"GraphArrays", "TreeArrays"}
MEMBERS = """
   :members:
   :inherited-members: Mapping
   :exclude-members: atoms, batch, draw, record, rounds_draws
"""


def write_a_page_for_each_name(app):
    shutil.rmtree(API, ignore_errors=True)
    API.mkdir()
    for name in nxc.__all__:
        kind = "class" if inspect.isclass(getattr(nxc, name)) else "function"
        page = (
            f"{name}\n{'=' * len(name)}\n\n.. currentmodule:: {project}\n\n"
            f".. auto{kind}:: {name}{'()' if name in RESULTS else ''}"
            f"{MEMBERS if name in WITH_METHODS else ''}"
        )
        (API / f"{name}.rst").write_text(page, encoding="utf-8")


def add_navigation(app, docname, source):
    """The sidebar follows the README's table of pages."""
    if docname == root_doc:
        pages = re.findall(r"^\| \[.+?\]\((\S+)\.md\)", source[0], re.MULTILINE)
    elif docname == "docs/reference":
        pages = [f"api/{name}" for name in sorted(nxc.__all__, key=str.lower)]
    else:
        return
    source[0] += "\n".join(["", "```{toctree}", ":hidden:", *pages, "```"])


def link_public_names(app, doctree):
    """Make code such as ``nxc.fit_growth(G)`` a link to that function's page."""
    for code in list(doctree.findall(nodes.literal)):
        name = code.astext().removeprefix("nxc.").partition("(")[0]
        if name in nxc.__all__ and isinstance(code.parent, nodes.paragraph):
            target = f"{project}.{name}"
            link = pending_xref(refdomain="py", reftype="obj", reftarget=target)
            code.replace_self(link)
            link += code


def make_the_readme_the_home_page(app, error):
    if error is None and app.builder.name == "html":
        shutil.copyfile(app.outdir / "README.html", app.outdir / "index.html")


def setup(app):
    app.connect("builder-inited", write_a_page_for_each_name)
    app.connect("source-read", add_navigation)
    app.connect("doctree-read", link_public_names)
    app.connect("build-finished", make_the_readme_the_home_page)
