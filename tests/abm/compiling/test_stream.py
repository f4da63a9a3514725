import numba
import numpy as np
import pytest
from scipy import stats

from pokerlab.abm.compiling.stream import STREAM, Stream, derive, fair_word, next_word, pick, start

MASK = 2**64 - 1
# A chi-squared test fails a good generator this rarely, which is about 4 standard errors.
RARE = 1e-4


def test_the_seeding_is_split_mix_64():
    """The first outputs that Vigna's splitmix64.c gives for the seed 1234567."""
    rng = Stream(1234567)
    assert (rng.state0 & MASK, rng.state1 & MASK) == (6457827717110365317, 3203168211198807973)


def test_the_words_are_xoroshiro128_plus_plus():
    def rotated(word, bits):
        return (word << bits | word >> 64 - bits) & MASK

    rng = Stream(5)
    a, b = rng.state0 & MASK, rng.state1 & MASK
    for _ in range(1000):
        assert next_word(rng) & MASK == (rotated(a + b & MASK, 17) + a) & MASK
        b ^= a
        a, b = rotated(a, 49) ^ b ^ (b << 21 & MASK), rotated(b, 28)


@pytest.mark.slow
def test_every_method_draws_the_same_compiled_and_interpreted():
    def draws(rng):
        whole = rng.integers(7), rng.integers(-3, 10**15), rng.randint(1, 6), rng.choice((4, 5, 9))
        return whole, rng.random(), rng.uniform(2.0, 5.0)

    record, compiled, plain = np.zeros(1, STREAM)[0], numba.njit(draws), Stream(9)
    start(record, 9)
    assert [compiled(record) for _ in range(50)] == [draws(plain) for _ in range(50)]


def test_ranges_include_what_numpy_and_random_include():
    rng = Stream(1)
    assert {rng.integers(3) for _ in range(200)} == {0, 1, 2}
    assert {rng.integers(2, 4) for _ in range(200)} == {2, 3}
    assert {rng.randint(2, 4) for _ in range(200)} == {2, 3, 4}
    assert stats.kstest([rng.random() for _ in range(5000)], "uniform").pvalue > RARE
    with pytest.raises(ValueError, match="empty"):
        rng.integers(5, 5)


def test_a_huge_range_has_no_bias():
    """Without redrawing, the three remainders would come in the ratio 3 : 3 : 2."""
    count, rng = 3 * 2**61, Stream(2)
    remainders = [pick(fair_word(rng, count), count)[0] % 3 for _ in range(6000)]
    assert stats.chisquare(np.bincount(remainders)).pvalue > RARE


@pytest.mark.parametrize(
    "seed_of",
    [
        lambda n: n,
        lambda n: derive(n, 0),
        lambda n: derive(1, n),
        lambda n: derive(derive(1, n), 0),
    ],
    ids=["seeds", "one match of each seed", "matches", "rounds"],
)
def test_neighbouring_streams_are_unrelated(seed_of):
    streams = [Stream(seed_of(n)) for n in range(8000)]
    draws = np.array([[rng.integers(8) for _ in range(3)] for rng in streams])
    for mine in range(3):
        for theirs in range(3):
            pairs = 8 * draws[0::2, mine] + draws[1::2, theirs]
            assert stats.chisquare(np.bincount(pairs, minlength=64)).pvalue > RARE


def test_no_two_places_share_a_seed():
    assert len({derive(seed, place) for seed in range(200) for place in range(200)}) == 200 * 200
