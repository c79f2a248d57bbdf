# A loop does not carry a variable that is only read before it, though a handler would see its writes.
# RUN: taper opt %s | FileCheck %s --implicit-check-not=Unbound
# CHECK-LABEL: func @reuses_a_name
# CHECK:       loop
def reuses_a_name(wanted: bool, count: int) -> int:
    if wanted:
        scaled = count * 1.5
        count = int(scaled)
    else:
        return 0
    while count > 0:
        try:
            count -= 10 // count
            scaled = count * 1.5
        except ZeroDivisionError:
            return 1
    return count


reuses_a_name(True, 3)
