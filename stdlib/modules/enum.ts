"""Enumerations. The checker makes each member with _define_, and keeps the class's distinct members in _members_."""


class auto:
    pass


class Enum:
    _name_: str
    _value_: object

    @classmethod
    def _value_for_(cls, name, given):
        if not isinstance(given, auto):
            return given
        highest = 0
        for member in cls._members_:
            highest = max(highest, int(member._value_))
        return highest + 1

    @classmethod
    def _define_(cls, name, value):
        for known in cls._members_:
            if known._value_ == value:
                cls._by_name_[name] = known
                return known
        member = _ops.static.allocate(cls)
        member._name_ = name
        member._value_ = value
        cls._members_.append(member)
        cls._by_name_[name] = member
        return member

    @classmethod
    def _class__call__(cls, value):
        for member in cls._members_:
            if member is value or member._value_ == value:
                return member
        raise ValueError(f"{value!r} is not a valid {cls.__name__}")

    @classmethod
    def _class__getitem__(cls, name): return cls._by_name_[name]

    @classmethod
    def _class__iter__(cls): return iter(cls._members_)

    @classmethod
    def _class__reversed__(cls): return reversed(cls._members_)

    @classmethod
    def _class__len__(cls): return len(cls._members_)

    @classmethod
    def _class__contains__(cls, value):
        return any([member is value or member._value_ == value for member in cls._members_])

    @property
    def name(self): return self._name_

    @property
    def value(self): return self._value_

    def __str__(self): return f"{type(self).__name__}.{self._name_}"
    def __repr__(self): return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"
    def __format__(self, specification): return format(str(self), specification)


class IntEnum(Enum):
    """The checker uses a member's value wherever an int would do."""

    def __str__(self): return str(self._value_)
    def __format__(self, specification): return format(self._value_, specification)
    def __hash__(self): return hash(self._value_)
    def __index__(self): return self._value_
    def __int__(self): return self._value_
    def __float__(self): return float(self._value_)
    def __eq__(self, other: float): return self._value_ == other
    def __lt__(self, other: float): return self._value_ < other
    def __gt__(self, other: float): return self._value_ > other
