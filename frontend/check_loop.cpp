// Loops, comprehensions and generators.
#include "frontend/checker.h"

namespace taper::frontend {
namespace {

constexpr int kMostPlainChecks = 4;
constexpr int kMostExactRounds = 32;

}  // namespace

using ir::Form;
using rt::ErrorKind;
using rt::Tag;

// The types at a loop's head outlive this pass. If a back edge widens them, the whole instance is checked again, so the
// steps that are kept come from a pass in which nothing widened.
//
// That takes a pass for each link where one loop's types feed the next one's. So an instance that keeps coming back
// settles each loop on the spot, and a loop that keeps widening makes Any of what it assigns.
void Checker::loop(const lang::Node& node, const std::function<void(Target& done)>& round, const Action& otherwise) {
  if (!flow_.isReachable) return;
  block([&](Target& end) {
    Flow& head = instance_.loopHeads[&node];
    merge(head, flow_);
    const bool isSpeculative = flow_.isSpeculative;
    Flow entered;
    Target done = newTarget();
    std::vector<Steps> regions(1);
    enclosing_.push_back({&end, &node, done.label});
    for (int rounds = 1;; ++rounds) {
      const std::size_t writesBefore = writes_.size();
      entered = head;
      entered.isSpeculative = isSpeculative;
      flow_ = entered;
      regions.front() = region(done, [&] {
        round(done);
        repeat(enclosing_.back());
        return Operand{};
      });
      if (!std::exchange(enclosing_.back().hasWidened, false) || instance_.checks <= kMostPlainChecks) break;
      if (rounds >= kMostExactRounds) forgetTypes(head, std::span(writes_).subspan(writesBefore));
    }
    enclosing_.pop_back();
    const std::size_t position = steps_->size();
    close(Form::Loop, {}, done, std::move(regions));
    (*steps_)[position].head = std::move(entered);
    return flow_.isReachable ? otherwise() : Operand{};
  });
}

void Checker::forgetTypes(Flow& head, std::span<const std::size_t> variables) {
  for (const std::size_t variable : variables) head.set(variable, types_.join(head[variable], types_.any()));
}

void Checker::repeat(Enclosing& loop) {
  if (!flow_.isReachable) return;
  if (merge(instance_.loopHeads[loop.loop], flow_)) {
    loop.hasWidened = true;
    inference_.requeue(instance_);
  }
  add(Form::Continue).label = loop.loopLabel;
  flow_.isReachable = false;
}

// `range(...)` with a literal step is a counter, and makes no object.
void Checker::forEach(const lang::Node& node, const lang::Expr& iterable,
                      const std::function<void(const Operand&)>& body, const Action& otherwise) {
  const auto* call = iterable.as<lang::Call>();
  const bool isRange =
      call &&
      modules_.asClass(modules_.symbolOf(*module_, *call->callee)) == &modules_.classNamed("builtins", "range") &&
      !call->arguments.empty() && call->arguments.size() <= 3 && hasPlainArguments(*call);
  const auto step = isRange && call->arguments.size() == 3 ? modules_.constantOf(*module_, *call->arguments[2]->value)
                                                           : rt::Value::ofInt(1);
  if (!isRange || !step || !step->is(Tag::Int) || step->asInt() == 0)
    return forEach(node, check(iterable), body, otherwise);

  Operands bounds{integer(0)};
  for (const lang::Argument* argument :
       std::span(call->arguments).first(std::min<std::size_t>(call->arguments.size(), 2))) {
    const At at(*this, *argument);
    bounds.push_back(check(*argument->value));
    if (!bounds.back().type.is(Tag::Int)) bounds.back() = callLibrary("_as_index", {bounds.back()});
  }
  const Operand stop = bounds.back();
  const std::size_t cursor = addHidden(true);
  write(cursor, bounds[bounds.size() - 2]);
  const auto round = [&](Target& done) {
    const Operand index = read(cursor, types_.of(Tag::Int));
    const Operand more = emit("int.less", step->asInt() > 0 ? Operands{index, stop} : Operands{stop, index}, Tag::Bool);
    branch(more, [&] { return none(); }, [&] { return exit(done, none()), Operand{}; });
    write(cursor, emit("int.add", {index, constant(*step)}, Tag::Int));
    body(index);
  };
  loop(node, round, otherwise);
}

// A sequence is walked with an int cursor, through its _has, _item and _after methods. All else becomes a generator.
void Checker::forEach(const lang::Node& node, const Operand& iterable, const std::function<void(const Operand&)>& body,
                      const Action& otherwise) {
  const lang::Span place = iterable.span.file ? iterable.span : span_;
  const lang::Span whole = std::exchange(span_, place);
  const auto hasCursor = [&](const Atom& atom) {
    const Class& type = modules_.classOf(atom);
    const Symbol* step = atom.tag == Tag::Instance && type.wrapped ? nullptr : modules_.member(type, "_after");
    return step && step->owner->module->isLibrary() && modules_.member(type, "__iter__")->owner == step->owner;
  };
  if (!iterable.isLenient && iterable.type.mayReallyBe(Tag::None) && !iterable.type.is(Tag::None)) {
    mayFail("this may be None, which is not iterable");
  }
  const bool isSequence =
      iterable.type.hasValues() && !iterable.type.isAny() && std::ranges::all_of(iterable.type.atoms(), hasCursor);
  const Operand source =
      isSequence || iterable.type.is(Tag::Generator) ? iterable : callLibrary("_generator_of", {iterable});
  const std::size_t cursor = addHidden(true);
  write(cursor, integer(0));
  span_ = whole;
  const auto round = [&](Target& done) {
    span_ = place;
    const auto stop = [&] { return exit(done, none()), Operand{}; };
    Operand item;
    if (isSequence) {
      const Operand position = read(cursor, types_.of(Tag::Int));
      branch(method("_has", {source, position}), [&] { return none(); }, stop);
      item = method("_item", {source, position});
      write(cursor, method("_after", {source, position}));
    } else {
      enclosing_.back().generator = source;
      item = resume(source);
      branch(isA(item, Tag::Unbound), stop, [&] { return none(); });
      item.type = types_.without(item.type, Tag::Unbound);
    }
    span_ = whole;
    if (flow_.isReachable) body(item);
  };
  loop(node, round, otherwise);
}

// Unbound marks the end.
Operand Checker::resume(const Operand& generator) {
  if (const auto stop = blocked({&generator, 1})) return *stop;
  const Type unbound = types_.of(Tag::Unbound);
  const Type item = types_.join(types_.contents(generator.type, kYielded, &instance_), unbound);
  return cast(result(add(Form::Resume, {generator}), types_.anySlot()), item);
}

// None until it has returned.
Operand Checker::generatorResult(const Operand& generator) {
  const Type type =
      types_.join(types_.contents(generator.type, kReturned, &instance_), types_.doubtNone(types_.of(Tag::None)));
  return cast(emit("generator.result", {generator}, types_.any()), type);
}

Operand Checker::checkComprehension(const lang::Comprehension& comprehension) {
  using lang::Collection;
  if (comprehension.collection == Collection::Generator) {
    const Operand first = check(*comprehension.clauses.front()->iterable);
    Definition& generator = modules_.define(*module_, comprehension);
    const Operand closure = makeFunction(generator);
    return callDefinition(generator, {{first}}, &closure);
  }
  const Operand container = primitive(fmt::format("{}.new", spelling(comprehension.collection)), {});
  checkClauses(comprehension.clauses, nullptr, [&] {
    if (const auto* entry = comprehension.element->as<lang::Entry>()) {
      primitive("dict.set", {container, check(*entry->key), check(*entry->value)});
    } else {
      primitive(comprehension.collection == Collection::List ? "list.append" : "set.add",
                {container, check(*comprehension.element)});
    }
  });
  return container;
}

void Checker::checkClauses(std::span<const lang::Clause* const> clauses, const Operand* first,
                           const std::function<void()>& element) {
  if (clauses.empty()) return element();
  const lang::Clause& clause = *clauses.front();
  if (clause.isAsync) fail(ErrorKind::NotImplementedError, "'async for' is not supported");
  const auto round = [&](const Operand& item) {
    // Only the first iterable sees the names of a class body.
    ClassBody* const outer = std::exchange(class_, nullptr);
    assign(*clause.target, item);
    for (const lang::Expr* condition : clause.conditions) {
      branch(test(*condition), [&] { return none(); }, [&] { return repeat(enclosing_.back()), Operand{}; });
    }
    checkClauses(clauses.subspan(1), nullptr, element);
    class_ = outer;
  };
  const auto nothing = [&] { return none(); };
  first ? forEach(clause, *first, round, nothing) : forEach(clause, *clause.iterable, round, nothing);
}

Operand Checker::checkYield(const lang::Yield& expression) {
  if (!definition_->isGenerator || class_) return fail(ErrorKind::SystemError, "'yield' is outside a function");
  if (!isLibrary_ && !handlerFlows_.empty()) types_.write(inference_.hasFinaliser, types_.any());
  if (!expression.delegates) return yield(expression.value ? check(*expression.value) : none()), none();
  const Operand source = check(*expression.value);
  forEach(expression, source, [&](const Operand& item) { yield(item); }, [&] { return none(); });
  if (!source.type.mayBe(Tag::Generator)) return none();
  const Type generators = source.type.isAny()
                              ? types_.of(Tag::Generator)
                              : types_.filter(source.type, [](const Atom& atom) { return atom.tag == Tag::Generator; });
  return branch(
      isA(source, Tag::Generator), [&] { return generatorResult(source.as(generators)); }, [&] { return none(); });
}

void Checker::yield(const Operand& value) {
  if (blocked({&value, 1})) return;
  types_.store(instance_.generator, kYielded, value.type);
  add(Form::Yield, {value});
}

}  // namespace taper::frontend
