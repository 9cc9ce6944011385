"""Which pairs of classes are small enough for a crowd, and which of those share a table."""

from collections.abc import Sequence

from pysvm.arrays import is_sparse
from pysvm.estimators.training_set import Part
from pysvm.solver import Gram
from pysvm.solver.gram import FactorGram

# On more rows, a working set saves more than its planning costs.
MOST_ROWS = 400
MOST_ROWS_OF_FEATURES = 2000
# With fewer rows a feature than this, classes separate easily, and pair steps are the quicker.
FEW_FEATURES, MANY_FEATURES, ROWS_A_FEATURE = 32, 128, 8
# A limit this low asks for a quick draft, which pair steps from a warm start give sooner.
HURRIED_STEPS = 200
# A table of features should stay in the processor's cache.
MOST_VARIABLES = 12_000
# The shortest row of a table, as a share of the longest, less a few places.
LEAST_FILL, SPARE_PLACES = 0.65, 20


class SmallPairs:
    def __init__(self, parts: Sequence[Part], gram: Gram, max_steps: int | None) -> None:
        self.features: FactorGram | None = None
        """The Gram matrix, if its features are few enough to solve on."""
        self.sizes: dict[int, int] = {}
        """By position among the parts."""
        if len(parts) < 3 or len(parts[0].runs) != 2:
            return
        sizes = [len(part.targets) for part in parts]
        few = min(max(FEW_FEATURES, sum(sizes) / len(sizes) / ROWS_A_FEATURE), MANY_FEATURES)
        if isinstance(gram, FactorGram) and gram.rank <= few and not is_sparse(gram.factor):
            self.features = gram if max_steps is None or max_steps > HURRIED_STEPS else None
        most = MOST_ROWS_OF_FEATURES if self.features else MOST_ROWS
        self.sizes = {at: size for at, size in enumerate(sizes) if size <= most}

    @property
    def entries(self) -> int:
        """How many kernel values their matrices hold."""
        return 0 if self.features else sum(size * size for size in self.sizes.values())

    def groups(self, most_entries: int) -> list[list[int]]:
        """Their positions in groups of like size, each from its largest down."""
        groups: list[list[int]] = []
        places = width = 0
        for at in sorted(self.sizes, key=self.sizes.__getitem__, reverse=True):
            if places <= 0 or self.sizes[at] < LEAST_FILL * width - SPARE_PLACES:
                width = self.sizes[at]
                places = (MOST_VARIABLES if self.features else most_entries // width) // width
                groups.append([])
            groups[-1].append(at)
            places -= 1
        return groups
