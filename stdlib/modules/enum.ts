"""Enumerations. The checker makes each member with _define_, and gives each class _members_, _by_name_ and _by_value_.

A class method or property named `_class__len__` is the `__len__` of the class itself, and so on.
"""


class auto:
    pass


def unique(enumeration):
    aliases = [f"{name} -> {member.name}" for name, member in enumeration._by_name_.items() if name != member.name]
    if aliases:
        raise ValueError(f"duplicate values found in {enumeration!r}: {', '.join(aliases)}")
    return enumeration


class Enum:
    _name_: str
    _value_: object

    def __init__(self, *values): pass

    @staticmethod
    def _generate_next_value_(name, start, count, last_values):
        highest = start - 1
        for value in last_values:
            highest = max(highest, int(value))
        return highest + 1

    @classmethod
    def _missing_(cls, value): return None

    @classmethod
    def _value_for_(cls, name, given):
        if not isinstance(given, auto):
            return given
        values = [member._value_ for member in cls._by_name_.values()]
        return cls._generate_next_value_(name, 1, len(cls._members_), values)

    @classmethod
    def _make_(cls, name, value):
        member = _ops.static.allocate(cls)
        member._name_ = name
        member._value_ = value
        cls._by_value_[value] = member
        return member

    @classmethod
    def _define_(cls, name, value):
        if value not in cls._by_value_:
            member = cls._make_(name, value)
            member.__init__(value)
            if member._is_listed_():
                cls._members_.append(member)
        cls._by_name_[name] = cls._by_value_[value]
        return cls._by_name_[name]

    def _is_listed_(self): return True

    @classmethod
    def _class__call__(cls, value):
        if isinstance(value, cls):
            return value
        if hasattr(value, "__hash__") and value in cls._by_value_:
            return cls._by_value_[value]
        member = cls._missing_(_ops.static.unsure(value))
        if member is None:
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        return member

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
        return isinstance(value, cls) or (hasattr(value, "__hash__") and value in cls._by_value_)

    @property
    def _class__members__(cls): return cls._by_name_.copy()

    @property
    def _class_member_map_(cls): return cls._by_name_

    @property
    def _class_value2member_map_(cls): return cls._by_value_

    @property
    def _class_member_names_(cls): return [member._name_ for member in cls._members_]

    @property
    def name(self): return self._name_

    @property
    def value(self): return self._value_

    def __str__(self): return f"{type(self).__name__}.{self._name_}"
    def __repr__(self): return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"
    def __format__(self, specification): return format(str(self), specification)


def _value_text(self): return str(self._value_)
def _value_format(self, specification): return format(self._value_, specification)


class IntEnum(int, Enum):
    __str__ = _value_text
    __format__ = _value_format


class StrEnum(str, Enum):
    @staticmethod
    def _generate_next_value_(name, start, count, last_values): return name.lower()

    __str__ = _value_text
    __format__ = _value_format


class Flag(Enum):
    """Only single bits are listed. A combination is made when it is first needed, and then kept."""

    _name_: str | None
    _takes_any_bits_ = False

    @staticmethod
    def _generate_next_value_(name, start, count, last_values):
        return 1 << max(last_values).bit_length() if last_values else start

    def _is_listed_(self): return self._value_.bit_count() == 1

    @classmethod
    def _all_bits_(cls):
        bits = 0
        for member in cls._by_name_.values():
            bits |= member._value_
        return bits

    @classmethod
    def _missing_(cls, value):
        if not isinstance(value, int):
            return None
        mask = (1 << cls._all_bits_().bit_length()) - 1 if cls._takes_any_bits_ else cls._all_bits_()
        bits = value & mask if value < 0 else +value
        unknown = bits & ~cls._all_bits_()
        if unknown and not cls._takes_any_bits_:
            return None
        if bits in cls._by_value_:
            return cls._by_value_[bits]
        names = [str(member._name_) for member in cls._members_ if member._value_ & bits]
        return cls._make_("|".join(names + [str(unknown)] * (unknown != 0)) if names else None, bits)

    def _bits_of_(self, other):
        if isinstance(other, type(self)):
            return other._value_
        return +other if isinstance(self, int) and isinstance(other, int) else None

    def __or__(self, other):
        bits = self._bits_of_(other)
        return NotImplemented if bits is None else type(self)(self._value_ | bits)

    def __and__(self, other):
        bits = self._bits_of_(other)
        return NotImplemented if bits is None else type(self)(self._value_ & bits)

    def __xor__(self, other):
        bits = self._bits_of_(other)
        return NotImplemented if bits is None else type(self)(self._value_ ^ bits)

    def __contains__(self, other):
        if not isinstance(other, type(self)):
            return _ops.static.reject("only a flag of the same class can be in {}, and this is {}", self, other)
        return other._value_ & self._value_ == other._value_

    def __invert__(self): return type(self)(~self._value_)
    def __bool__(self): return self._value_ != 0
    def __len__(self): return self._value_.bit_count()
    def __iter__(self): return iter([member for member in self._members_ if member._value_ & self._value_])

    def __str__(self):
        return f"{type(self).__name__}({self._value_})" if self._name_ is None else super().__str__()

    def __repr__(self):
        return f"<{type(self).__name__}: {self._value_}>" if self._name_ is None else super().__repr__()

    __ror__ = __or__
    __rand__ = __and__
    __rxor__ = __xor__


class IntFlag(int, Flag):
    _takes_any_bits_ = True

    __str__ = _value_text
    __format__ = _value_format
