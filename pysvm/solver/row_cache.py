"""Products with rows of the Gram matrix, keeping those that are dearer to compute than to read."""

from collections.abc import Iterator

import numpy as np

from pysvm.arrays import Flags, Floats, Indices
from pysvm.lifting import TILE_ENTRIES, spans
from pysvm.products import IN_BROWSER, weighted_sum
from pysvm.solver import costs
from pysvm.solver.gram import FactorGram, Gram, StoredGram, gather
from pysvm.solver.sharing import shared, shared_sum, summed
from pysvm.solver.tasks import PAUSE, Task

WORTH_KEEPING = 5 * costs.ELEMENT


class RowCache:
    """Holds at most `budget` bytes of rows, and drops the least recently used first."""

    def __init__(self, gram: Gram, budget: int) -> None:
        self.gram, self.budget = gram, budget
        useful = gram.entry_cost > WORTH_KEEPING and not isinstance(gram, FactorGram | StoredGram)
        self._row_bytes = gram.size * np.dtype(gram.dtype).itemsize
        self._capacity = min(gram.size, budget // self._row_bytes) if useful else 0
        self._clear()

    def _clear(self) -> None:
        self._used = self._clock = 0
        self._store = np.empty((0, self.gram.size), self.gram.dtype)
        if self._capacity:
            self._slot_of = np.full(self.gram.size, -1)
            self._row_in = np.zeros(self._capacity, np.intp)
            self._last_use = np.zeros(self._capacity, np.intp)

    def give_way(self) -> None:
        """Keep no more rows, so that a block can have the budget."""
        self._capacity = 0
        self._clear()

    def product_cost(self, count: int) -> float:
        """Seconds for a product with this many rows that have been used before."""
        if isinstance(self.gram, FactorGram):
            return float(self.gram.size * self.gram.rank * costs.ELEMENT)
        kept = min(count, self._capacity)
        return self.gram.size * (kept * costs.ELEMENT + (count - kept) * self.gram.entry_cost)

    def product(
        self, rows: Indices, weights: Floats, columns: Indices | None = None
    ) -> Task[Floats]:
        """weights @ K[rows] in float64, over the given columns or all. The rows are distinct."""
        gram = self.gram
        if isinstance(gram, FactorGram):
            values = np.asarray(gram.factor @ gram.combine(rows, weights))
            return values if columns is None else values[columns]

        if len(rows) > 48 and (gram.dtype == np.float32 or len(rows) > 512):
            order = _balanced_order(weights)
            rows, weights = rows[order], weights[order]
        weights = weights.astype(gram.dtype)
        if isinstance(gram, StoredGram):
            values = gram.product(rows, weights)
            return values if columns is None else values[columns]
        total = np.zeros(gram.size if columns is None else len(columns))
        self._clock += 1
        if self._used:
            slots = self._slot_of[rows]
            kept = slots >= 0
            from_store = self._stored_product(slots[kept], weights[kept])
            total += from_store if columns is None else from_store[columns]
            rows, weights = rows[~kept], weights[~kept]

        slots = self._claim_slots(rows) if self._capacity and columns is None else rows[:0]

        def add(span: slice, sums: Floats) -> Task[None]:
            own, factors, places, spent = rows[span], weights[span], slots[span], 0.0
            for down, across, tile in (
                gram.tiles(own) if columns is None else gram.across(own, columns)
            ):
                sums[across] += weighted_sum(factors[down], tile)
                if len(keeping := places[down]):
                    self._store[keeping, across] = tile[: len(keeping)]
                spent += tile.size * gram.entry_cost
                if spent > costs.SLICE:
                    spent = 0.0
                    yield PAUSE

        yield from summed(add, gram, len(rows), total)
        return total

    def square(self, rows: Indices) -> Task[Floats]:
        """K[rows][:, rows] as a new array."""
        gram = self.gram
        if not self._used or not gram.is_dear:
            return (yield from computed_square(gram, rows))
        slots = self._slot_of[rows]
        kept, fresh = np.flatnonzero(slots >= 0), np.flatnonzero(slots < 0)
        if len(fresh) > 2 * len(kept):
            return (yield from computed_square(gram, rows))
        block = np.empty((len(rows), len(rows)), gram.dtype)
        for span in self._batches(len(kept)):
            block[kept[span]] = gather(self._store, slots[kept[span]], rows)
        if len(fresh):
            # The fresh rows, with their columns in the order (kept, fresh), then put back in order.
            known, order = gather(block, kept, fresh).T, np.concatenate([kept, fresh]).argsort()
            rest = yield from computed_square(gram, rows[fresh])
            for span in spans(len(fresh), max(4, 2 * TILE_ENTRIES // len(rows))):
                block[fresh[span]] = np.hstack([known[span], rest[span]])[:, order]
        return block

    def subset(self, rows: Indices, likely_to_move: Flags) -> "RowCache":
        """A cache for these rows alone, which shares this one's budget and starts from its rows."""
        gram = self.gram.subset(rows)
        spare = self.budget - self._used * self._row_bytes
        wanted = min(gram.size**2 * np.dtype(gram.dtype).itemsize, self.budget // 2)
        if spare < wanted:
            self._clear()
            spare = self.budget
        child = RowCache(gram, spare)
        if self._used and child._capacity:
            slots = self._slot_of[rows]
            inherited = np.flatnonzero((slots >= 0) & likely_to_move)
            places = child._claim_slots(inherited)
            for span in self._batches(len(places)):
                child._store[places[span]] = gather(self._store, slots[inherited[span]], rows)
        return child

    def _batches(self, count: int) -> Iterator[slice]:
        return spans(count, max(4, TILE_ENTRIES // self.gram.size))

    def _stored_product(self, slots: Indices, weights: Floats) -> Floats:
        self._last_use[slots] = self._clock
        if 2 * len(slots) > self._used:
            # Reading a few idle rows costs less than copying the wanted ones out.
            spread = np.zeros(self._used, weights.dtype)
            spread[slots] = weights
            return shared_sum(spread, self._store[: self._used])
        total = np.zeros(self.gram.size, weights.dtype)
        for span in self._batches(len(slots)):
            total += weighted_sum(weights[span], self._store.take(slots[span], axis=0))
        return total

    def _claim_slots(self, rows: Indices) -> Indices:
        """Slots for as many of the leading rows as fit."""
        if not self._used:
            self._store = np.empty((self._capacity, self.gram.size), self.gram.dtype)
        count = min(len(rows), self._capacity)
        vacant = min(count, self._capacity - self._used)
        slots = np.arange(self._used, self._used + vacant)
        if count > vacant:
            stale = np.argsort(self._last_use[: self._used], kind="stable")[: count - vacant]
            self._slot_of[self._row_in[stale]] = -1
            slots = np.concatenate([slots, stale])
        self._used += vacant
        self._slot_of[rows[:count]] = slots
        self._row_in[slots] = rows[:count]
        self._last_use[slots] = self._clock
        return slots


def _balanced_order(weights: Floats) -> Indices:
    """An order that keeps the running sum near zero. Rounding errors grow with the running sum."""
    total, size = weights.cumsum(), np.abs(weights).cumsum()
    return np.argsort(size + np.sign(weights) * total)


def computed_square(gram: Gram, rows: Indices) -> Task[Floats]:
    """K[rows][:, rows], with pauses if it is large."""
    size = len(rows)
    quick = size**2 <= 2 * TILE_ENTRIES and size**2 * gram.entry_cost < costs.SLICE / 8
    if quick or isinstance(gram, StoredGram):
        return gram.block(rows, rows)
    block = np.empty((size, size), gram.dtype)

    def fill(span: slice) -> Task[None]:
        for down, across, tile in gram.across(rows[span], rows):
            block[span][down, across] = tile
        yield PAUSE

    # Copying half of the entries is cheaper than computing them. Long bands alternate with short.
    bands = list(spans(size, 64 if IN_BROWSER else max(64, size // 8)))
    bands = [bands[~(at // 2) if at % 2 else at // 2] for at in range(len(bands))]

    def mirror(span: slice) -> Task[None]:
        for band in bands[span]:
            strip = gram.block(rows[band], rows[band.start :])
            block[band, band.start :], block[band.start :, band] = strip, strip.T
            yield PAUSE

    if gram.is_dear:
        yield from shared(mirror, gram, len(bands), size**2 // 2)
    else:
        yield from shared(fill, gram, size, size**2)
    return block
