"""A two-pass assembler, a disassembler and a stack virtual machine with call frames."""
import operator
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Callable, ClassVar, Dict, Iterator, List, Optional, Tuple


class Op(IntEnum):
    HALT = 0
    ADD = auto()
    SUB = auto()
    MUL = auto()
    MOD = auto()
    LT = auto()
    DUP = auto()
    OUT = auto()
    RET = auto()
    PUSH = 16
    LOAD = auto()
    STORE = auto()
    JMP = auto()
    JZ = auto()
    CALL = auto()

    @property
    def width(self) -> int:
        return 3 if self >= Op.PUSH else 1


class Trap(RuntimeError):
    def __init__(self, reason: str, pc: int) -> None:
        super().__init__(reason)
        self.reason = reason
        self.pc = pc

    def __str__(self) -> str:
        return f"{self.reason} at {self.pc:04d}"


def assemble(source: str) -> bytes:
    labels: Dict[str, int] = {}
    pending: List[Tuple[Op, Optional[str]]] = []
    address = 0
    words = iter(source.split())
    for word in words:
        if word.endswith(":"):
            labels[word.removesuffix(":")] = address
            continue
        op = Op[word.upper()]
        pending.append((op, next(words) if op.width > 1 else None))
        address += op.width
    code = bytearray()
    for op, operand in pending:
        code.append(op)
        if operand is not None:
            value = labels[operand] if operand in labels else int(operand, 0)
            code += value.to_bytes(2, "little", signed=True)
    return bytes(code)


def decode(code: bytes, pc: int) -> Tuple[Op, int]:
    op = Op(code[pc])
    return op, int.from_bytes(code[pc + 1:pc + op.width], "little", signed=True)


def disassemble(code: bytes) -> Iterator[str]:
    pc = 0
    while pc < len(code):
        op, arg = decode(code, pc)
        yield f"{pc:04d}  {code[pc:pc + op.width].hex():<7}{op.name}" + (f" {arg}" if op.width > 1 else "")
        pc += op.width


@dataclass(slots=True)
class Frame:
    return_to: int
    caller: Optional["Frame"] = None
    slots: List[int] = field(default_factory=lambda: [0] * 4)


class Machine:
    BINARY: ClassVar[Dict[Op, Callable[[int, int], int]]] = {
        Op.ADD: operator.add,
        Op.SUB: operator.sub,
        Op.MUL: operator.mul,
        Op.MOD: operator.mod,
        Op.LT: lambda a, b: int(a < b),
    }

    def __init__(self, code: bytes, *, fuel: int = 20_000) -> None:
        self.code = code
        self.fuel = fuel
        self.steps = 0
        self.frame = Frame(-1)

    def run(self, *inputs: int) -> Iterator[int]:
        stack = list(inputs)
        pc = 0
        while self.steps < self.fuel:
            self.steps += 1
            op, arg = decode(self.code, pc)
            here, pc = pc, pc + op.width
            try:
                match op:
                    case Op.HALT:
                        return
                    case Op.PUSH:
                        stack.append(arg)
                    case Op.DUP:
                        stack.append(stack[-1])
                    case Op.LOAD:
                        stack.append(self.frame.slots[arg])
                    case Op.STORE:
                        self.frame.slots[arg] = stack.pop()
                    case Op.JMP | Op.JZ:
                        if op is Op.JMP or stack.pop() == 0:
                            pc = arg
                    case Op.CALL:
                        self.frame, pc = Frame(pc, self.frame), arg
                    case Op.RET:
                        if self.frame.caller is None:
                            raise Trap("return outside a call", here)
                        pc = self.frame.return_to
                        self.frame = self.frame.caller
                    case Op.OUT:
                        yield stack.pop()
                    case _:
                        right = stack.pop()
                        stack[-1] = self.BINARY[op](stack[-1], right)
            except IndexError as exc:
                raise Trap("stack underflow", here) from exc
            except ZeroDivisionError as exc:
                raise Trap("modulo by zero", here) from exc
        raise Trap("out of fuel", pc)


GCD = "store 1 store 0 top: load 1 jz end load 0 load 1 mod load 1 store 0 store 1 jmp top end: load 0 out halt"
FIB = """
    call fib out halt
    fib:  dup store 0 push 2 lt jz more load 0 ret
    more: load 0 push 1 sub call fib load 0 push 2 sub call fib add ret
"""
SQUARES = "store 0 top: load 0 dup mul out load 0 push -0x2 add dup store 0 push 1 lt jz top halt"


def main() -> None:
    print(*disassemble(assemble(GCD)), sep="\n")
    jobs: List[Tuple[str, str, Tuple[int, ...]]] = [
        ("gcd", GCD, (1071, 462)), ("fib", FIB, (12,)), ("squares", SQUARES, (9,)), ("gcd", GCD, (5,)),
        ("spin", "top: jmp top", ()), ("mod", "push 0 mod halt", (7,)), ("ret", "push 1 out ret", ()),
    ]
    for name, source, inputs in jobs:
        vm = Machine(assemble(source))
        try:
            print(f"{name}{inputs} -> {list(vm.run(*inputs))} in {vm.steps:,} steps")
        except Trap as trap:
            cause = type(trap.__cause__).__name__ if trap.__cause__ else "no cause"
            print(f"{name}{inputs} trapped: {trap} ({cause})")


if __name__ == "__main__":
    main()
