"""The parts of the explorer's reading that need no study."""

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from wordtide.explorer.answers.collocates import log_likelihood
from wordtide.explorer.reading.lines import page_of
from wordtide.explorer.reading.spool import Spool


def test_the_log_likelihood_is_scipys_with_a_sign():
    found = log_likelihood(np.array([30, 1]), 200, np.array([100, 900]), 10_000)
    tables = [[30, 170], [70, 9730]], [[1, 199], [899, 8901]]
    expected = [chi2_contingency(table, correction=False, lambda_="log-likelihood")[0] for table in tables]
    assert found == pytest.approx([expected[0], -expected[1]])


def test_an_array_that_outgrows_its_room_lies_on_disk_with_no_name(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    spool = Spool(np.int32, room=100)
    for piece in np.split(np.arange(90), 9):
        spool.append(piece)
    whole = spool.finished()
    assert isinstance(whole.base, np.memmap)
    assert (whole.tolist(), list(tmp_path.iterdir())) == (list(range(90)), [])


def test_a_page_is_that_of_a_stable_sort():
    keys = np.random.default_rng(0).integers(0, 9, 200)
    for offset in (0, 17, 195, 200):
        assert (
            page_of(keys, offset, 20).tolist()
            == np.argsort(keys, kind="stable")[offset : offset + 20].tolist()
        )
