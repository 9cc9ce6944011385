import random

import numpy as np
import pytest

from pysvm.data import grid


@pytest.mark.parametrize("mixer", [grid._MIXER, np.uint64(0)], ids=["hashed", "all colliding"])
def test_distinct_texts_come_in_order_of_appearance(mixer, monkeypatch):
    monkeypatch.setattr(grid, "_MIXER", mixer)
    words = ["é" * 4, *("a" * size + end for size in range(40) for end in ("", "b"))]
    texts = random.Random(0).choices(words, k=2000)
    codes, found = grid.Grid.of([text] for text in texts).column(0).distinct()
    assert found == list(dict.fromkeys(texts))
    assert [found[code] for code in codes] == texts
