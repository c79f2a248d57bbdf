// The interpreter's quick path. Each step has a handler for its instruction's usual case, which ends by jumping to the
// next step's. Anything else goes to Activation::execute. A handler may take the instructions after it along, such as
// the branch on its result, but these keep their own steps, since something may jump to them.
#include "interpreter/activation.h"
#include "interpreter/quick_operators.h"

#ifdef __clang__
#define TAPER_JUMP(handler, step) [[clang::musttail]] return (handler)((step), registers, activation)
#define TAPER_NEXT(step) TAPER_JUMP((step)->handler, (step))
#else
#define TAPER_JUMP(handler, step) return (handler)((step), registers, activation)
#define TAPER_NEXT(step) return (step)
#endif

#define TAPER_HANDLER(name)                                                                             \
  static const Step* name([[maybe_unused]] const Step* step, [[maybe_unused]] std::uintptr_t registers, \
                          Activation& activation)

namespace taper::interpreter {

using rt::Value;

struct Steps {
  [[gnu::noinline]] TAPER_HANDLER(slowly) {
    step = activation.execute(step);
    if (!step) return nullptr;
    TAPER_NEXT(step);
  }

  [[gnu::noinline]] TAPER_HANDLER(doChores) {
    activation.at_ = step;
    activation.machine_.doChores();
    TAPER_NEXT(step);
  }

  static bool isInterrupted(const Activation& activation) {
    return activation.machine_.heap.interruption->load(std::memory_order_relaxed);
  }

  static bool hasChores(const Activation& activation) {
    return activation.machine_.heap.choresPending.load(std::memory_order_relaxed);
  }

  // `Do` returns false, having done nothing, if the case is not the usual one. What follows may be a cast of the
  // result, which it then has checked, or a jump.
  enum class Then : std::uint8_t { Next, SkipCast, Jump, Branch, Repeat };

  template <auto Do, Then What = Then::Next, bool HasEffects = false>
  [[gnu::flatten]] TAPER_HANDLER(handle) {
    if constexpr (HasEffects) activation.at_ = step;
    if (!Do(Operands{*step, registers})) [[unlikely]]
      TAPER_JUMP(slowly, step);
    if constexpr (What == Then::Branch) {
      if (Operands{*step, registers}.result().asBool()) TAPER_NEXT(step->yes);
      TAPER_NEXT(step->no);
    }
    if constexpr (What == Then::Repeat) TAPER_JUMP(repeat, step + 1);
    step = What == Then::Jump ? step->yes : step + (What == Then::SkipCast ? 2 : 1);
    if (HasEffects && hasChores(activation)) [[unlikely]]
      TAPER_JUMP(doChores, step);
    TAPER_NEXT(step);
  }

  TAPER_HANDLER(jump) { TAPER_NEXT(step->yes); }

  TAPER_HANDLER(branch) {
    if (Operands{*step, registers}.a().asBool()) TAPER_NEXT(step->yes);
    TAPER_NEXT(step->no);
  }

  TAPER_HANDLER(repeat) {
    Hotspot& loop = *static_cast<Hotspot*>(step->detail);
    loop.countdown -= loop.weight;
    if (loop.countdown < 0 || activation.hasWorked() || isInterrupted(activation)) [[unlikely]]
      TAPER_JUMP(slowly, step);
    TAPER_NEXT(step->yes);
  }

  template <bool Takes>
  TAPER_HANDLER(finish) {
    const Operands operands{*step, registers};
    place(*activation.results_, operands.a(), !Takes);
    if (Takes) new (&operands.at(step->a)) Value();
    activation.at_ = step;
    activation.hasFinished_ = true;
    return nullptr;
  }

  [[gnu::always_inline]] static bool callKnown(const Operands operands, Code& callee) {
    return Activation::call(callee, &operands.result(), [&](Value* arguments) {
      const std::span<const Step::Place> places = operands.places();
      for (const Step::Place each : places) place(*arguments++, operands.at(each));
      return places.size();
    });
  }

  TAPER_HANDLER(call) {
    const std::vector<Callee>& known = *static_cast<const std::vector<Callee>*>(step->detail);
    if (known.empty() || isInterrupted(activation)) [[unlikely]]
      TAPER_JUMP(slowly, step);
    activation.at_ = step;
    if (!callKnown({*step, registers}, *known.front().code)) [[unlikely]]
      return nullptr;
    if (hasChores(activation)) [[unlikely]]
      TAPER_JUMP(doChores, step + 1);
    TAPER_NEXT(step + 1);
  }

  TAPER_HANDLER(iterate) {
    activation.at_ = step;
    const Operands operands{*step, registers};
    quick::resume(operands);
    if (hasChores(activation)) [[unlikely]]
      TAPER_JUMP(doChores, step + 1);
    if (!operands.admits(operands.result().tag())) TAPER_NEXT(step + 1);
    place(operands.at(step->b), Value::ofBool(false), false);
    TAPER_NEXT(step->yes);
  }

  TAPER_HANDLER(primitive) {
    activation.at_ = step;
    if (!quick::callKernel({*step, registers})) [[unlikely]]
      return nullptr;
    if (hasChores(activation)) [[unlikely]]
      TAPER_JUMP(doChores, step + 1);
    TAPER_NEXT(step + 1);
  }

  class Encoder;
};

class Steps::Encoder {
 public:
  Encoder(Code& code, Address address)
      : code_(code), address_(address), now_(code.instructions[address]), step_(code.steps[address]) {}

  static Step::Place placeOf(const Code& code, Register operand) {
    return operand < 0 ? std::bit_cast<Step::Place>(&code.constants[~operand])
                       : static_cast<Step::Place>(Activation::kBias + operand * sizeof(Value));
  }

  void run() {
    Step::Place* const places = code_.places.data() + now_.firstOperand;
    const auto operand = [&](std::uint32_t index) { return index < now_.operandCount ? places[index] : 0; };
    step_ = {.instruction = &now_,
             .result = placeOf(code_, now_.result),
             .a = operand(0),
             .b = operand(1),
             .c = operand(2),
             .places = places,
             .tags = UINT32_MAX,
             .count = now_.operandCount};
    step_.handler = now_.opcode == Opcode::Site ? slowly : now_.isPrimitive() ? forPrimitive() : forForm();
  }

 private:
  const Instruction& next() const { return code_.instructions[address_ + 1]; }
  bool isFollowedBy(Opcode opcode) const { return next().original == opcode && next().a == now_.result; }

  const Step* landing(Address address) const {
    while (code_.instructions[address].original == Opcode::Jump) address = code_.instructions[address].target;
    return &code_.steps[address];
  }

  template <auto Do, bool HasEffects = false>
  Step::Handler plain() {
    if (next().original == Opcode::Repeat && !HasEffects) return handle<Do, Then::Repeat>;
    step_.yes = landing(address_ + 1);
    return next().original == Opcode::Jump ? handle<Do, Then::Jump, HasEffects> : handle<Do, Then::Next, HasEffects>;
  }

  template <auto Do>
  Step::Handler test() {
    if (!isFollowedBy(Opcode::Branch)) return plain<Do>();
    step_.yes = landing(address_ + 2);
    step_.no = landing(next().target);
    return handle<Do, Then::Branch>;
  }

  template <auto Do>
  Step::Handler load() {
    if (!isFollowedBy(Opcode::Cast)) return handle<Do>;
    step_.tags = next().node->result()->type.tags();
    return handle<Do, Then::SkipCast>;
  }

  Step::Handler forCopy() {
    if (!code_.registers[now_.result].mayBeObject()) return plain<quick::copyScalar>();
    return now_.original == Opcode::Take ? plain<quick::take, true>() : plain<quick::copy, true>();
  }

  // A `for` loop casts the item, and then asks whether there was one.
  Step::Handler forResume() {
    const std::span<const Instruction> rest = std::span(code_.instructions).subspan(address_ + 1);
    const auto tests = [&] {
      return rest[1].original == Opcode::IsA && rest[1].a == now_.result && rest[1].node->tested.is(rt::Tag::Unbound) &&
             rest[2].original == Opcode::Branch && rest[2].a == rest[1].result;
    };
    if (!isFollowedBy(Opcode::Cast) || !tests()) return plain<quick::resume, true>();
    step_.tags = next().node->result()->type.tags() & ~ir::Type(rt::Tag::Unbound).tags();
    step_.b = placeOf(code_, rest[1].result);
    step_.yes = landing(rest[2].target);
    return iterate;
  }

  Step::Handler forForm() {
    switch (now_.original) {
      case Opcode::Copy:
      case Opcode::Take: return forCopy();
      case Opcode::Release:
        return now_.operandCount == 1 ? plain<quick::releaseOne, true>() : plain<quick::release, true>();
      case Opcode::Jump: return step_.yes = landing(address_), jump;
      case Opcode::Branch: return step_.yes = landing(address_ + 1), step_.no = landing(now_.target), branch;
      case Opcode::Repeat:
        step_.detail = &*std::ranges::lower_bound(code_.loops, now_.target, {}, &Hotspot::head);
        return step_.yes = landing(now_.target), repeat;
      case Opcode::Call:
        return step_.detail = &code_.callees[now_.target], now_.node->callee->isGenerator ? slowly : call;
      case Opcode::Resume: return forResume();
      case Opcode::Yield: return finish<false>;
      case Opcode::Return: return now_.operandCount != 1 ? slowly : now_.a < 0 ? finish<false> : finish<true>;
      case Opcode::GlobalGet:
        step_.detail = &code_.machine->global(now_.node->attribute.asInt());
        return load<quick::getGlobal>();
      case Opcode::GlobalSet:
        step_.detail = &code_.machine->global(now_.node->attribute.asInt());
        return plain<quick::setGlobal, true>();
      case Opcode::IsA: return step_.tags = now_.node->tested.tags(), test<quick::isA>();
      case Opcode::Cast: return step_.tags = now_.node->result()->type.tags(), handle<quick::cast>;
      default: return slowly;
    }
  }

  Step::Handler forPrimitive() {
    using namespace quick;
    switch (now_.original) {
      case Opcode::IntAdd: return plain<addInts>();
      case Opcode::IntSubtract: return plain<subtractInts>();
      case Opcode::IntMultiply: return plain<multiplyInts>();
      case Opcode::IntFloorDivide: return plain<divideInts<false>>();
      case Opcode::IntModulo: return plain<divideInts<true>>();
      case Opcode::IntShiftLeft: return plain<shiftLeft>();
      case Opcode::IntShiftRight: return plain<shiftRight>();
      case Opcode::IntAnd: return plain<onInts<std::bit_and<>>>();
      case Opcode::IntOr: return plain<onInts<std::bit_or<>>>();
      case Opcode::IntXor: return plain<onInts<std::bit_xor<>>>();
      case Opcode::IntAdvance: return plain<advance>();
      case Opcode::IntLess: return test<onInts<std::less<>>>();
      case Opcode::IntLessEqual: return test<onInts<std::less_equal<>>>();
      case Opcode::IntEqual: return test<onInts<std::equal_to<>>>();
      case Opcode::IntNotEqual: return test<onInts<std::not_equal_to<>>>();
      case Opcode::IntToFloat: return plain<toFloat>();
      case Opcode::BoolInvert: return test<invert>();
      case Opcode::FloatAdd: return plain<onFloats<std::plus<>>>();
      case Opcode::FloatSubtract: return plain<onFloats<std::minus<>>>();
      case Opcode::FloatMultiply: return plain<onFloats<std::multiplies<>>>();
      case Opcode::FloatDivide: return plain<divideFloats>();
      case Opcode::FloatNegate: return plain<negate>();
      case Opcode::FloatLess: return test<onFloats<std::less<>>>();
      case Opcode::FloatLessEqual: return test<onFloats<std::less_equal<>>>();
      case Opcode::FloatEqual: return test<onFloats<std::equal_to<>>>();
      case Opcode::Real: return plain<real>();
      case Opcode::ListLength: return plain<listLength>();
      case Opcode::ListGet: return load<listGet>();
      case Opcode::ListSet: return plain<listSet, true>();
      case Opcode::ListAppend: return plain<listAppend, true>();
      case Opcode::TupleNew: return plain<tupleNew, true>();
      case Opcode::TupleLength: return plain<tupleLength>();
      case Opcode::TupleGet: return load<tupleGet>();
      case Opcode::InstanceNew: return plain<instanceNew, true>();
      case Opcode::InstanceGet: return load<instanceGet>();
      case Opcode::InstanceSet: return plain<instanceSet, true>();
      case Opcode::CellGet: return load<cellGet>();
      case Opcode::CellSet: return plain<cellSet, true>();
      case Opcode::FunctionCapture: return load<functionCapture>();
      case Opcode::StrLength: return plain<strLength>();
      case Opcode::StrByteLength: return plain<strByteLength>();
      case Opcode::StrGet: return plain<character<false>>();
      case Opcode::StrAtByte: return plain<character<true>>();
      case Opcode::StrNextByte: return plain<nextByte>();
      case Opcode::StrEqual: return test<strEqual>();
      case Opcode::StrConcat: return now_.operandCount == 2 ? plain<strConcat, true>() : primitive;
      case Opcode::StrAppend: return plain<strAppend, true>();
      case Opcode::TableLength: return plain<tableLength>();
      case Opcode::TableContains: return test<tableContains>();
      case Opcode::DictGet: return load<dictGet>();
      case Opcode::DictSet: return plain<dictSet, true>();
      case Opcode::Same: return test<same>();
      case Opcode::Matches: return test<matches>();
      case Opcode::Keep: return plain<keep>();
      default: return primitive;
    }
  }

  Code& code_;
  Address address_;
  const Instruction& now_;
  Step& step_;
};

void encodeSteps(Code& code) {
  code.steps.resize(code.instructions.size());
  code.places.reserve(code.operands.size());
  for (const Register operand : code.operands) code.places.push_back(Steps::Encoder::placeOf(code, operand));
  for (Address address = 0; address < code.steps.size(); ++address) Steps::Encoder(code, address).run();
}

void Code::setSite(Address address, bool isSite) {
  instructions[address].opcode = isSite ? Opcode::Site : instructions[address].original;
  Steps::Encoder(*this, address).run();
}

}  // namespace taper::interpreter
