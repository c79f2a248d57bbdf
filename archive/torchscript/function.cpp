#include "archive/torchscript/function.h"

#include "archive/torchscript/expressions.h"

namespace taper::archive::torchscript {
namespace {

class Statements {
 public:
  Statements(Output& out, const lang::FunctionDef& function, Constants constants)
      : out_(out),
        code_(out.code),
        scope_{{out.code, &function}},
        sizes_(out, &function),
        expressions_(out, scope_, sizes_) {
    findVariables(function);
    scope_.constants = constants == Constants::Parameter ? std::string(kConstantsParameter)
                                                         : variableOf(*function.parameters.front()) + "._constants_";
  }

  void define(const lang::FunctionDef& function, std::string_view name, bool takesConstants) {
    out_.write("def ", name, "(", takesConstants ? scope_.constants + ", " : "");
    out_.each(function.parameters, [&](const lang::Parameter* parameter) { out_.write(variableOf(*parameter)); });
    out_.write("):");
    block(function.body);
  }

 private:
  std::string nameOf(const lang::Parameter& parameter) const {
    return code_.identifier(parameter.name, parameter.span);
  }
  std::string variableOf(const lang::Parameter& parameter) const { return Scope::variable(nameOf(parameter)); }

  void noteTarget(const lang::Expr* target) {
    for (const lang::Expr* part : target ? partsOf(*target) : lang::List<lang::Expr>()) {
      if (part->as<lang::Name>()) ++scope_.assignments[code_.identifier(*part)];
    }
  }

  void findVariables(const lang::Node& node) {
    if (const auto* assignment = node.as<lang::Assign>()) {
      for (const lang::Expr* target : assignment->targets) noteTarget(target);
      return;
    }
    if (const auto* parameter = node.as<lang::Parameter>()) ++scope_.assignments[nameOf(*parameter)];
    if (const auto* loop = node.as<lang::For>()) noteTarget(loop->target);
    if (const auto* item = node.as<lang::WithItem>()) noteTarget(item->target);
    lang::forEachChild(node, [&](const lang::Node& child) { findVariables(child); });
  }

  void block(const lang::Body& body) {
    out_.indent([&] {
      for (const lang::Stmt* each : body) statement(*each);
    });
  }

  void line(lang::Span place, std::string_view start = "") {
    out_.newLine();
    out_.mark(place);
    out_.write(start);
  }

  void statement(const lang::Stmt& statement) {
    switch (statement.kind) {
      case lang::Kind::Pass: return;
      case lang::Kind::Assign: return assign(statement.cast<lang::Assign>());
      case lang::Kind::For: return loop(statement.cast<lang::For>());
      case lang::Kind::If: return tested("if ", statement.cast<lang::If>());
      case lang::Kind::While: return tested("while ", statement.cast<lang::While>());
      case lang::Kind::With: return with(statement.cast<lang::With>());
      case lang::Kind::FunctionDef: return innerFunction(statement.cast<lang::FunctionDef>());
      case lang::Kind::Evaluate:
        return line(statement.span), expressions_.write(*statement.cast<lang::Evaluate>().value);
      case lang::Kind::Return:
        line(statement.span, "return ");
        if (const lang::Expr* value = statement.cast<lang::Return>().value) expressions_.write(*value);
        return;
      default: code_.fail(statement.span, "this is not a statement that TorchScript writes");
    }
  }

  template <typename Tested>
  void tested(std::string_view keyword, const Tested& statement) {
    line(statement.span, keyword);
    expressions_.write(*statement.test);
    out_.write(":");
    block(statement.body);
    if (std::ranges::all_of(statement.otherwise, &lang::Node::as<lang::Pass>)) return;
    line(statement.span, "else:");
    block(statement.otherwise);
  }

  void loop(const lang::For& loop) {
    const auto* range = loop.iterable->as<lang::Call>();
    if (!range || range->callee->span.text() != "range" || range->arguments.size() != 1 || !loop.otherwise.empty())
      code_.fail(loop.span, "TorchScript writes loops only over range(n)");
    line(loop.span, "for ");
    out_.write(Scope::variable(code_.identifier(*loop.target)), " in range(");
    expressions_.write(*range->arguments.front()->value);
    out_.write("):");
    block(loop.body);
  }

  void with(const lang::With& with) {
    if (with.items.size() != 1) code_.fail(with.span, "TorchScript writes one manager to a 'with'");
    const lang::WithItem& item = *with.items.front();
    const std::string manager = fmt::format("manager{}", ++managers_);
    line(with.span, manager + " = ");
    expressions_.write(*item.manager);
    line(with.span, item.target ? Scope::variable(code_.identifier(*item.target)) + " = " : "");
    out_.write(manager, ".", generatedName(0, "__enter__"), "()");
    line(with.span, "try:");
    block(with.body);
    line(with.span, "finally: ");
    out_.write(manager, ".", generatedName(0, "__exit__"), "(None, None, None)");
  }

  void innerFunction(const lang::FunctionDef& function) {
    const std::string name = code_.identifier(*function.name);
    if (scope_.assignments.contains(name)) code_.fail(function.span, "an inner function's name is also a variable's");
    line(function.span);
    define(function, Scope::variable(name), false);
    scope_.innerFunctions.insert(name);
  }

  void store(const lang::Expr& object, const std::string& name, const lang::Expr& value) {
    out_.write(code_.isWeight(name) ? out_.helper("store_weight") : "object.__setattr__", "(");
    expressions_.write(object);
    out_.write(", ", quotedSlot(name), ", ");
    expressions_.write(value);
    out_.write(")");
  }

  void assign(const lang::Assign& assignment) {
    if (assignment.targets.size() != 1 || !assignment.value)
      code_.fail(assignment.span, "TorchScript does not write such an assignment");
    const lang::Expr& target = *assignment.targets.front();
    const lang::Expr& value = *assignment.value;
    const std::string name = target.as<lang::Name>() ? code_.identifier(target) : "";
    const bool isOnly = !name.empty() && scope_.assignments[name] == 1;
    if (const Definition* function = code_.find(value); function && isOnly)
      return void(scope_.functions[name] = function);
    line(assignment.span);
    if (const auto* attribute = target.as<lang::Attribute>())
      return store(*attribute->object, code_.identifier(target), value);
    if (target.as<lang::Display>()) {
      out_.write("(");
      out_.each(partsOf(target), [&](const lang::Expr* part) { out_.write(Scope::variable(code_.identifier(*part))); });
      out_.write(") = ");
    } else {
      out_.write(Scope::variable(code_.identifier(target)), " = ");
    }
    isOnly&& sizes_.isSize(value) && sizes_.adopt(name) ? expressions_.writeSize(value) : expressions_.write(value);
  }

  Output& out_;
  const Code& code_;
  Scope scope_;
  Sizes sizes_;
  Expressions expressions_;
  int managers_ = 0;
};

}  // namespace

void translateFunction(Output& out, const lang::FunctionDef& function, std::string_view name, Constants constants) {
  out.newLine();
  out.mark(function.span);
  Statements(out, function, constants).define(function, name, constants == Constants::Parameter);
  out.mark({});
}

void translateConstant(Output& out, const lang::Expr& expression) {
  const Scope scope{{out.code, nullptr}, std::string(kConstantsParameter)};
  Sizes sizes(out, nullptr);
  Expressions(out, scope, sizes).write(expression);
  out.mark({});
}

}  // namespace taper::archive::torchscript
