import bz2
import gzip
import io

import networkx as nx
import numpy as np
import pytest

import nx_clustertree as nxc

TREE = "((emu:1.0,'kiwi, brown':1.0):2.0,hen:3.0);"
BEAST = """#NEXUS
[Written by hand; it's [not] from a real run]
Begin taxa;
    Dimensions ntax=3;
    Taxlabels hen emu 'kiwi, brown';
End;
Begin trees;
    Translate
        1 emu,
        2 'kiwi, brown',
        3 hen
        ;
tree STATE_0 [&lnP=-5.1] = [&R] ((1[&rate=1,range={0.5,2}]:1,2:[&rate=2]1):2,3:3):0.0;
tree STATE_1 [&lnP=-4.2] = [&R] ((3:1,2:1)1:4e0,1:5);
End;
"""


def newick(text, **keywords):
    return nxc.read_newick(io.StringIO(text), **keywords)


def nexus(text, **keywords):
    return nxc.read_nexus(io.StringIO(text), **keywords)


def test_nexus_gives_the_graph_that_newick_does():
    assert nx.utils.graphs_equal(nexus(BEAST), newick(TREE))


def test_a_support_value_is_not_translated():
    written = "((hen:1.0,'kiwi, brown':1.0)1:4.0,emu:5.0);"
    assert nxc.to_newick(nexus(BEAST, index=1)) == written
    with pytest.raises(nxc.ParameterError, match="index must be below 2"):
        nexus(BEAST, index=2)


@pytest.mark.parametrize(
    ("blocks", "written"),
    [
        ("BEGIN TREES; TREE * t=(a,A,a,);", "(a,A,a,);"),
        ("begin trees; tree t = ((3,1),2)", "((3,1),2);"),
        ("begin trees;\n UTREE 1 = (a,b); end;", "(a,b);"),
        ("begin trees; translate 1 2, 2 1; tree t = ('1',2);", "(2,1);"),
        ('begin trees; translate 1 "a [b]", 2 c_d; tree t=(1,2);', "('a [b]','c_d');"),
        (
            "begin taxa; taxlabels a A b; end; begin trees; tree t = (3,2,a);",
            "(b,A,a);",
        ),
        ("begin notes; text 10:20:30; end; begin trees; tree t = (a,b);", "(a,b);"),
        (
            "begin taxa; title birds; taxlabels emu hen; end;"
            "begin taxa; title lice; taxlabels x y; end;"
            "begin trees; link sets = s taxa = lice; tree t = (2,1); end;",
            "(y,x);",
        ),
    ],
)
def test_nexus_as_programs_write_it(blocks, written):
    assert nxc.to_newick(nexus("#nexus\n" + blocks)) == written


def test_each_block_of_trees_has_its_own_table():
    block = "begin trees; translate 1 {}, 2 {}; tree t = (1,2); end;\n".format
    text = "#NEXUS\n" + block("a", "b") + block("c", "d")
    assert [nxc.to_newick(nexus(text, index=i)) for i in (0, 1)] == ["(a,b);", "(c,d);"]


def test_a_long_translate_table():
    n = 20_000
    table = ",".join(f"{i} t{i}" for i in range(n))
    tips = ",".join(map(str, range(n)))
    G = nexus(f"#NEXUS\nbegin trees; translate {table}; tree t = ({tips});")
    assert nx.get_node_attributes(G, "name") == {i: f"t{i}" for i in range(n)}


def test_each_reader_points_to_the_other():
    with pytest.raises(nxc.ParameterError, match="read_newick"):
        nexus(TREE)
    with pytest.raises(nxc.ParameterError, match="read_nexus"):
        newick("[a comment]\n" + BEAST)


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2)])
@pytest.mark.parametrize(("reader", "text"), [("newick", TREE), ("nexus", BEAST)])
def test_compressed_files(tmp_path, suffix, module, reader, text):
    read, path = getattr(nxc, f"read_{reader}"), tmp_path / f"birds.tre.{suffix}"
    path.write_bytes(module.compress(text.encode("utf-8-sig")))
    with module.open(path) as file:
        assert {nxc.to_newick(read(it)) for it in (path, str(path), file)} == {TREE}
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(EOFError):
        read(path)


@pytest.mark.parametrize("text", ["(a,b)", "(a,b)c\n", "(a,'b;'):2", "(a,b)[x;]"])
def test_the_last_semicolon_is_optional(text):
    assert nx.utils.graphs_equal(newick(text), newick(text + ";"))
    assert nx.utils.graphs_equal(newick("(x,y);" + text, index=1), newick(text + ";"))


@pytest.mark.parametrize(("read", "text"), [(newick, TREE * 2), (nexus, BEAST)])
def test_a_file_cut_anywhere_never_gives_a_smaller_tree(read, text):
    closed = text.rindex(")") + 1
    for end in range(closed):
        with pytest.raises(nxc.ParameterError):
            read(text[:end], index=1)
    assert nx.utils.graphs_equal(read(text[:closed], index=1), read(text, index=1))
    assert nxc.to_newick(read(text[: closed - 3])) == TREE


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("(a,b,[x[y]]);", "(a,b,);"),
        ("(a[[[x] 'y]:1:2,)],'[b'[it's]);", "(a,'[b');"),
        ("(a[]b[x][y]:[z\n]1,c[[x][y]]);", "(ab:1.0,c);"),
        ("(a,[x[y]z]',');", "(a,',');"),
        ('("Darwin\'s rhea",b);', "('Darwin''s rhea',b);"),
    ],
)
def test_nested_comments_and_quotes(text, written):
    assert nxc.to_newick(newick(text)) == written


def test_errors_count_the_lines_of_comments():
    with pytest.raises(nxc.ParameterError, match="line 4"):
        newick("[a\n[b\n]]\n(a b,c);")


@pytest.mark.parametrize("title", ["Birds;", "Figure:2;", "My birds;", "Birds", "a,b;"])
def test_a_title_is_never_a_tree(title):
    with pytest.raises(nxc.ParameterError, match=r"title .*in \[brackets\]"):
        newick(f"{title}\n{TREE}")
    assert nxc.to_newick(newick(f"[{title}]\n{TREE}")) == TREE


def test_a_title_above_each_tree():
    text = f"First;\n(a,b);\nSecond;\n{TREE}"
    with pytest.raises(nxc.ParameterError, match=r"'Second' could be .* index=3"):
        newick(text, index=2)
    assert nxc.to_newick(newick(text, index=3)) == TREE


@pytest.mark.parametrize(
    ("parents", "names", "sizes"),
    [
        ([-1], ["a"], [1]),
        ([-1, -1], ["a", "b"], [1, 1]),
        ([-1, -1, 1], None, [1, 2]),
        ([-1, 0, -1, -1, 3], list("abcde"), [2, 1, 2]),
        ([-1, -1, 1, -1], [None, "a", "b", None], [1, 2, 1]),
    ],
)
def test_lone_roots_read_back(parents, names, sizes):
    text = nxc.to_newick(nxc.TreeArrays(parents, {"name": names} if names else {}))
    assert [len(newick(text, index=i)) for i in range(len(sizes))] == sizes


@pytest.mark.parametrize("text", ["((a,b),(c,d));", "(a:1,b:1):2;", "a;"])
def test_the_root_is_recorded(text):
    G = newick(text)
    assert [G.graph["root"]] == [v for v in G if not G.out_degree(v)]


@pytest.mark.parametrize("unit", [1e-20, 1, 1e9])
def test_a_length_that_is_negative_by_noise_is_0(unit):
    text = "(((a:{0},b:{0}):{2},c:{0}):{0},d:{1});".format
    exact = newick(text(unit, 2 * unit, 0))
    assert nx.utils.graphs_equal(newick(text(unit, 2 * unit, -1e-13 * unit)), exact)

    own = exact.copy()
    own.edges[4, 5]["length"] = -1e-13 * unit
    assert np.array_equal(nxc.to_linkage(own), nxc.to_linkage(exact))
    assert nxc.diffusion_log_likelihood(own) == nxc.diffusion_log_likelihood(exact)
    assert own.edges[4, 5]["length"] < 0

    negative = newick(text(unit, 2 * unit, -1e-6 * unit))
    assert negative.edges[4, 5]["length"] == -1e-6 * unit
    for use in nxc.to_linkage, nxc.diffusion_log_likelihood:
        with pytest.raises(nxc.ParameterError, match="0 or more"):
            use(negative)


def test_noise_beside_a_missing_length():
    assert nxc.to_newick(newick("(a:2,b:-1e-13,c);")) == "(a:2.0,b:0.0,c);"
