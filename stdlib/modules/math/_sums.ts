"""Sums that keep the digits which plain addition rounds away."""

_INFINITY = 1e999


def _exact_sum(values):
    # Shewchuk's algorithm: the partial sums do not overlap, so together they hold the total exactly.
    partials = []
    special = 0.0
    for carry in values:
        if not abs(carry) < _INFINITY:
            if abs(special) == _INFINITY and special == -carry:
                raise ValueError("-inf + inf in fsum")
            special += carry
            continue
        kept = []
        for partial in partials:
            large, small = (carry, partial) if abs(carry) >= abs(partial) else (partial, carry)
            carry = large + small
            if abs(carry) == _INFINITY:
                raise OverflowError("intermediate overflow in fsum")
            if small != carry - large:
                kept.append(small - (carry - large))
        partials = kept + [carry]
    return special if special != 0.0 else _round_partials(partials)


def _round_partials(partials):
    total = 0.0
    while partials:
        previous, small = total, partials.pop()
        total = previous + small
        error = small - (total - previous)
        if error != 0.0:
            # A tie was rounded to even, but what remains says that it was no tie.
            if partials and (partials[-1] < 0.0) == (error < 0.0) and (total + 2.0 * error) - total == 2.0 * error:
                return total + 2.0 * error
            break
    return total


def _add_with_error(a: float, b: float):
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def _dot(pairs):
    """Sums products of floats in three floats, each holding the error of the one before."""
    high = low = lowest = 0.0
    for a, b in pairs:
        if not abs(high + a * b) < _INFINITY:
            high += a * b
            continue
        high, carry = _add_with_error(high, a * b)
        low, first_error = _add_with_error(low, _ops.math.product_error(a, b))
        low, second_error = _add_with_error(low, carry)
        lowest = lowest + first_error + second_error
    total, error = _add_with_error(low, high)
    return lowest + error + total if abs(high) < _INFINITY else high
