"""The comparisons that `total_ordering` adds to a class, from the one that it has."""


def _negated(answer): return answer if answer is NotImplemented else not answer
def _or_equal(answer, self, other): return answer if answer is NotImplemented else answer or self == other
def _but_unequal(answer, self, other): return answer if answer is NotImplemented else answer and self != other


def le_from_lt(self, other): return _or_equal(self.__lt__(other), self, other)
def gt_from_lt(self, other): return _but_unequal(ge_from_lt(self, other), self, other)
def ge_from_lt(self, other): return _negated(self.__lt__(other))
def lt_from_le(self, other): return _but_unequal(self.__le__(other), self, other)
def gt_from_le(self, other): return _negated(self.__le__(other))
def ge_from_le(self, other): return _or_equal(gt_from_le(self, other), self, other)
def lt_from_gt(self, other): return _but_unequal(le_from_gt(self, other), self, other)
def le_from_gt(self, other): return _negated(self.__gt__(other))
def ge_from_gt(self, other): return _or_equal(self.__gt__(other), self, other)
def lt_from_ge(self, other): return _negated(self.__ge__(other))
def le_from_ge(self, other): return _or_equal(lt_from_ge(self, other), self, other)
def gt_from_ge(self, other): return _but_unequal(self.__ge__(other), self, other)
