import bisect
import heapq


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__)


numbers = [n * 37 % 23 for n in range(30)]
heap = numbers[:]
heapq.heapify(heap)
print(heap)
heapq.heappush(heap, 4)
print(heapq.heappop(heap), heapq.heapreplace(heap, 9), heapq.heappushpop(heap, -1), heapq.heappushpop(heap, 8), heap)
print([heapq.heappop(heap) for _ in range(len(heap))])
attempt(lambda: heapq.heappop(heap))
attempt(lambda: heapq.heapreplace(heap, 1))
print(heapq.nsmallest(3, numbers), heapq.nlargest(3, numbers), heapq.nlargest(0, numbers), heapq.nsmallest(9, "ba"))
print(heapq.nlargest(3, range(5000), key=lambda n: n % 700), heapq.nsmallest(3, range(5000), key=lambda n: -n % 700))
print(list(heapq.merge([1, 4], range(3), (2.0,))), list(heapq.merge()))
print(list(heapq.merge(["ccc", "a"], ["ddd", "bb", "e"], key=len, reverse=True)))

steps = [1, 2, 2, 2, 5]
print([(bisect.bisect_left(steps, x), bisect.bisect(steps, x)) for x in (0, 2, 2.5, 9)])
print(bisect.bisect_left(steps, 2, 2), bisect.bisect_right(steps, 2, hi=2), bisect.bisect(range(100), 50, key=lambda n: n * n))
attempt(lambda: bisect.bisect(steps, 1, -1))
attempt(lambda: bisect.bisect(steps, 9, 0, 20))
words = ["a", "bb"]
bisect.insort(words, "c", key=len)
bisect.insort_left(words, "dd", key=len)
print(words)
