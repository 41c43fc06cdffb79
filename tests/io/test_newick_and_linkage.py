import io
import sys

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import nx_clustertree as nxc


def newick(text, **keywords):
    return nxc.read_newick(io.StringIO(text), **keywords)


def test_numbering_names_lengths_and_heights():
    G = newick("((a:1,b:0.5)ab:2,c:3);")
    assert dict(G.nodes(data=True)) == {
        0: {"name": "a", "height": 0.0},
        1: {"name": "b", "height": 0.0},
        2: {"name": "c", "height": 0.0},
        3: {"name": "ab", "height": 1.0},
        4: {"height": 3.0},
    }
    assert sorted(G.edges(data="length")) == [
        (0, 3, 1.0), (1, 3, 0.5), (2, 4, 3.0), (3, 4, 2.0),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("[&R] (a[x, (y)]:1,\r\n b:[it's]1e0);", "(a:1.0,b:1.0);"),
        ("('a, b','it''s',',','(');", "('a, b','it''s',',','(');"),
        ("(Homo_sapiens,007,1e3,NA)95;", "('Homo_sapiens',007,1e3,NA)95;"),
        ("('x:1:2'[y:1:2]:3,b);", "('x:1:2':3.0,b);"),
        ("(a,a,A);", "(a,a,A);"),
        ("(,,(,));", "(0,1,(2,3)4)5;"),
        ("(a,);", "(a,);"),
        ("(a:1,b);", "(a:1.0,b);"),
        ("(a:1,b:1):0;", "(a:1.0,b:1.0);"),
        ("(a:1,b:1):2;", "((a:1.0,b:1.0):2.0);"),
        ("a;", "a;"),
    ],
)
def test_newick_as_people_write_it(text, written):
    assert nxc.to_newick(newick(text)) == written


def test_a_missing_length_leaves_out_the_heights():
    assert not nx.get_node_attributes(newick("(a:1,b);"), "height")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_of_several_trees(tmp_path, encoding):
    path = tmp_path / "trees.nwk"
    path.write_text("(émeu,b);\n\n(c,d,e);\n", encoding)
    assert nxc.to_newick(nxc.read_newick(path)) == "(émeu,b);"
    assert nxc.to_newick(nxc.read_newick(str(path), index=1)) == "(c,d,e);"
    with pytest.raises(nxc.ParameterError, match="index must be below 2"):
        nxc.read_newick(path, index=2)


def test_a_comb_10_000_deep():
    n, limit = 10_000, sys.getrecursionlimit()
    text = "(" * n + "t:1.0" + "".join(f",t{i}:{i + 1}.0):1.0" for i in range(n))
    text = text.removesuffix(":1.0") + ";"
    G = newick(text)
    assert sys.getrecursionlimit() == limit
    assert nxc.to_newick(G) == text
    assert nxc.to_linkage(G)[:, 2].tolist() == list(range(1, n + 1))
    assert nxc.fit_diffusion(G, times=False).params["a"] < -0.999


@given(st.lists(st.text(min_size=1).filter(lambda s: "\0" not in s), min_size=1))
def test_any_label_survives(labels):
    G = nx.DiGraph((v, len(labels)) for v in range(len(labels)))
    nx.set_node_attributes(G, dict(enumerate(labels)), "name")
    names = nx.get_node_attributes(newick(nxc.to_newick(G)), "name")
    assert names == dict(enumerate(labels))


@pytest.mark.parametrize("length", [1e-12, 0.1 + 0.2, 5e-324, np.float64(1 / 3)])
def test_lengths_survive_exactly(length):
    G = nx.DiGraph([("a", "b", {"length": length})])
    assert newick(nxc.to_newick(G)).edges[0, 1]["length"] == length


def test_a_forest_is_one_tree_to_a_line():
    assert nxc.to_newick(nxc.TreeArrays([-1, -1, 0, 0])) == "(2,3)0;\n1;"


def test_an_infinite_length_is_not_written():
    with pytest.raises(nxc.ParameterError, match="above vertex 'a' must be finite"):
        nxc.to_newick(nx.DiGraph([("a", "b", {"length": np.inf})]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "empty"),
        ("((a,b);", "not valid Newick at line 1"),
        ("(a,b));", "not valid Newick"),
        ("(a,b)\n(c,d)", "';' follows each tree"),
        ("(a,\nHomo sapiens);", "line 2.*single quotes"),
        ("birds", "holds no Newick tree"),
        ("(a,\nb:1.5:90);", "line 2: .*'1.5:90'.* one length"),
        ("(a]'b[c]',d);", "quote straight after"),
        ("(a[x]'b[&c=1]',d);", "quote straight after"),
        ("(a:x,b);", "not valid Newick"),
        ("('a,b);", "not valid Newick"),
        ("#NEXUS\nbegin trees;\ntree t = (a,b);\nend;", "read_nexus"),
        ("(a:nan,b:1);", "length above a must be a finite number"),
    ],
)
def test_bad_newick(text, message):
    with pytest.raises(nxc.ParameterError, match=message):
        newick(text)


def test_bad_sources(tmp_path, monkeypatch):
    path = tmp_path / "wide.nwk"
    path.write_text("(a,b);", "utf-16")
    with pytest.raises(UnicodeDecodeError, match="utf-8"):
        nxc.read_newick(path)
    with pytest.raises(nxc.ParameterError, match="StringIO"):
        nxc.read_newick(b"(a,b);")
    with pytest.raises(nxc.ParameterError, match="index must be"):
        newick("(a,b);", index=-1)
    monkeypatch.setitem(sys.modules, "dendropy", None)
    with pytest.raises(ImportError, match=r"\.\[phylo\]"):
        newick("(a,b);")


@pytest.mark.parametrize("keywords", [{"c": 0.2}, {"divergence": nxc.Divergence(b=1)}])
def test_individuals_merge_at_the_height_of_their_split(keywords):
    G = nxc.dirichlet_diffusion_tree(25, **keywords, seed=1)
    Z = nxc.to_linkage(G)
    assert hierarchy.is_valid_linkage(Z, throw=True)
    assert hierarchy.is_monotonic(Z)
    above = [nx.descendants(G, v) | {v} for v in range(25)]
    meet = [[G.nodes[min(p & q)]["height"] for p in above] for q in above]
    np.testing.assert_allclose(squareform(hierarchy.cophenet(Z)), meet, rtol=1e-9)
    assert sorted(hierarchy.dendrogram(Z)["leaves"]) == list(range(25))


def test_linkage_of_polytomies_and_chains_with_no_lengths():
    Z = nxc.to_linkage(newick("((a,b,c),((d)));"))
    assert hierarchy.is_valid_linkage(Z, throw=True)
    assert hierarchy.cophenet(Z).tolist() == [1, 1, 3, 1, 3, 3]
    assert Z[:, 3].tolist() == [2, 3, 4]


@pytest.mark.parametrize(
    ("G", "message"),
    [
        (nx.path_graph(3), "2 tips or more"),
        (nx.empty_graph(2), "second root"),
        (nx.DiGraph([(1, 0, {"length": 1}), (2, 0, {"length": 2})]), "equally far"),
    ],
)
def test_trees_with_no_linkage(G, message):
    with pytest.raises(nxc.ParameterError, match=message):
        nxc.to_linkage(G)


def test_a_comment_does_not_hide_a_second_length():
    with pytest.raises(nxc.ParameterError, match="'1:90'"):
        newick("(a:1[x]:90,b:1);")


def test_a_wide_star():
    G = newick("(" + ",".join(f"t{i}" for i in range(20_000)) + ");")
    assert G.in_degree(20_000) == 20_000


def test_a_blank_name_from_pandas_is_no_name():
    T = nxc.TreeArrays([-1, 0, 0], {"name": [float("nan"), "a", "b"]})
    assert nxc.to_newick(T) == "(a,b);"
