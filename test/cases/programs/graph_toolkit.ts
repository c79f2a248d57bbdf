"""A generic weighted graph: shortest paths, components, build order, spanning tree and PageRank."""
import heapq
import math
from collections import deque
from typing import Dict, Generic, Hashable, Iterable, Iterator, List, NamedTuple, Optional, Set, Tuple, TypeVar

N = TypeVar("N", bound=Hashable)


class Summary(NamedTuple):
    nodes: int
    edges: int
    weight: float = 0.0


class CyclicGraph(Exception):
    pass


class Graph(Generic[N]):
    def __init__(self, edges: Iterable[Tuple[N, N, float]] = (), *, directed: bool = True) -> None:
        self.adjacent: Dict[N, Dict[N, float]] = {}
        for source, target, weight in edges:
            self.adjacent.setdefault(source, {})[target] = weight
            back = self.adjacent.setdefault(target, {})
            if not directed:
                back[source] = weight

    def __iter__(self) -> Iterator[N]:
        return iter(self.adjacent)

    def __len__(self) -> int:
        return len(self.adjacent)

    def __contains__(self, node: N) -> bool:
        return node in self.adjacent

    def edges(self) -> Iterator[Tuple[N, N, float]]:
        return ((a, b, w) for a, targets in self.adjacent.items() for b, w in targets.items())

    def summary(self) -> Summary:
        weights = [w for _, _, w in self.edges()]
        return Summary(len(self), len(weights), weight=math.fsum(weights))

    def route(self, start: N, goal: N) -> Optional[Tuple[float, List[N]]]:
        best: Dict[N, float] = {start: 0.0}
        parent: Dict[N, N] = {}
        heap: List[Tuple[float, int, N]] = [(0.0, 0, start)]
        pushes = 0
        while heap:
            cost, _, node = heapq.heappop(heap)
            if node == goal:
                path = [node]
                while path[-1] in parent:
                    path.append(parent[path[-1]])
                path.reverse()
                return cost, path
            for other, weight in self.adjacent[node].items():
                if cost + weight < best.get(other, math.inf):
                    best[other], parent[other] = cost + weight, node
                    pushes += 1
                    heapq.heappush(heap, (cost + weight, pushes, other))
        return None


def strong_components(graph: Graph[N]) -> List[List[N]]:
    index: Dict[N, int] = {}
    stack: List[N] = []
    finished: Set[N] = set()
    found: List[List[N]] = []

    def visit(node: N) -> int:
        low = index[node] = len(index)
        height = len(stack)
        stack.append(node)
        for other in graph.adjacent[node]:
            if other not in finished:
                low = min(low, index[other] if other in index else visit(other))
        if low == index[node]:
            found.append(stack[height:])
            finished.update(stack[height:])
            del stack[height:]
        return low

    for root in graph:
        if root not in index:
            visit(root)
    return found


def topological(graph: Graph[N]) -> Iterator[N]:
    incoming = {node: 0 for node in graph}
    for _, target, _ in graph.edges():
        incoming[target] += 1
    ready = deque(node for node, count in incoming.items() if not count)
    while ready:
        node = ready.popleft()
        yield node
        for other in graph.adjacent[node]:
            incoming[other] -= 1
            if incoming[other] == 0:
                ready.append(other)
    if any(incoming.values()):
        raise CyclicGraph(f"{sum(c > 0 for c in incoming.values())} nodes are blocked")


def spanning_tree(graph: Graph[N]) -> Graph[N]:
    leader = {node: node for node in graph}

    def find(node: N) -> N:
        if leader[node] != node:
            leader[node] = find(leader[node])
        return leader[node]

    chosen: List[Tuple[N, N, float]] = []
    for a, b, weight in sorted(graph.edges(), key=lambda edge: edge[2]):
        if find(a) != find(b):
            leader[find(a)] = find(b)
            chosen.append((a, b, weight))
    return Graph(chosen)


def pagerank(graph: Graph[N], damping: float = 0.85) -> Dict[N, float]:
    rank = {node: 1 / len(graph) for node in graph}
    for _ in range(200):
        updated = {node: (1 - damping) / len(graph) for node in graph}
        for node, share in rank.items():
            targets = list(graph.adjacent[node]) or list(graph)
            for other in targets:
                updated[other] += damping * share / len(targets)
        if all(math.isclose(rank[n], updated[n], abs_tol=1e-10) for n in graph):
            break
        rank = updated
    return rank


def main() -> None:
    roads = Graph[str]([("mill", "ford", 7.0), ("mill", "quay", 9.5), ("mill", "peak", 14.0), ("ford", "quay", 1.5),
                        ("ford", "mine", 15.0), ("quay", "peak", 2.25), ("peak", "mine", 9.0), ("isle", "reef", 1.0)],
                       directed=False)
    print(roads.summary(), "reef" in roads, "moon" in roads)
    for goal in ("mine", "mill", "reef"):
        trip = roads.route("mill", goal)
        print(f"mill to {goal}:", "unreachable" if trip is None else f"{trip[0]} via {' > '.join(trip[1])}")
    tree = spanning_tree(roads)
    print(tree.summary(), [f"{a}-{b}" for a, b, _ in tree.edges()])

    maze = ["..#...", ".##.#.", "....#.", "#.#..."]
    cells = [(r, c) for r, row in enumerate(maze) for c, char in enumerate(row) if char == "."]
    grid = Graph((p, q, 1.0) for p in cells for q in cells if abs(p[0] - q[0]) + abs(p[1] - q[1]) == 1)
    print(grid.route((0, 0), (0, 5)))

    for pairs in ([(1, 2), (1, 3), (3, 2), (2, 4), (5, 3)], [(0, 1), (1, 2), (2, 3), (3, 1), (3, 4), (4, 5), (5, 4)]):
        links = Graph((a, b, 1.0) for a, b in pairs)
        print("components:", strong_components(links))
        try:
            print("order:", list(topological(links)))
        except CyclicGraph as problem:
            print("no order:", problem)
        print("rank:", {node: round(value, 3) for node, value in sorted(pagerank(links).items())})


if __name__ == "__main__":
    main()
