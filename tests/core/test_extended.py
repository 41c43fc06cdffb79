import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nx_clustertree.core import extended

logs = st.floats(-2000, 2000) | st.sampled_from([-np.inf, -1e7, -660.0, 660.0])


@settings(max_examples=300)
@given(logs, logs | st.floats(-30, 30), st.booleans())
def test_arithmetic_matches_logarithms(x, y, close):
    y = x + y if close else y
    a, b = extended.from_logs(np.array([x, y])).tolist()
    assert a == pytest.approx(extended.from_log(x), rel=1e-15)
    assert extended.to_logs(np.array([a, b])) == pytest.approx([x, y], abs=1e-11)
    assert extended.to_log(extended.add(a, b)) == pytest.approx(
        np.logaddexp(x, y), abs=1e-9, rel=1e-14
    )
    if b and x <= y:
        assert extended.ratio(a, b) == pytest.approx(
            np.exp(x - y), rel=1e-9, abs=1e-280
        )
    with np.errstate(over="ignore"):
        assert extended.to_floats(np.array([a])) == pytest.approx(
            np.exp(x), rel=1e-9, abs=1e-320
        )
