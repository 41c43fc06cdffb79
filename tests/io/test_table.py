import datetime
import io

import numpy as np
import pandas as pd
import pytest

import nx_clustertree as nxc

TEXT = {"id": str, "parent": str}


def read(rows, **keywords):
    text = "id,parent,time\n" + rows.replace(";", "\n")
    table = pd.read_csv(io.StringIO(text), **keywords)
    return nxc.from_table(table["id"], table["parent"], table["time"])


def summary(G):
    return {v: (next(iter(G[v]), None), step) for v, step in G.nodes(data="step")}


@pytest.mark.parametrize("root", ["", "NA", "null", " ", "-1", "-1.0", "7"])
@pytest.mark.parametrize("gap", ["", ",,;", ";"])
@pytest.mark.parametrize(
    "keywords", [{}, {"dtype_backend": "numpy_nullable"}, {"dtype": TEXT}]
)
def test_tables_as_pandas_leaves_them(root, gap, keywords):
    is_text = "dtype" in keywords
    G = read(f"5,3,90;3,7,2.5;{gap}7,{root},-4;0,7,2.5", **keywords)
    a, b, c, d = map(str if is_text else int, (7, 3, 0, 5))
    assert summary(G) == {a: (None, 0), b: (a, 1), c: (a, 1), d: (b, 2)}
    assert list(G) == [a, b, c, d]
    assert {type(v) for v in G} == {type(a)}
    assert {type(step) for _, step in G.nodes(data="step")} == {int}


@pytest.mark.parametrize("blank", [None, np.nan, pd.NA, "", -1, "a"])
@pytest.mark.parametrize("column", [list, iter, pd.Series, lambda x: np.array(x, "O")])
def test_root_marks_and_kinds_of_column(blank, column):
    G = nxc.from_table(column(["a", "b"]), column([blank, "a"]))
    assert summary(G) == {"a": (None, 0), "b": ("a", 1)}


@pytest.mark.parametrize(
    ("rows", "edges"),
    [
        ("007,,0;x,007,1", [("x", "007")]),
        ("1.10,,0;x,1.10,1", [("x", "1.10")]),
        ("1e3,,0;x,1e3,1", [("x", "1e3")]),
        ("007,none,0;8,007,1", [(8, 7)]),
        ("a ,,0;b, a,1", [("b", "a ")]),
        ("-1,,0;2,-1,1", [(2, -1)]),
        ("none,,0;b,none,1", [("b", "none")]),
        ("7,,0;x,7.0,1;y,x,2", [("x", "7"), ("y", "x")]),
    ],
)
def test_a_parent_finds_its_id_though_the_columns_are_typed_apart(rows, edges):
    assert list(read(rows).edges) == edges


def test_ids_too_long_for_floats_are_refused_and_the_advice_works():
    rows = "9007199254740993,,0;9007199254740992,9007199254740993,1"
    with pytest.raises(nxc.ParameterError, match=r"row 1 of parents.*as text"):
        read(rows)
    G = read(rows, dtype=TEXT)
    assert list(G.edges) == [("9007199254740992", "9007199254740993")]


NANOSECONDS = np.datetime64("2024-01-01", "ns") + np.array([0, 2, 1, 2], "m8[ns]")


@pytest.mark.parametrize(
    "times",
    [
        NANOSECONDS,
        NANOSECONDS.astype(np.int64),
        list(NANOSECONDS),
        pd.Series(NANOSECONDS).dt.tz_localize("Europe/Dublin"),
        pd.to_timedelta([0, 10, 9, 10], unit="s"),
        [datetime.date(2024, month, 1) for month in (1, 10, 9, 10)],
    ],
)
def test_times_are_ranked_exactly(times):
    G = nxc.from_table(list("abcd"), [None, "a", "a", "c"], times)
    assert dict(G.nodes(data="step")) == {"a": 0, "c": 1, "b": 2, "d": 2}


def test_parsed_dates_with_an_empty_row():
    G = read("b,a,2024-10-01;,,;a,,2024-09-30", parse_dates=["time"])
    assert summary(G) == {"a": (None, 0), "b": ("a", 1)}


def test_a_child_may_share_its_parents_time_and_precede_its_row():
    assert list(read("c,b,1;b,a,1;a,,0")) == ["a", "b", "c"]


def test_an_empty_table_is_an_empty_graph():
    assert len(read("")) == len(nxc.from_table([], [])) == 0


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,,0;,,;b,a,1;b,a,2", r"row 3 \(id 'b'\) is a duplicate of row 2"),
        ("a,,0;b,z,1", r"parent 'z' in row 1 \(id 'b'\) is unknown"),
        ("7,,0;x,07,1;y,x,2", "parent '07' in row 1 .* is unknown"),
        ("7,,0;07,,0;x,7,1", "row 2 .* could be more than one id"),
        ("1.1,,0;1.10,,0;x,1.10,1", "row 2 .* could be more than one id"),
        ("a,,0;b,c,1;c,b,1;d,c,2", r"row [12] .* cycle"),
        ("a,,5;b,a,1", "row 1 .* is older than its parent, row 0"),
        ("a,,0;b,a,", "row 1 .* has no time"),
        ("a,,0;b,a,inf", "time in row 1 .* must be finite"),
        ("a,,0;NA,a,1", "row 1 has no id.*keep_default_na"),
        ("a,,9/30/2024;b,a,10/1/2024", "row 0 .* text '9/30/2024': parse"),
        ("a,,0;b,a,1;c,a,soon", "row 2 .* text 'soon': parse"),
    ],
)
def test_a_bad_row_is_named(rows, message):
    with pytest.raises(nxc.ParameterError, match=message):
        read(rows)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (([2, 1], [1, None]), "row 0 .* comes before its parent.*give times"),
        (([1, 2], [None]), "parents must have 2 rows"),
        (("id", "parent"), "ids must be one column"),
        ((pd.DataFrame({"id": [1]}), [None]), "ids must be one column"),
        (([[1]], [None]), "row 0 of ids must be a number or a string"),
        (([1, 2], [None, 1], ["9", "10"]), "row 0 .* text '9': parse"),
        (([1, 2], [None, 1], [0, datetime.date.max]), "all numbers or all datetimes"),
    ],
)
def test_bad_columns(columns, message):
    with pytest.raises(nxc.ParameterError, match=message):
        nxc.from_table(*columns)


def test_odd_cells_are_named():
    with pytest.raises(nxc.ParameterError, match=r"parent inf in row 1 .* is unknown"):
        nxc.from_table([1, 2], [None, float("inf")])
    with pytest.raises(nxc.ParameterError, match="row 0 of ids"):
        nxc.from_table([(1, [2])], [None])
