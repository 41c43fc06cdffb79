import datetime
import io
import json
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import nx_clustertree as nxc

TEXT = {"id": str, "parent": str}
DAY, HOUR = datetime.timedelta(days=1), datetime.timedelta(hours=1)
DUBLIN = ZoneInfo("Europe/Dublin")


def in_dublin(start, gap, count):
    start = datetime.datetime.fromisoformat(start)
    return [(start + i * gap).astimezone(DUBLIN) for i in range(count)]


# The clocks show 00:30, 01:00, 01:30, 01:00 and 01:30.
AUTUMN = in_dublin("2024-10-26T23:30Z", HOUR / 2, 5)

LIBRARIES = {
    "arrow": lambda array: array,
    "arrow table": lambda array: pa.table({"x": array})["x"],
    "polars": pl.from_arrow,
    "pandas": lambda array: array.to_pandas(),
    "pandas nullable": lambda array: array.to_pandas().convert_dtypes(),
    "pandas arrow": lambda array: pd.Series(pd.arrays.ArrowExtensionArray(array)),
    "pandas category": lambda array: array.to_pandas().astype("category"),
    "list": lambda array: list(array.to_pandas().array),
}


@pytest.fixture(params=LIBRARIES)
def library(request):
    """Makes one library's column from what `pyarrow.array` takes."""
    return lambda *arguments: LIBRARIES[request.param](pa.array(*arguments))


def star(times, **keywords):
    return nxc.from_table(range(len(times)), [0] * len(times), times, **keywords)


def each(G, name="step"):
    return [G.nodes[v][name] for v in sorted(G)]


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
        ("a,,0;b,z,1", r"no row for 1 .* 'z' in row 1 \(id 'b'\)"),
        ("7,,0;x,07,1;y,x,2", "no row for 1 .* '07' in row 1"),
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
        ((pa.table({"id": [1]}), [None]), "ids must be one column"),
        (([1, 2], [None, 1], [AUTUMN[0], datetime.datetime.max]), "with a time zone"),
        (([1, 2], [None, 1], [AUTUMN[0], pd.NaT]), "row 1 .* has no time"),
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
    with pytest.raises(nxc.ParameterError, match=r"no row for 1 .* inf in row 1"):
        nxc.from_table([1, 2], [None, float("inf")])
    with pytest.raises(nxc.ParameterError, match="row 0 of ids"):
        nxc.from_table([(1, [2])], [None])


def test_every_library_gives_plain_values(library):
    columns = [5, None, 6, 7], [None, None, 5, 5], [10, None, 30, 20]
    G = nxc.from_table(*map(library, columns))
    assert summary(G) == {5: (None, 0), 7: (5, 1), 6: (5, 2)}
    assert each(G, "time") == [10, 30, 20]
    assert {type(v) for v in G} == {int}


def test_arrow_keeps_long_ids_and_the_blanks_of_a_dictionary():
    a, b = 2**60, 2**60 + 1
    parents = pa.chunked_array([pa.array([None, b, None]).dictionary_encode()])
    assert list(nxc.from_table(pa.array([b, a, 0]), parents).edges) == [(a, b)]


@pytest.mark.parametrize("name", LIBRARIES)
def test_a_float32_parent_that_has_lost_digits_is_refused(name):
    parents = LIBRARIES[name](pa.array(np.float32([0.5, 0.5, 2**24 + 1])))
    with pytest.raises(nxc.ParameterError, match=r"row 2 of parents.*digits"):
        nxc.from_table([2**24, 2**24 + 1, 3], parents)


def test_the_hour_that_the_clocks_repeat(library):
    for times in AUTUMN, library(AUTUMN):
        assert each(star(times)) == [0, 1, 2, 3, 4]
        assert each(star(times, resolution=HOUR)) == [0, 0, 1, 1, 2]
        assert star(times).nodes[3]["time"] == "2024-10-27T01:00:00Z"


@pytest.mark.parametrize(
    "kind", [pa.timestamp("ns"), pa.timestamp("ns", "Asia/Tokyo"), pa.duration("ns")]
)
def test_nanoseconds_stay_apart(library, kind):
    ticks = NANOSECONDS.astype(np.int64).tolist()
    G = star(library(ticks, kind))
    assert each(G) == [0, 2, 1, 2]
    if kind == pa.duration("ns"):
        assert each(G, "time") == [f"{tick} nanoseconds" for tick in ticks]
    else:
        assert [pd.Timestamp(time).value for time in each(G, "time")] == ticks


@pytest.mark.parametrize(
    "times",
    [
        NANOSECONDS[[0, 2, 1]],
        list(pd.DatetimeIndex(NANOSECONDS[[0, 2, 1]], tz="UTC")),
        AUTUMN[1:4],
        [datetime.date(1500, 1, day) for day in (1, 2, 9)],
        [np.datetime64(time) for time in ("2024-01-01", "2024-01-01T05", "2025")],
        [HOUR, DAY, 2 * DAY],
    ],
)
def test_a_step_attribute_may_hold_times(times):
    T = nxc.TreeArrays([-1, 0, 0], {"step": times})
    for tree in T, T.to_networkx():
        # The root has weight 2 of 3 once its first child has arrived.
        score = nxc.growth_log_likelihood(tree, "free", mass_mode="mean")
        assert score == pytest.approx(np.log(2 / 3))


@pytest.mark.parametrize("blank", [None, pd.NaT, np.datetime64("NaT", "s")])
def test_a_blank_among_datetime_steps_is_named(blank):
    T = nxc.TreeArrays([-1, 0, 0], {"step": [*AUTUMN[:2], blank]})
    with pytest.raises(nxc.ParameterError, match="vertex 2 has no finite 'step'"):
        nxc.growth_log_likelihood(T, "free", mass_mode="mean")


@pytest.mark.parametrize(
    ("times", "kept"),
    [
        (np.array([1, 2**62 + 1]), [1, 2**62 + 1]),
        ([1, 2.5], [1.0, 2.5]),
        ([0.5, 2**62 + 1], ["0.5", str(2**62 + 1)]),
        (np.float32([0.1, 0.7]), [0.1, 0.7]),
        ([Decimal("0.1"), Decimal("0.25")], [0.1, 0.25]),
        ([Fraction(1, 3), Fraction(1, 2)], ["1/3", "1/2"]),
        (pd.to_datetime(["2024-01-01", "2024-01-02"]), ["2024-01-01", "2024-01-02"]),
        (NANOSECONDS[:2], [f"2024-01-01T00:00:00.00000000{i}" for i in (0, 2)]),
        ([HOUR, DAY], ["1 hours", "24 hours"]),
    ],
)
def test_times_survive_networkx_writers(times, kept):
    G = nxc.from_table(["b", "c"], ["a", "b"], times, missing_parents="root")
    assert [G.nodes[v].get("time") for v in "abc"] == [None, *kept]
    json.dumps([nx.adjacency_data(G)])
    for form in "graphml", "gexf", "gml":
        file = io.BytesIO()
        getattr(nx, f"write_{form}")(G, file)
        H = getattr(nx, f"read_{form}")(io.BytesIO(file.getvalue()))
        assert [str(H.nodes[v]["time"]) for v in "bc"] == list(map(str, kept))


@pytest.mark.parametrize("start", [0, -3, 2024, 1_700_000_000])
@pytest.mark.parametrize("parts", [10, 12, 11, 1000])
def test_a_time_at_the_start_of_a_step_is_in_it(start, parts):
    for offset in Fraction(0), Fraction(99, 100):
        exact = [0, *((k + offset) / parts for k in range(1, 3000))]
        times = [float(start + time) for time in exact]
        assert each(star(times, resolution=1 / parts)) == list(range(3000))


@pytest.mark.parametrize(
    ("times", "resolution", "steps"),
    [
        (np.float32([0, 0.3, 0.7]), 0.1, [0, 3, 7]),
        ([Decimal(0), Decimal("0.3")], 0.1, [0, 3]),
        ([Fraction(0), Fraction(2, 3)], Fraction(1, 3), [0, 2]),
        ([5, 6, 8], 0.1, [0, 10, 30]),
        ([2**62, 2**62 + 10**9 - 1, 2**62 + 10**9], 1e9, [0, 0, 1]),
        (NANOSECONDS, pd.Timedelta(2, "ns"), [0, 1, 0, 1]),
        (np.array(["1600", "2000"], "M8[D]"), pd.Timedelta("1D"), [0, 146_097]),
        ([HOUR, 2 * HOUR, DAY], np.timedelta64(90, "m"), [0, 0, 15]),
    ],
)
def test_resolution(times, resolution, steps):
    assert each(star(times, resolution=resolution)) == steps


@pytest.mark.parametrize("start", ["2024-03-29", "2024-10-25"])
@pytest.mark.parametrize("hour", [0, 23])
def test_days_follow_the_clocks(library, start, hour):
    first = datetime.datetime.fromisoformat(start).replace(hour=hour, tzinfo=DUBLIN)
    days = [first + k * DAY for k in range(5)]
    times = library([*days, days[-1] - HOUR / 60])
    assert each(star(times, resolution=DAY)) == [0, 1, 2, 3, 4, 3]


def test_a_repeated_hour_does_not_return_to_the_day_before():
    times = [AUTUMN[2] - DAY, *AUTUMN[1:]]
    assert each(star(times, resolution=DAY)) == [0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("times", "keywords", "message"),
    [
        ([0, 1], {"resolution": 0}, "resolution.* positive"),
        ([0, 1], {"resolution": DAY}, "must be a number"),
        ([0, 1], {"resolution": np.timedelta64(1, "ns")}, "must be a number"),
        ([0, 1], {"resolution": 1e-300}, "resolution must be coarser"),
        (AUTUMN[:2], {"resolution": 1}, "resolution must be a positive timedelta"),
        (AUTUMN[:2], {"resolution": -DAY}, "resolution must be a positive timedelta"),
        (AUTUMN[:2], {"resolution": np.timedelta64(1, "M")}, "fixed length"),
        ([datetime.time(1), datetime.time(2)], {"resolution": 1}, "numbers or date"),
        (None, {"resolution": 1}, "apply to times"),
        (None, {"early": "delay"}, "apply to times"),
        ([0, 1], {"early": "drop"}, "early must be one of"),
        ([0, 1], {"missing_parents": True}, "missing_parents must be one of"),
    ],
)
def test_bad_options(times, keywords, message):
    with pytest.raises(nxc.ParameterError, match=message):
        nxc.from_table([1, 2], [None, 1], times, **keywords)


def pairs(rows, times=None, **keywords):
    columns = zip(*(row.split(",") for row in rows.split(";")), strict=True)
    return nxc.from_table(*columns, times, **keywords)


def test_an_edge_list_gains_its_root():
    with pytest.raises(
        nxc.ParameterError, match=r"1 of its par.* 2 of its rows.*missing_parents"
    ):
        pairs("b,a;c,a;d,b")
    G = pairs("b,a;c, a;d,b", missing_parents="root")
    assert summary(G) == {"a": (None, -1), "b": ("a", 0), "c": ("a", 1), "d": ("b", 2)}
    assert list(G) == list("abcd")
    assert len(nxc.fit_growth(G).simulate(seed=1)) == 4


def test_deleted_posts_are_born_before_the_real_root():
    G = pairs("a,;b,x;c,a;d,y", [1, 2, 3, 9], missing_parents="root", resolution=2)
    assert summary(G) == {
        **{"x": (None, -1), "y": (None, -1), "a": (None, 0)},
        **{"b": ("x", 0), "c": ("a", 1), "d": ("y", 4)},
    }


def test_zero_for_no_parent():
    columns = [1, 2, 3], [0, 0, 1]
    with pytest.raises(nxc.ParameterError, match="missing_parents='blank'"):
        nxc.from_table(*columns)
    G = nxc.from_table(*columns, missing_parents="blank")
    assert summary(G) == {1: (None, 0), 2: (None, 1), 3: (1, 2)}
    assert nx.is_tree(nxc.from_table(*columns, missing_parents="root"))


@pytest.mark.parametrize("remedy", [None, "root", "blank"])
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("c1,t3_p;c2,t1_c1", "parent 't1_c1' in row 1 .* the id 'c1'"),
        ("t3_p,;c1,t3_p;c2,t1_c1", "parent 't1_c1' in row 2 .* the id 'c1'"),
        ("t1_c,p;t1_d,c", "parent 'p' in row 0 .* the id 't1_c'"),
        ("Ann,;Bo,Ann;Cy,bo", "parent 'bo' in row 2 .* the id 'Bo'"),
    ],
)
def test_parents_spelled_unlike_the_ids_never_load(rows, message, remedy):
    with pytest.raises(nxc.ParameterError, match=message):
        pairs(rows, missing_parents=remedy)


def test_newest_first():
    G = pairs("3,2;2,1;1,")
    assert summary(G) == {"1": (None, 0), "2": ("1", 1), "3": ("2", 2)}
    assert each(pairs("3,2;2,1", missing_parents="root")) == [-1, 0, 1]


@pytest.mark.parametrize("rows", ["c,b;a,;b,a;d,c", "c,b;b,a;d,c"])
def test_rows_in_no_order_are_undated(rows):
    G = pairs(rows, missing_parents="root")
    assert list(G.nodes.data()) == [(v, {"undated": True}) for v in "abcd"]
    assert list(G.edges) == [("b", "a"), ("c", "b"), ("d", "c")]


def test_early_children_are_counted():
    with pytest.raises(nxc.ParameterError, match=r"in 2 of the.*month.*early='delay'"):
        pairs("a,;b,a;c,b;d,a", [5, 4, 3, 6])


@pytest.mark.parametrize("reach", [1, 5, 500])
def test_a_delay_passes_down_to_all_descendants(reach):
    rng = np.random.default_rng(reach)
    parents = [-1, *(rng.integers(max(v - reach, 0), v) for v in range(1, 500))]
    times = rng.integers(1000, size=500)
    steps = (times - times.min()) // 7
    for v in range(1, 500):
        steps[v] = max(steps[v], steps[parents[v]])
    rows = rng.permutation(500)
    columns = rows, np.array(parents)[rows], times[rows]
    G = nxc.from_table(*columns, resolution=7, early="delay")
    assert each(G) == steps.tolist()
    assert each(G, "time") == times.tolist()


@pytest.mark.filterwarnings("error")
def test_a_pandas_column_with_a_zone_is_read_without_a_warning():
    times = pd.Series(pd.date_range("2020-06-01", periods=2, freq="ns", tz="CET"))
    G = nxc.from_table(["a", "b"], [None, "a"], times)
    assert G.nodes["b"] == {"step": 1, "time": "2020-05-31T22:00:00.000000001Z"}


def test_a_list_of_citations_is_pointed_to_a_network():
    with pytest.raises(nxc.ParameterError, match=r"duplicate.*nx\.DiGraph"):
        nxc.from_table(["b", "c", "c"], ["a", "a", "b"])
