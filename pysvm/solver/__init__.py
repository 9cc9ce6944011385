"""The dual problem and how to solve it. Nothing here knows of labels, classes, files or pages."""

from pysvm.solver.feasible import feasible_start
from pysvm.solver.gram import Gram
from pysvm.solver.memory import Memory
from pysvm.solver.problem import Dual, Settings, Solution, Stop
from pysvm.solver.solve import lockstep_width, solve
from pysvm.solver.tasks import PAUSE, Progress, Task, drive, finish, gather

__all__ = [
    "PAUSE",
    "Dual",
    "Gram",
    "Memory",
    "Progress",
    "Settings",
    "Solution",
    "Stop",
    "Task",
    "drive",
    "feasible_start",
    "finish",
    "gather",
    "lockstep_width",
    "solve",
]
