"""Having DendroPy parse Newick and NEXUS, and steering it past what it misreads."""

import io
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import takewhile
from typing import Any, NoReturn, Self

from ..core.checks import ParameterError, refuse
from ..core.runtime import optional_module

# Each alternative begins with a plain character, which lets `re` skip ahead to it.
# A quote opens a label only at the start of a word.
_QUOTED = r"""'(?<![^(),;=\s\]]')(?:[^']++|'')*+'|"(?<![^(),;=\s\]]")[^"\n]*+["]"""
_QUOTED_OR_COMMENT = re.compile(rf"{_QUOTED}|\[(?:[^][\n]*+\])?")
_BRACKET = re.compile(r"[][]")
_PITFALLS = re.compile(
    rf"""
      {_QUOTED}
    | , (?=\s*+\))
    | : (?P<two_lengths> [-+.\w\s]*+ : [-+.\w\s:]*+ )
    """,
    re.VERBOSE,
)
_PADDING = "\0"
_changing_recursion_limit = threading.Lock()


def parse_tree(
    text: str, schema: str, index: int
) -> tuple[list[int], list[str | None], list[float | None]]:
    """The parents, names and lengths of one tree, in reverse of the file's order."""
    dendropy = optional_module("dendropy", "phylo")
    text = _without_comments(text)
    _check_schema(text, schema)
    text = _finished(_PITFALLS.sub(_guarded, text), schema)
    trees = _readers(dendropy)[schema](
        files=[io.StringIO(text)],
        taxon_namespace=dendropy.TaxonNamespace(is_case_sensitive=True),
        tree_type=_Tree,
        case_sensitive_taxon_labels=True,
        extract_comment_metadata=False,
        preserve_underscores=True,
        suppress_leaf_node_taxa=True,  # plain labels, which may repeat
    )
    try:
        with _room_to_recurse(text.count("(")):
            root = _root_at(index, (tree.seed_node for tree in trees), schema)
    except dendropy.utility.error.DataParseError as error:
        raise ParameterError(
            f"the file is not valid {schema} at line {error.line_num}: "
            f"{error.message[:200]} (check that the file is not cut short, that ';' "
            "follows each tree, that a branch has one length, that a label with spaces "
            "or punctuation is in single quotes, and that a title is in [brackets])"
        ) from None
    nodes, parents = _flattened(root)
    labels = map(trees.full_label if schema == "NEXUS" else lambda v: v.label, nodes)
    return (
        parents,
        [(label or "").removesuffix(_PADDING) or None for label in labels],
        [node.length for node in nodes],
    )


class _Node:
    """As much of a node and its edge as DendroPy's parser uses.

    Its own take longer to make than the text does to read, and it seeks each new
    child among its siblings, which is quadratic in a star.
    """

    __slots__ = "_child_nodes", "label", "length"

    def __init__(self) -> None:
        self._child_nodes: list[_Node] = []
        self.label: str | None = None
        self.length: float | None = None

    @property
    def edge(self) -> Self:
        return self

    @property
    def comments(self) -> NoReturn:
        """Real comments are gone by now, so this one is part of a broken label."""
        raise ParameterError(
            "a label has a quote straight after a ']': put the whole label in single "
            "quotes, and any [comment] outside them"
        )

    def add_child(self, child: Self) -> None:
        self._child_nodes.append(child)

    def is_leaf(self) -> bool:
        return not self._child_nodes


class _Tree:
    """As much of a tree as DendroPy's parser uses."""

    node_factory = _Node

    def __init__(self, taxon_namespace: Any) -> None:
        self.seed_node = _Node()
        self.comments: list[str] = []


def _flattened(root: _Node) -> tuple[list[_Node], list[int]]:
    """The nodes in reverse of the file's order, and the place of each one's parent."""
    nodes: list[_Node] = []
    parents, waiting = [], [(root, -1)]
    while waiting:
        node, parent = waiting.pop()
        for child in node._child_nodes:
            waiting.append((child, len(nodes)))
        nodes.append(node)
        parents.append(parent)
    return nodes, parents


def _check_schema(text: str, schema: str) -> None:
    if not text.strip("; \t\r\n"):
        raise ParameterError(f"the {schema} file is empty, or all of it is a [comment]")
    is_nexus = text.lstrip()[:6].upper() == "#NEXUS"
    if is_nexus and schema == "Newick":
        raise ParameterError("the file is NEXUS: read it with read_nexus")
    if not is_nexus and schema == "NEXUS":
        raise ParameterError(
            "the file does not begin with #NEXUS: if it is Newick, use read_newick"
        )


def _root_at(index: int, roots: Iterator[_Node], schema: str) -> _Node:
    count, titled, branching = 0, False, False
    for count, root in enumerate(roots, 1):
        if count == 1:  # a forest may well begin with a numbered root that is alone
            label = root.label or ""
            titled = root.is_leaf() and bool(label) and not label.isdigit()
        branching |= not root.is_leaf()
        if count <= index:
            continue
        is_suspect = titled and root.is_leaf()
        if is_suspect and (branching or not all(map(_Node.is_leaf, roots))):
            raise ParameterError(
                f"{root.label!r} could be a title or a tree of one vertex: put a "
                f"title in [brackets], or pass index={index + 1} to read what follows"
            )
        return root
    if not count:
        raise ParameterError(f"the file holds no {schema} tree, such as (a,b);")
    raise refuse("index", f"below {count}, the number of trees in the file", index)


def _without_comments(text: str) -> str:
    """Comments nest, and quotes mean nothing in them. Their line breaks are kept."""
    pieces, start, end, depth = [], 0, 0, 0
    while mark := (_BRACKET if depth else _QUOTED_OR_COMMENT).search(text, end):
        end = mark.end()
        if mark[0] in ("[", "]"):
            piece = text[start : mark.start()]
            pieces.append("\n" * piece.count("\n") if depth else piece)
            start, depth = end, depth + (1 if mark[0] == "[" else -1)
        elif mark[0][0] == "[":  # a whole comment, on one line and with none inside
            pieces.append(text[start : mark.start()])
            start = end
    return "".join(pieces) + ("" if depth else text[start:])


def _guarded(match: re.Match[str]) -> str:
    """Rewrite what DendroPy would misread without a word, or needlessly refuse."""
    if match[0] == ",":  # it drops the blank tip of (a,)
        return f",'{_PADDING}'"
    if lengths := match["two_lengths"]:  # it takes the 90 in a:1.5:90 for the length
        return f":'{lengths}'"
    label = match[0][1:-1]
    if match[0][0] == '"':  # it knows only single quotes
        label = label.replace("'", "''")
    if label in ("(", ")", ",", ":", ";"):  # it takes these labels for punctuation
        label += _PADDING
    return f"'{label}'"


def _finished(text: str, schema: str) -> str:
    """Supply a missing end. A tree that was cut short still has unclosed brackets."""
    statements, _, rest = text.rpartition(";")
    text = (text if "(" in rest or ")" in rest else statements) + ";"
    if schema == "Newick":
        return text
    # DendroPy skips the old keyword UTREE, and waits for ever for a block to end.
    return re.sub(r"(?i)(;\s*)u(?=tree\s)", r"\1", text) + " end;"


@cache
def _readers(dendropy: Any) -> dict[str, Any]:
    class Taxa(dendropy.TaxonNamespace):
        def require_taxon(self, label: str) -> Any:
            """DendroPy would search all taxa for each row of a translate table."""
            return dendropy.Taxon(label)

    class NexusReader(dendropy.dataio.nexusyielder.NexusTreeDataYielder):
        """Translates labels after parsing, so that they may repeat or be numbers."""

        def __init__(self, **options: Any) -> None:
            super().__init__(**options, unconstrained_taxa_accumulation_mode=True)
            self.attached_taxon_namespace = None  # each TAXA block counts from 1
            self._taxon_namespace_factory = partial(Taxa, is_case_sensitive=True)
            self._file_specified_ntax = 0  # or a block with no DIMENSIONS crashes

        def _get_taxon_symbol_mapper(self, taxon_namespace: Any) -> Any:
            self.symbols = super()._get_taxon_symbol_mapper(taxon_namespace)
            return self.symbols

        def _parse_link_statement(self) -> dict[str, str]:
            """DendroPy never returns from a link to a block it does not expect."""
            words = list(takewhile(lambda word: word != ";", self._nexus_tokenizer))
            return dict(zip(map(str.lower, words[::3]), words[2::3], strict=False))

        def full_label(self, node: _Node) -> str | None:
            if not node.is_leaf():  # a number here is a support value
                return node.label
            taxon = self.symbols.lookup_taxon_symbol(
                node.label or "", create_taxon_if_not_found=False
            )
            return (taxon or node).label

    return {
        "Newick": dendropy.dataio.newickyielder.NewickTreeDataYielder,
        "NEXUS": NexusReader,
    }


@contextmanager
def _room_to_recurse(depth: int) -> Iterator[None]:
    """DendroPy calls itself at each bracket, which from Python 3.11 uses no C stack."""
    with _changing_recursion_limit:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + depth)
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)
