# Multi-object tracker: alpha-beta motion filter, IoU costs and Hungarian matching on synthetic detections.
import itertools
import math
import random
from collections import deque, namedtuple
from enum import Enum, auto


class Box(namedtuple("Box", "x y w h")):
    @property
    def area(self):
        return self.w * self.h

    def iou(self, other):
        dx = min(self.x + self.w, other.x + other.w) - max(self.x, other.x)
        dy = min(self.y + self.h, other.y + other.h) - max(self.y, other.y)
        if dx <= 0 or dy <= 0:
            return 0
        return dx * dy / (self.area + other.area - dx * dy)


class Status(Enum):
    TENTATIVE = auto()
    CONFIRMED = auto()
    LOST = auto()


def hungarian(cost):
    """Return the (row, column) pairs of a cheapest assignment."""
    if not cost or not cost[0]:
        return []
    n, m = len(cost), len(cost[0])
    if n > m:
        return sorted((r, c) for c, r in hungarian([list(col) for col in zip(*cost)]))
    u, v = [0] * (n + 1), [0] * (m + 1)
    owner, way = [0] * (m + 1), [0] * (m + 1)
    for i in range(1, n + 1):
        owner[0] = i
        j0 = 0
        slack = [math.inf] * (m + 1)
        used = [False] * (m + 1)
        while owner[j0]:
            used[j0] = True
            i0, delta, j1 = owner[j0], math.inf, None
            for j in range(1, m + 1):
                if used[j]:
                    continue
                reduced = cost[i0 - 1][j - 1] - u[i0] - v[j]
                if reduced < slack[j]:
                    slack[j], way[j] = reduced, j0
                if slack[j] < delta:
                    delta, j1 = slack[j], j
            for j in range(m + 1):
                if used[j]:
                    u[owner[j]] += delta
                    v[j] -= delta
                else:
                    slack[j] -= delta
            j0 = j1
        while j0:
            owner[j0] = owner[way[j0]]
            j0 = way[j0]
    return sorted((owner[j] - 1, j - 1) for j in range(1, m + 1) if owner[j])


class Track:
    _ids = itertools.count(1)

    def __init__(self, box):
        self.id = next(Track._ids)
        self.box = box
        self.vx = self.vy = 0
        self.hits, self.misses = 1, 0
        self.status = Status.TENTATIVE
        self.trail = deque(maxlen=3)

    def predict(self):
        self.box = self.box._replace(x=self.box.x + self.vx, y=self.box.y + self.vy)
        self.misses += 1

    def correct(self, seen, alpha=0.7, beta=0.4):
        ex, ey = seen.x - self.box.x, seen.y - self.box.y
        self.box = Box(self.box.x + alpha * ex, self.box.y + alpha * ey, *seen[2:])
        self.vx += beta * ex
        self.vy += beta * ey
        self.hits += 1
        self.misses = 0
        self.trail.append((round(self.box.x), round(self.box.y)))


class Tracker:
    def __init__(self, min_iou=0.2, min_hits=3, max_misses=3):
        self.min_iou, self.min_hits, self.max_misses = min_iou, min_hits, max_misses
        self.tracks = []

    def step(self, detections):
        for t in self.tracks:
            t.predict()
        cost = [[1 - t.box.iou(d) for d in detections] for t in self.tracks]
        unmatched = set(range(len(detections)))
        for r, c in hungarian(cost):
            if 1 - cost[r][c] >= self.min_iou:
                self.tracks[r].correct(detections[c])
                unmatched.discard(c)
        for t in self.tracks:
            if t.status is Status.TENTATIVE and t.hits >= self.min_hits:
                t.status = Status.CONFIRMED
                yield t
            elif t.misses > (self.max_misses if t.status is Status.CONFIRMED else 0):
                t.status = Status.LOST
                yield t
        self.tracks[:] = [t for t in self.tracks if t.status is not Status.LOST]
        self.tracks += [Track(detections[c]) for c in sorted(unmatched)]


def scene(frames):
    movers = [(0, 30, 0, 50, 5, 0), (0, 30, 150, 60, -5, 0), (4, 16, 70, 150, 0, -3), (12, 30, 200, 200, -2, -4)]
    for f in range(frames):
        boxes = []
        for start, stop, x, y, vx, vy in movers:
            if start <= f < stop and random.random() > 0.08:
                age = f - start
                boxes.append(Box(x + vx * age + random.uniform(-1, 1), y + vy * age + random.uniform(-1, 1), 24, 32))
        if f % 9 == 5:
            boxes.append(Box(random.randint(250, 400), random.randint(0, 300), 10, 10))
        random.shuffle(boxes)
        yield boxes


random.seed(5)
matrix = [[random.randrange(1, 30) for _ in range(5)] for _ in range(5)]
pairs = hungarian(matrix)
brute = min(sum(matrix[r][c] for r, c in enumerate(p)) for p in itertools.permutations(range(5)))
print("assignment", pairs, "cost", sum(matrix[r][c] for r, c in pairs), "brute force", brute)

tracker = Tracker()
for frame, detections in enumerate(scene(28)):
    for track in tracker.step(detections):
        print("frame %02d: track %d %-9s at (%.1f, %.1f)" % (frame, track.id, track.status.name.lower(),
                                                             track.box.x, track.box.y))
for track in tracker.tracks:
    heading = math.degrees(math.atan2(track.vy, track.vx))
    print(f"#{track.id} speed {math.hypot(track.vx, track.vy):.2f} heading {heading:+.0f} {track.trail}")
