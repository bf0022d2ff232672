"""A random model with hundreds of when-clauses, and the instants at which each fires, from closed forms.

The operands rise, swing, fall back by a reinit(), and leap with a discrete value. The thresholds are literals,
parameters and discrete values that move once; some are equal. The model runs from time 0 to 1.
"""
from __future__ import annotations

import math
import random
from dataclasses import dataclass

SWING, TOOTH, LEAP_TIME = 9.0, 0.37, 0.45
RATE = 1.25  # The parameter `rate`.
OPERANDS = ["time", "ramp", "wave", "saw", "leap"]


def operand_at(name: str, time: float, rate: float) -> float:
    return {"time": time, "ramp": rate * time, "wave": 0.5 + 0.5 * math.sin(SWING * time), "saw": time / TOOTH % 1,
            "leap": 0.4 * time + (0.5 if time > LEAP_TIME else 0)}[name]


def meetings(name: str, level: float, rate: float) -> list[float]:
    """Among these are all the times at which the operand reaches the level or jumps."""
    angle = math.asin(2 * level - 1)
    return {"time": [level], "ramp": [level / rate],
            "wave": [(each + 2 * math.pi * turn) / SWING for each in (angle, math.pi - angle) for turn in (0, 1, 2)],
            "saw": [(tooth + part) * TOOTH for tooth in (0, 1, 2) for part in (level, 1)],
            "leap": [level / 0.4, (level - 0.5) / 0.4, LEAP_TIME]}[name]


@dataclass
class Comparison:
    operand: str
    operator: str
    level: float
    kind: str  # Of the threshold.
    later: float  # A discrete threshold moves to this level...
    moves: float  # ...at this time.
    mirrored: bool

    def declarations(self, i: int) -> str:
        return {"literal": "", "parameter": f"parameter Real level{i} = {self.level};",
                "discrete": f"Real level{i} = if time > {self.moves} then {self.later} else {self.level};"}[self.kind]

    def condition(self, i: int) -> str:
        level = self.level if self.kind == "literal" else f"level{i}"
        opposite = self.operator.translate(str.maketrans("<>", "><"))
        return f"{level} {opposite} {self.operand}" if self.mirrored else f"{self.operand} {self.operator} {level}"

    def holds(self, time: float, rate: float) -> bool:
        level = self.later if self.kind == "discrete" and time > self.moves else self.level
        return (operand_at(self.operand, time, rate) > level) == self.operator.startswith(">")

    def instants(self, rate: float) -> list[float]:
        found = [self.moves, *meetings(self.operand, self.level, rate), *meetings(self.operand, self.later, rate)]
        times = [0, *sorted({time for time in found if 0 < time < 1}), 1]
        truths = [self.holds((begin + end) / 2, rate) for begin, end in zip(times, times[1:])]
        return [time for time, before, after in zip(times[1:], truths, truths[1:]) if after and not before]


@dataclass
class Sampler:
    start: float
    interval: float

    def declarations(self, i: int) -> str:
        return ""

    def condition(self, i: int) -> str:
        return f"sample({self.start}, {self.interval})"

    def instants(self, rate: float) -> list[float]:
        return [self.start + tick * self.interval for tick in range(math.ceil((1 - self.start) / self.interval))]


class Clauses:
    """Clause i counts its instants in count[i], and notes the last in last[i]. echo[i] follows count[i] through pre(),
    every tenth clause adds to tally[i] by a reinit(), and `area` is the integral of all the counts."""

    def __init__(self, seed: int, size: int = 200):
        chance = random.Random(seed)
        shared = [chance.uniform(0.02, 0.98) for _ in range(5)]

        def level() -> float:
            return chance.choice(shared) if chance.random() < 0.15 else chance.uniform(0.02, 0.98)

        def clause() -> Comparison | Sampler:
            if chance.random() < 0.1:
                return Sampler(level(), chance.uniform(0.1, 0.5))
            return Comparison(chance.choice(OPERANDS), chance.choice([">", ">=", "<", "<="]), level(),
                              chance.choice(["literal", "parameter", "discrete"]), level(), chance.uniform(0.02, 0.98),
                              chance.random() < 0.5)

        self.clauses = [clause() for _ in range(size)]

    def text(self) -> str:
        size = len(self.clauses)
        declarations, equations = [], []
        for i, clause in enumerate(self.clauses, 1):
            declarations.append(clause.declarations(i))
            action = ""
            if i % 10 == 0:
                action = f"reinit(tally[{i // 10}], pre(tally[{i // 10}]) + 1);"
            equations.append(f"when {clause.condition(i)} then count[{i}] = pre(count[{i}]) + 1; last[{i}] = time; "
                             f"{action} end when;")
        return "\n".join([
            "model Clauses", f"parameter Real rate = {RATE};",
            "Real ramp(start = 0, fixed = true), wave(start = 0.5, fixed = true), saw(start = 0, fixed = true);",
            f"Real leap = 0.4*time + (if time > {LEAP_TIME} then 0.5 else 0);",
            f"output Real area(start = 0, fixed = true), tally[{size // 10}](each start = 0, each fixed = true);",
            f"discrete output Real count[{size}](each start = 0, each fixed = true);",
            f"discrete output Real last[{size}](each start = 0, each fixed = true);",
            f"output Real echo[{size}] = pre(count);", *declarations, "equation", "der(ramp) = rate;",
            f"der(wave) = 0.5*{SWING}*cos({SWING}*time);", f"der(saw) = 1/{TOOTH};",
            "when saw > 1 then reinit(saw, 0); end when;", "der(area) = sum(count);",
            f"der(tally) = zeros({size // 10});", *equations, "end Clauses;"])

    def finals(self, rate: float = RATE) -> dict[str, float]:
        values = {"area": 0.0}
        for i, clause in enumerate(self.clauses, 1):
            instants = clause.instants(rate)
            values[f"count[{i}]"] = values[f"echo[{i}]"] = len(instants)
            values[f"last[{i}]"] = max(instants, default=0)
            if i % 10 == 0:
                values[f"tally[{i // 10}]"] = len(instants)
            values["area"] += sum(1 - instant for instant in instants)
        return values
