// Raising and catching exceptions, `finally` and `with`.
#include "frontend/checker.h"

namespace taper::frontend {
namespace {

constexpr std::int64_t kMostWaysInTurn = 8;

bool catchesImportError(const lang::Handler* handler) {
  const std::string_view text = handler->type ? handler->type->span.text() : "Exception";
  return text == "Exception" || text.find("ImportError") != std::string_view::npos ||
         text.find("ModuleNotFoundError") != std::string_view::npos;
}

}  // namespace

using ir::Form;
using rt::ErrorKind;
using rt::Tag;

void Checker::checkRaise(const lang::Raise& statement) {
  if (statement.exception) {
    const Operand exception = check(*statement.exception);
    raise(exception, statement.cause ? std::optional(check(*statement.cause)) : std::nullopt);
    return;
  }
  const Operand handled = handling_.empty() ? none() : handling_.back();
  branch(
      isA(handled, Tag::None), [&] { return raise(callLibrary("_handled_exception", {})), Operand{}; },
      [&] { return reraise(handled), Operand{}; });
}

void Checker::raise(Operand exception, const std::optional<Operand>& cause) {
  const Class& root = modules_.classNamed("builtins", "BaseException");
  const Atom* atom = exception.type.single();
  if (atom && atom->tag == Tag::Class) exception = perform({Verb::Call}, {exception});
  const auto isException = [&](const Atom& each) { return each.tag == Tag::Instance && each.type->derivesFrom(root); };
  if (exception.type.isAny() || !std::ranges::all_of(exception.type.atoms(), isException))
    exception = callLibrary("_as_exception", {exception});
  if (cause) callLibrary("_set_cause", {exception, *cause});
  // Whoever catches it sees Any.
  types_.escape(exception.type);
  keepFrameAlive();
  terminate(Form::Raise, {exception});
}

void Checker::reraise(const Operand& exception) {
  if (!blocked({&exception, 1})) add(Form::Raise, {exception}).attribute = rt::Value::ofBool(true);
  flow_.isReachable = false;
}

// Like `fail`, for an exception class that native code never raises.
Operand Checker::failAs(const Class& exception, const std::string& message) {
  const Flow before = flow_;
  raise(construct(classValue(exception), {{text(message)}}));
  flow_ = before;
  return record(message);
}

Operand Checker::attempt(const Action& body, const std::function<Operand(const Operand&)>& handler) {
  if (!flow_.isReachable) return {};
  Target target = newTarget();
  Flow raised = flow_;
  std::vector<Steps> regions;
  handlerFlows_.push_back(&raised);
  regions.push_back(region(target, body));
  handlerFlows_.pop_back();
  flow_ = std::move(raised);
  const Operand exception{types_.any(), instance_.temporaries++};
  regions.push_back(region(target, [&] { return handler(exception); }));
  const std::size_t position = steps_->size();
  const Operand value = close(Form::Try, {}, target, std::move(regions));
  (*steps_)[position].caught = exception.temporary;
  return value;
}

// The cleanup is checked and emitted once. Every way out of the body records what should happen after it.
void Checker::protect(const Action& body, const Action& cleanup) {
  struct Way {
    std::function<void(const Operand&)> proceed;
    Type payload;
    Flow flow;
  };
  std::vector<Way> ways;
  const std::size_t chosen = addHidden(false);
  const std::size_t payload = addHidden(false);
  block([&](Target& target) {
    const auto depart = [&](std::function<void(const Operand&)> proceed, const Operand& value) {
      if (!flow_.isReachable) return Operand{};
      write(chosen, integer(std::ssize(ways)));
      write(payload, value);
      ways.push_back({std::move(proceed), value.type, flow_});
      exit(target, none());
      return Operand{};
    };
    const auto intercept = [&](Jump jump, const Operand& value) {
      depart([this, jump](const Operand& kept) { leave(jump, kept); }, value);
    };
    const auto guardedBody = [&] {
      enclosing_.push_back({.intercept = intercept});
      body();
      enclosing_.pop_back();
      return none();
    };
    attempt(guardedBody, [&](const Operand& exception) {
      return depart([this](const Operand& kept) { reraise(kept); }, exception);
    });
    return depart([](const Operand&) {}, none());
  });
  const std::size_t writesBefore = writes_.size();
  if (flow_.isReachable) cleanup();
  if (!flow_.isReachable) return;

  // Each way goes on with its own types, apart from those that the cleanup assigned.
  std::map<std::size_t, Type> assigned;
  for (const std::size_t variable : std::span(writes_).subspan(writesBefore)) assigned[variable] = flow_[variable];
  const auto follow = [&](const Way& way) {
    flow_.takeVariables(way.flow);
    for (const auto& [variable, type] : assigned) flow_.set(variable, type);
    flow_.isDoubtful = way.flow.isDoubtful;
    way.proceed(read(payload, way.payload));
    return none();
  };
  // Many ways are halved, so that the tests do not nest as deep as there are ways.
  const std::function<Operand(std::int64_t, std::int64_t)> choose = [&](std::int64_t first, std::int64_t end) {
    if (first + 1 == end) return follow(ways[first]);
    const bool halves = end - first > kMostWaysInTurn;
    const std::int64_t middle = halves ? (first + end) / 2 : first + 1;
    const Operand isEarlier = emit(halves ? "int.less" : "int.equal",
                                   {read(chosen, types_.of(Tag::Int)), integer(halves ? middle : first)}, Tag::Bool);
    return branch(isEarlier, [&] { return choose(first, middle); }, [&] { return choose(middle, end); });
  };
  choose(0, std::ssize(ways));
}

void Checker::checkTry(const lang::Try& statement) {
  if (statement.catchesGroups) fail(ErrorKind::NotImplementedError, "'except*' is not supported");
  const auto body = [&] {
    if (statement.handlers.empty()) return checkBody(statement.body);
    return block([&](Target& end) {
      const auto handler = [&](const Operand& exception) {
        return exit(end, checkHandlers(statement.handlers, exception)), Operand{};
      };
      const int guards = std::ranges::any_of(statement.handlers, catchesImportError) ? 1 : 0;
      const auto guarded = [&] {
        importGuards_ += guards;
        checkBody(statement.body);
        importGuards_ -= guards;
        return none();
      };
      attempt(guarded, handler);
      return checkBody(statement.otherwise);
    });
  };
  if (statement.finally.empty()) return void(body());

  // The cleanup runs outside any handler, so it is told which exception it stands in the way of.
  const std::size_t passing = addHidden(false);
  write(passing, handling_.empty() ? none() : handling_.back());
  const auto keep = [&](const Operand& exception) { return write(passing, exception), reraise(exception), Operand{}; };
  const auto cleanup = [&] {
    handling_.push_back(read(passing, types_.any()));
    Target end = newTarget();
    std::vector<Steps> regions;
    regions.push_back(region(end, [&] { return checkBody(statement.finally); }));
    const Operand value = close(Form::Block, {handling_.back()}, end, std::move(regions));
    handling_.pop_back();
    return value;
  };
  protect([&] { return attempt(body, keep); }, cleanup);
}

Operand Checker::checkHandlers(std::span<const lang::Handler* const> handlers, const Operand& exception) {
  if (handlers.empty()) return reraise(exception), Operand{};
  const lang::Handler& handler = *handlers.front();
  const auto handle = [&] {
    if (handler.name) bind(*handler.name, handler.name->id, exception);
    handling_.push_back(exception);
    checkBody(handler.body);
    handling_.pop_back();
    if (handler.name) bind(*handler.name, handler.name->id, constant({}));
    return none();
  };
  const Operand matches = handler.type ? isInstance(exception, check(*handler.type)) : boolean(true);
  return branch(matches, handle, [&] { return checkHandlers(handlers.subspan(1), exception); });
}

void Checker::checkWith(const lang::With& with, std::size_t item) {
  if (item == with.items.size()) return void(checkBody(with.body));
  if (with.isAsync) fail(ErrorKind::NotImplementedError, "'async with' is not supported");
  const At at(*this, *with.items[item]);
  Operand manager = check(*with.items[item]->manager);
  const Operand entered = method("__enter__", {manager});
  if (entered.type.isError()) manager = entered;
  const std::size_t hasExited = addHidden(false);
  write(hasExited, boolean(false));
  const auto body = [&] {
    if (with.items[item]->target) assign(*with.items[item]->target, entered);
    checkWith(with, item + 1);
    return none();
  };
  const auto handler = [&](const Operand& exception) {
    write(hasExited, boolean(true));
    const Operand answer = callLibrary("_exit_with", {manager, exception});
    // Few managers swallow an exception, so a variable that is unassigned only if this one does is no error.
    return branch(
        truthOf(answer), [&] { return flow_.isDoubtful = true, none(); },
        [&] { return reraise(exception), Operand{}; });
  };
  const auto cleanup = [&] {
    return branch(
        read(hasExited, types_.of(Tag::Bool)), [&] { return none(); },
        [&] { return method("__exit__", {manager, none(), none(), none()}), none(); });
  };
  protect([&] { return attempt(body, handler); }, cleanup);
}

}  // namespace taper::frontend
