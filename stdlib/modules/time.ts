"""Clocks, and dates and times of day."""


def time_ns(): return _ops.clock.wall()
def monotonic_ns(): return _ops.clock.steady()
def process_time_ns(): return _ops.clock.processor()
def time(): return time_ns() / 1e9
def monotonic(): return monotonic_ns() / 1e9
def process_time(): return process_time_ns() / 1e9
def sleep(seconds: float, /): _ops.clock.sleep(seconds)


perf_counter = monotonic
perf_counter_ns = monotonic_ns


class struct_time:
    """Reads as a tuple of nine fields. The zone and its offset are only attributes."""
    tm_zone: str | None
    tm_gmtoff: int | None

    def __init__(self, fields, /):
        if len(fields) != 9:
            raise TypeError("time.struct_time() takes a 9-sequence")
        self._fields = tuple([_as_index(field) for field in fields])
        self.tm_year, self.tm_mon, self.tm_mday, self.tm_hour, self.tm_min, self.tm_sec = self._fields[:6]
        self.tm_wday, self.tm_yday, self.tm_isdst = self._fields[6:]
        self.tm_zone = self.tm_gmtoff = None

    def __len__(self): return 9
    def __getitem__(self, index): return self._fields[index]
    def __iter__(self): return iter(self._fields)
    def __hash__(self): return hash(self._fields)
    def __eq__(self, other: struct_time | tuple): return self._fields == tuple(other)
    def __lt__(self, other: struct_time | tuple): return self._fields < tuple(other)
    def __le__(self, other: struct_time | tuple): return self._fields <= tuple(other)
    def __gt__(self, other: struct_time | tuple): return self._fields > tuple(other)
    def __ge__(self, other: struct_time | tuple): return self._fields >= tuple(other)

    def __repr__(self):
        names = ("year", "mon", "mday", "hour", "min", "sec", "wday", "yday", "isdst")
        return "time.struct_time(" + ", ".join([f"tm_{name}={field}" for name, field in zip(names, self._fields)]) + ")"


def _split(seconds, local: bool):
    parts = _ops.calendar.split((time() if seconds is None else seconds).__floor__(), local)
    result = struct_time(parts[:9])
    result.tm_gmtoff, result.tm_zone = parts[9:]
    return result


def gmtime(seconds: int | float | None = None, /): return _split(seconds, False)
def localtime(seconds: int | float | None = None, /): return _split(seconds, True)
def mktime(moment: struct_time | tuple, /): return float(_ops.calendar.join(struct_time(moment)._fields))
def asctime(moment: struct_time | tuple | None = None, /): return strftime("%a %b %e %H:%M:%S %Y", moment)
def ctime(seconds: int | float | None = None, /): return asctime(localtime(seconds))


def strftime(format: str, moment: struct_time | tuple | None = None, /):
    when = localtime() if moment is None else struct_time(moment) if isinstance(moment, tuple) else moment
    return _ops.calendar.format(format, when._fields, when.tm_gmtoff or 0, when.tm_zone or "")
