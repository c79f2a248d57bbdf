"""Discrete-event simulation of a repair shop, with generator processes scheduled on a heap."""
from __future__ import annotations

import heapq
import math
import random
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field


class Command(ABC):
    @abstractmethod
    def apply(self, sim: Simulation, process: Iterator[Command]) -> None:
        """Arrange for the process to be resumed."""


@dataclass(order=True)
class Wakeup:
    key: float
    serial: int
    process: Iterator[Command] = field(compare=False, repr=False)


class Simulation:
    def __init__(self) -> None:
        self.now: float = 0.0
        self.serial = 0
        self._agenda: list[Wakeup] = []

    def ticket(self, key: float, process: Iterator[Command]) -> Wakeup:
        self.serial += 1
        return Wakeup(key, self.serial, process)

    def schedule(self, process: Iterator[Command], delay: float = 0.0) -> None:
        heapq.heappush(self._agenda, self.ticket(self.now + delay, process))

    def run(self, until: float = math.inf) -> None:
        while self._agenda and self._agenda[0].key <= until:
            wakeup = heapq.heappop(self._agenda)
            self.now = wakeup.key
            if (command := next(wakeup.process, None)) is not None:
                command.apply(self, wakeup.process)


@dataclass
class Hold(Command):
    minutes: float

    def apply(self, sim: Simulation, process: Iterator[Command]) -> None:
        sim.schedule(process, self.minutes)


@dataclass
class Acquire(Command):
    resource: Resource
    priority: int = 0

    def apply(self, sim: Simulation, process: Iterator[Command]) -> None:
        if self.resource.free > 0:
            self.resource.free -= 1
            sim.schedule(process)
        else:
            heapq.heappush(self.resource.waiting, sim.ticket(-self.priority, process))
            self.resource.longest = max(self.resource.longest, len(self.resource.waiting))


class Resource:
    def __init__(self, sim: Simulation, capacity: int) -> None:
        self.sim = sim
        self.capacity = self.free = capacity
        self.waiting: list[Wakeup] = []
        self.longest = 0
        self.busy = 0.0

    def use(self, minutes: float, priority: int = 0) -> Iterator[Command]:
        yield Acquire(self, priority)
        yield Hold(minutes)
        self.busy += minutes
        if self.waiting:
            self.sim.schedule(heapq.heappop(self.waiting).process)
        else:
            self.free += 1

    @property
    def utilisation(self) -> float:
        return self.busy / (self.capacity * self.sim.now)


class Tally:
    def __init__(self) -> None:
        self.count = 0
        self.mean = 0.0
        self._m2 = 0.0

    def __iadd__(self, sample: float) -> Tally:
        self.count += 1
        delta = sample - self.mean
        self.mean += delta / self.count
        self._m2 += delta * (sample - self.mean)
        return self

    def __format__(self, spec: str) -> str:
        spread = math.sqrt(self._m2 / (self.count - 1)) if self.count > 1 else 0.0
        return f"{self.mean:{spec}} ± {spread:{spec}} (n={self.count})"


def clock(minutes: float) -> str:
    hours, rest = divmod(int(minutes), 60)
    return f"{8 + hours:02}:{rest:02}"


def simulate(benches: int, seed: int, trace: int = 0) -> None:
    rng = random.Random(seed)
    sim = Simulation()
    desk, bench = Resource(sim, 1), Resource(sim, benches)
    turnaround = {"urgent": Tally(), "normal": Tally()}
    reworked = 0

    def log(message: str) -> None:
        nonlocal trace
        if trace > 0:
            trace -= 1
            print(f"[{clock(sim.now)}] {message}")

    def job(number: int, kind: str) -> Iterator[Command]:
        nonlocal reworked
        arrived = sim.now
        log(f"job {number} arrives ({kind})")
        yield from desk.use(rng.uniform(2, 6))
        while True:
            yield from bench.use(max(5.0, rng.gauss(24, 6)), priority=kind == "urgent")
            if rng.random() > 0.15:
                break
            reworked += 1
            log(f"job {number} fails inspection")
        turnaround[kind] += sim.now - arrived
        log(f"job {number} done")

    def arrivals() -> Iterator[Command]:
        number = 0
        while sim.now < 480:
            number += 1
            sim.schedule(job(number, rng.choices(["urgent", "normal"], weights=[1, 3])[0]))
            yield Hold(rng.expovariate(1 / 11))

    sim.schedule(arrivals())
    sim.run()
    print(f"{benches=} closed {clock(sim.now)} {reworked=} queue<={bench.longest} load {bench.utilisation:.1%}")
    for kind, tally in turnaround.items():
        print(f"    {kind}: {tally:.1f}")


if __name__ == "__main__":
    for count in (2, 3, 4):
        simulate(count, seed=2024, trace=12 if count == 2 else 0)
