"""Solving each part of a job by itself, in lockstep with the others, unless a crowd has done it."""

from collections.abc import Mapping, Sequence

from pysvm.estimators import stops
from pysvm.estimators.class_pairs import ClassPairs
from pysvm.estimators.formulations import Answer, Problem, Solver
from pysvm.estimators.job import Job
from pysvm.estimators.starts import Hint
from pysvm.solver import Stop, Task, gather


def solve_parts(
    job: Job, solve: Solver, hints: Sequence[Hint | None], begun: Mapping[int, Answer]
) -> Task[list[Answer]]:
    """An answer for each part. `begun` has those from crowds, which may have stopped short."""
    limit = job.budget.settings.max_steps
    answers = {
        at: answer
        for at, answer in begun.items()
        if answer.stop == Stop.CONVERGED or (limit is not None and answer.steps >= limit)
    }
    if left := [at for at in range(len(job.parts)) if at not in answers]:
        alone = _Alone(job, solve)
        tasks = [alone.answer(at, hints[at], begun.get(at)) for at in left]
        answers.update(zip(left, (yield from gather(tasks, alone.width)), strict=True))
    return [answers[at] for at in range(len(job.parts))]


class _Alone:
    """Solves `width` parts at a time."""

    def __init__(self, job: Job, solve: Solver) -> None:
        self._job, self._solve = job, solve
        self._pairs = pairs = ClassPairs.of(job)
        self.width, self._budget = (pairs.width, pairs.budget) if pairs else job.divide()

    def answer(self, at: int, hint: Hint | None, begun: Answer | None) -> Task[Answer]:
        job, pairs = self._job, self._pairs
        part, gram, weights = job.parts[at], job.gram, job.data.weights
        if len(part.targets) < gram.size:
            gram = (yield from pairs.gram_of(part)) if pairs else gram.subset(part.rows)
            weights = weights[part.rows]
        budget = self._budget._replace(memory=job.memories[at] if job.memories else None)
        if begun:
            hint, budget = Hint(begun.coefficients, begun.C, 1.0), budget.after(begun.steps)
        answer = yield from self._solve(Problem(gram, part.targets, weights, budget, hint))
        stops.raise_if_failed(answer, part, job.data, job.kernel)
        answer.steps += begun.steps if begun else 0
        return answer
