import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy import integrate, stats

import nx_clustertree as nxc
from nx_clustertree.figures.simplex import CORNERS
from tests.figures.artists import color_at, find, legend_labels, render


def marginals(masses, law="gamma", **options):
    return nxc.plot_mass_marginals(nxc.normalized_mass(masses, law), **options)


def test_dirichlet_marginals_are_betas_and_are_shown_whole():
    ax = marginals([1, 2, 30])
    for line, shape in zip(ax.lines, [1, 2, 30], strict=True):
        p, density = line.get_data()
        assert density == pytest.approx(stats.beta(shape, 33 - shape).pdf(p))
        assert density.max() < ax.get_ylim()[1]


@pytest.mark.parametrize(("shapes", "law"), [([1, 5], "levy"), ([0.1, 0.3], "gamma")])
def test_poles_leave_the_plot_and_the_middle_stays_readable(shapes, law):
    ax = marginals(shapes, law)
    top = ax.get_ylim()[1]
    for line in ax.lines:
        p, density = line.get_data()
        assert min(density[0], density[-1]) > top
        assert top / 30 < np.interp(0.5, p, density) < top


@pytest.mark.parametrize("shapes", [[1e6, 3e5], [1, 1e5], [4e5, 4e5]])
def test_a_narrow_peak_is_not_missed(shapes):
    p, density = marginals(shapes).lines[0].get_data()
    assert integrate.trapezoid(density, p) == pytest.approx(1, abs=0.02)


def test_the_logit_plot_is_a_density_of_log_odds():
    ax = marginals([1, 5], "levy", logit=True)
    p, density = ax.lines[0].get_data()
    assert integrate.trapezoid(density, np.log(p / (1 - p))) == pytest.approx(1, 0.02)
    assert ax.get_xscale() == "logit"
    assert density.max() < ax.get_ylim()[1]


def test_equal_shares_have_one_curve_and_constant_ones_none():
    ax = marginals([0, 2, 1, 1, 1, 1, 1])
    assert legend_labels(ax) == ["$p_{1}$", "$p_{2}$, $p_{3}$, $p_{4}$ and 2 more"]


def test_shares_can_be_chosen_and_added_to():
    top = marginals(range(1, 30), shares=[3]).get_ylim()[1]
    ax = marginals([2, 2], shares=[0])
    assert legend_labels(ax) == ["$p_{3}$", "$p_{0}$"]
    assert ax.get_ylim()[1] == top
    assert ax.get_xlim()[1] > 1


def test_plots_leave_the_global_random_state_alone():
    before = np.random.get_state()[1:3]  # noqa: NPY002
    marginals([1, 2])
    np.testing.assert_equal(np.random.get_state()[1:3], before)  # noqa: NPY002


@pytest.mark.parametrize(
    ("masses", "law"),
    [
        ([2, 3, 7], "gamma"),
        ([0.1, 0.2, 0.7], "gamma"),
        ([1, 2, 4], "levy"),
        ([3000, 5000, 9000], "gamma"),
        ([stats.lognorm(1), stats.expon(), stats.gamma(3)], "gamma"),
    ],
)
def test_contours_lie_where_the_density_has_their_level(masses, law):
    P = nxc.normalized_mass(masses, law)
    bands = find(nxc.plot_simplex(P), "density")
    checked = 0
    bounds = [-np.inf, *bands.levels, np.inf]
    for i, path in enumerate(bands.get_paths()):
        xy = path.vertices[path.codes != path.CLOSEPOLY][::7] if len(path) else []
        p = np.linalg.solve(CORNERS[1:].T, np.reshape(xy, (-1, 2)).T).T
        p = np.column_stack([1 - p.sum(axis=1), p])
        logs = P.logpdf(p[p.min(axis=1) > 0.02])
        error = np.minimum(abs(logs - bounds[i]), abs(logs - bounds[i + 1]))
        assert (error < 0.05).all()
        checked += len(error) > 0
    assert checked >= 6


def test_corners_bear_their_shares_names():
    ax = nxc.plot_simplex(nxc.normalized_mass([1, 6, 1]))
    spot = {text.get_text(): np.array(text.xy) for text in ax.texts}
    names = np.array([spot[f"$p_{{{i}}}$"] for i in range(3)])
    image = render(ax)
    inside = 0.75 * names + 0.25 * names.mean(axis=0)
    assert np.argmax([color_at(ax, image, xy).sum() for xy in inside]) == 1


def test_a_flat_density_is_one_band_in_the_users_colormap():
    with mpl.rc_context({"image.cmap": "gray"}):
        bands = find(nxc.plot_simplex(nxc.normalized_mass([1, 1, 1])), "density")
    assert sum(len(path) > 0 for path in bands.get_paths()) == 1
    assert np.ptp(bands.get_facecolor()[:, :3], axis=1).max() == 0


@pytest.mark.parametrize("law", ["gamma", "levy"])
@pytest.mark.parametrize(
    "shapes", [[1e-6] * 3, [1e6] * 3, [1e-6, 1, 1e6], [1, 1, 1e4], [1e-3, 1e5, 1e5]]
)
def test_extreme_shapes_get_a_usable_scale(shapes, law):
    P = nxc.normalized_mass(shapes, law)
    levels = find(nxc.plot_simplex(P), "density").levels
    assert len(levels) > 2
    assert np.isfinite(levels).all()
    for logit in False, True:
        ax = nxc.plot_mass_marginals(P, logit=logit, ax=plt.figure().gca())
        assert 1e-9 < ax.get_ylim()[1] < np.inf
