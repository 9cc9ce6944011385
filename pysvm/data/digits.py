"""From the digits of many cells at once to correctly rounded floats."""

import numpy as np

from pysvm.arrays import Flags, Floats, Indices

# As many as always fit into 64 bits.
MOST_DIGITS = 19
# The powers of ten that are exact in float64, and NaN for all beyond.
_POWERS = np.array([*(float(10**power) for power in range(23)), np.nan])


def whole_numbers(digits: Indices, is_digit: Flags) -> Indices:
    """What the digits spell in each column, whatever lies between them. `digits` is overwritten.

    Neighbouring rows are joined in rounds, so most of the work is done on narrow integers.
    """
    digits *= is_digit.view(np.uint8)
    shifts = is_digit.view(np.uint8) * np.uint8(9)
    shifts += 1
    size = 1
    while len(digits) > 1:
        digits, shifts = (part.astype(f"u{size}", copy=False) for part in (digits, shifts))
        odd = len(digits) % 2
        digits[odd + 1 :: 2] += digits[odd::2] * shifts[odd + 1 :: 2]
        shifts[odd + 1 :: 2] *= shifts[odd::2]
        digits, shifts, size = digits[1 - odd :: 2], shifts[1 - odd :: 2], min(2 * size, 8)
    return np.asarray(digits[0])


def scaled(wholes: Indices, places: Indices) -> Floats:
    """`wholes / 10**places`, correctly rounded, or NaN in the rare cases where that is not sure."""
    values = wholes.astype(np.float64)
    divisors = _POWERS.take(places, mode="clip")
    # With exact operands, one division or multiplication is correctly rounded.
    inexact = np.flatnonzero(values >= 2.0**53)
    values /= divisors
    if places.min(initial=0) < 0:
        values *= _POWERS.take(-places, mode="clip")
    if len(inexact):
        quotients = _long_quotients(wholes[inexact], divisors[inexact])
        values[inexact] = np.where(places[inexact] < 0, np.nan, quotients)
    return values


def _long_quotients(wholes: Indices, divisors: Floats) -> Floats:
    """Divide the nearest float, and correct the quotient by the exact remainder."""
    nearest = np.minimum(wholes.astype(np.float64), 10.0**MOST_DIGITS)
    excess = (wholes - nearest.astype(np.uint64)).view(np.int64)
    quotients = nearest / divisors
    product, error = _exact_product(quotients, divisors)
    correction = (nearest - product - error + excess) / divisors
    # The correction is itself rounded, which matters only next to a tie.
    low, high = (quotients + correction * (1 + doubt) for doubt in (-(2.0**-40), 2.0**-40))
    return np.where(low == high, low, np.nan)


def _exact_product(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """Dekker's product: the rounded result, and what rounding took from it."""
    (a_high, a_low), (b_high, b_low), product = _halves(a), _halves(b), a * b
    return product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low


def _halves(values: Floats) -> tuple[Floats, Floats]:
    spread = values * (2.0**27 + 1)
    high = spread - (spread - values)
    return high, values - high
