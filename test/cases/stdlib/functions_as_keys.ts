class Counter:
    def step(self):
        return 1


def adder(amount):
    return lambda value: value + amount


closures = [adder(amount) for amount in range(1000)]
counters = [Counter() for _ in range(1000)]
print(len({hash(each) for each in closures}), len({hash(each.step) for each in counters}))

positions = {each.step: position for position, each in enumerate(counters)}
print(positions[counters[7].step], closures[5] in set(closures), adder(5) in set(closures), {adder: 1}[adder])
