"""LRU and TTL caches with a memoising decorator, a retry decorator and transactional updates."""
import functools
import time
from collections import OrderedDict
from contextlib import ExitStack, contextmanager

_MISSING = object()


class FakeClock:
    def __init__(self):
        self.now = 0.0

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


class LRUCache:
    def __init__(self, capacity, on_evict=None):
        self._data = OrderedDict()
        self._on_evict = on_evict
        self.hits = self.misses = 0
        self.capacity = capacity

    @property
    def capacity(self):
        return self._capacity

    @capacity.setter
    def capacity(self, value):
        if value <= 0:
            raise ValueError("capacity must be positive")
        self._capacity = value
        self._trim()

    def _trim(self):
        while len(self._data) > self._capacity:
            key, _ = self._data.popitem(last=False)
            if self._on_evict:
                self._on_evict(key)

    def get(self, key, default=None):
        if key not in self._data:
            self.misses += 1
            return default
        self.hits += 1
        self._data.move_to_end(key)
        return self._data[key]

    def __setitem__(self, key, value):
        self._data[key] = value
        self._data.move_to_end(key)
        self._trim()

    def __delitem__(self, key):
        del self._data[key]

    def __len__(self):
        return len(self._data)

    def __repr__(self):
        return f"<{self.__class__.__name__} {list(self._data)} hits={self.hits} misses={self.misses}>"

    @contextmanager
    def transaction(self, label):
        snapshot = self._data.copy()
        try:
            yield self
        except Exception:
            self._data = snapshot
            print(f"  {label}: rolled back")
            raise
        else:
            print(f"  {label}: committed")


class TTLCache(LRUCache):
    def __init__(self, *args, ttl, timer=time.monotonic, **kwargs):
        super().__init__(*args, **kwargs)
        self.ttl = ttl
        self.timer = timer
        self._deadlines = {}

    def get(self, key, default=None):
        if key in self._data and self._deadlines[key] <= self.timer():
            del self[key], self._deadlines[key]
        return super().get(key, default)

    def __setitem__(self, key, value):
        self._deadlines[key] = self.timer() + self.ttl
        super().__setitem__(key, value)


def cached(cache):
    def decorate(func):
        @functools.wraps(func)
        def wrapper(*args, **kwargs):
            key = args + tuple(sorted(kwargs.items()))
            value = cache.get(key, _MISSING)
            if value is _MISSING:
                value = cache[key] = func(*args, **kwargs)
            return value
        return wrapper
    return decorate


def retry(func=None, *, attempts=3, on=TimeoutError):
    if func is None:
        return functools.partial(retry, attempts=attempts, on=on)

    @functools.wraps(func)
    def wrapper(*args, **kwargs):
        for attempt in range(attempts - 1):
            try:
                return func(*args, **kwargs)
            except on as exc:
                print(f"  {func.__name__} failed ({exc}), backing off")
                clock.sleep(0.5 * 2 ** attempt)
        return func(*args, **kwargs)
    return wrapper


clock = FakeClock()
rates = TTLCache(3, ttl=10, timer=clock, on_evict=lambda key: print("  evicted", key))
backend_calls = 0


@cached(rates)
@retry(attempts=4)
def exchange_rate(currency, digits=2):
    """Ask the slow backend for a rate."""
    global backend_calls
    backend_calls += 1
    if backend_calls in (2, 3):
        raise TimeoutError(f"call {backend_calls} timed out")
    rate = {"EUR": 1.0842, "GBP": 1.2718, "JPY": 0.0067}.get(currency)
    return rate and round(rate, digits)


@functools.lru_cache(maxsize=None)
def ways_to_pay(amount, coins=(50, 20, 10, 5, 2, 1)):
    if amount == 0:
        return 1
    if amount < 0 or not coins:
        return 0
    return ways_to_pay(amount - coins[0], coins) + ways_to_pay(amount, coins[1:])


print(exchange_rate.__name__, "-", exchange_rate.__doc__)
for wait, currency in [(0, "EUR"), (1, "GBP"), (1, "EUR"), (0, "XXX"), (1, "XXX"), (6, "EUR")]:
    clock.sleep(wait)
    print(f"t={clock():4.1f} {currency} {exchange_rate(currency)} calls={backend_calls}")
print(exchange_rate("JPY", digits=4), rates)

stock, orders = LRUCache(4), LRUCache(4)
for item, quantity in [("bolts", 40), ("nuts", 15), ("gears", -3)]:
    try:
        with ExitStack() as stack:
            stack.enter_context(stock.transaction("stock"))[item] = quantity
            stack.enter_context(orders.transaction("orders"))[len(orders)] = [item, quantity]
            assert quantity > 0, f"bad quantity for {item}"
    except AssertionError as exc:
        print("refused:", exc)
print(stock, orders, orders.get(1))
try:
    stock.capacity = 1
    stock.capacity -= 1
except ValueError as exc:
    print(exc, stock)
print(ways_to_pay(100), "ways;", ways_to_pay.cache_info().currsize, "subproblems")
