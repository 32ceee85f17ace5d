"""Regions of paths."""

import os

from hypothesis import given
from hypothesis import strategies as st

from dupfinder.engine.paths import Region, is_within

names = st.sampled_from(["a", "a b", "a.b", "a0", "b"])
paths = st.lists(names, max_size=3).map(lambda parts: os.sep + os.sep.join(parts))


@given(st.lists(paths, max_size=5), st.lists(paths, min_size=1, max_size=4))
def test_a_region_is_its_paths_and_all_below_them(tops, asked):
    region = Region(tops)
    inside = [any(is_within(path, top) for top in tops) for path in asked]
    assert [path in region for path in asked] == inside
    assert region.touches(min(asked), max(asked)) or not any(inside)
