"""An event-sourced order workflow: a state machine written with enums, dataclass events and match."""
import enum
from collections import Counter
from dataclasses import dataclass, field, replace


class State(enum.Enum):
    CART = "in cart"
    PLACED = "awaiting payment"
    PAID = "ready to ship"
    SHIPPED = "on its way"
    DELIVERED = "delivered"
    CANCELLED = "cancelled"

    @property
    def terminal(self):
        return self in {State.DELIVERED, State.CANCELLED}


class Role(enum.IntEnum):
    CUSTOMER = 1
    CLERK = 2
    MANAGER = 3


@dataclass(frozen=True)
class Event:
    role: Role = field(default=Role.CUSTOMER, kw_only=True, repr=False)


@dataclass(frozen=True)
class Add(Event):
    sku: str
    cents: int
    quantity: int = 1


@dataclass(frozen=True)
class Pay(Event):
    cents: int


@dataclass(frozen=True)
class Move(Event):
    place: str | tuple[float, float]


@dataclass(frozen=True)
class Signal(Event):
    name: str


@dataclass(frozen=True)
class Order:
    state: State = State.CART
    lines: tuple = ()
    paid: int = 0

    @property
    def due(self):
        return sum(cents * quantity for _, cents, quantity in self.lines) - self.paid


class Rejected(Exception):
    pass


def dollars(cents):
    return "${}.{:02d}".format(*divmod(cents, 100))


def parse(message):
    match message:
        case {"as": str(role), **rest}:
            return replace(parse(rest), role=Role[role.upper()])
        case {"add": sku, "cents": int(cents), **extra}:
            return Add(sku, cents, **extra)
        case {"pay": int() | float() as amount}:
            return Pay(round(amount * 100))
        case {"at": [lat, lon]}:
            return Move((lat, lon))
        case {"at": str(place)} | {"depot": str(place)}:
            return Move(place)
        case {"do": name} | str(name):
            return Signal(name)
    raise Rejected(f"unreadable message {message!r}")


def transition(order, event):
    """Return the next order and a note for the customer, if there is one."""
    match order.state, event:
        case state, _ if state.terminal:
            raise Rejected(f"order is already {state.value}")
        case State.CART, Add(quantity=n) if n <= 0:
            raise Rejected("quantity must be positive")
        case State.CART, Add(sku, cents, n):
            return replace(order, lines=(*order.lines, (sku, cents, n))), None
        case State.CART, Signal("checkout") if order.lines:
            return replace(order, state=State.PLACED), f"please pay {dollars(order.due)}"
        case State.PLACED, Pay(cents) if cents < order.due:
            return replace(order, paid=order.paid + cents), f"{dollars(order.due - cents)} to go"
        case State.PLACED, Pay(cents):
            change = cents - order.due
            return replace(order, state=State.PAID, paid=order.paid + order.due), change and f"change {dollars(change)}"
        case (State.PAID | State.SHIPPED), Move(role=Role.CUSTOMER):
            raise Rejected("only staff can move parcels")
        case (State.PAID | State.SHIPPED), Move((lat, lon)):
            return replace(order, state=State.SHIPPED), f"near {lat:+.1f},{lon:+.1f}"
        case State.SHIPPED, Move("door"):
            return replace(order, state=State.DELIVERED), "enjoy"
        case (State.PAID | State.SHIPPED), Move(place):
            return replace(order, state=State.SHIPPED), f"seen at {place}"
        case state, Signal("cancel", role=role) if state is not State.SHIPPED or role >= Role.MANAGER:
            return Order(State.CANCELLED), f"refunded {dollars(order.paid)}"
        case state, _:
            raise Rejected(f"{event} is not allowed in {state}")


class Workflow:
    def __init__(self, *listeners):
        self.order = Order()
        self.journal = []
        self.listeners = listeners

    def handle(self, message):
        try:
            event = parse(message)
            updated, note = transition(self.order, event)
        except Rejected as why:
            print("  rejected:", why)
            return False
        if updated.state != self.order.state:
            for listener in self.listeners:
                listener(self.order.state, updated.state)
        if note:
            print("  note:", note)
        self.order = updated
        self.journal.append(event)
        return True

    def replay(self):
        order = Order()
        for event in self.journal:
            order, _ = transition(order, event)
        return order


SCRIPTS = {
    "happy path": [{"add": "tea", "cents": 450, "quantity": 3}, {"add": "pot", "cents": 2199}, "checkout", {"pay": 20},
                   {"pay": 16.5}, {"depot": "north hub", "as": "clerk"}, {"at": [48.21, -3.5], "as": "clerk"},
                   {"at": "door", "as": "clerk"}, "cancel"],
    "second thoughts": ["checkout", {"add": "mug", "cents": 800, "quantity": 0}, {"add": "mug", "cents": 800},
                        "checkout", {"pay": "later"}, {"pay": 8}, {"at": "door"}, {"at": "van", "as": "clerk"},
                        "cancel", {"do": "cancel", "as": "manager"}, 42],
}

entered = Counter()
for title, script in SCRIPTS.items():
    print(title.capitalize())
    flow = Workflow(lambda old, new: print(f"  {old.name} -> {new.name}"), lambda _, new: entered.update([new]))
    accepted = sum(map(flow.handle, script))
    print(f"  {accepted}/{len(script)} accepted, replay agrees: {flow.replay() == flow.order}, {flow.order.state!r}")
print({state.name: entered[state] for state in State})
