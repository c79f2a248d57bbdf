#include "frontend/lower.h"

#include <algorithm>

#include "frontend/variable_uses.h"
#include "ir/builder.h"
#include "ir/signature.h"

namespace taper::frontend {
namespace {

using ir::Form;
using rt::Tag;

const ir::Type kAnySlot = ir::Type::any() | Tag::Unbound;

class Lowering {
 public:
  Lowering(const Instance& instance, ir::Function& function, const std::function<ir::Function&(Instance&)>& declare)
      : instance_(instance),
        function_(function),
        declare_(declare),
        builder_{&function.body},
        temporaries_(instance.temporaries),
        uses_(instance) {}

  void run() {
    for (std::size_t index = 0; index < instance_.arguments.size(); ++index)
      temporaries_[index] = function_.body.addParameter(toIr(instance_.arguments[index]));
    unbound_ = builder_.constant({});
    lowerSteps(instance_.steps);
  }

 private:
  // The value of each variable that has one.
  using Variables = std::map<std::size_t, ir::Value*>;

  struct Exit {
    ir::Node* node;
    Variables variables;
  };

  struct Target {
    ir::Node* node = nullptr;
    std::vector<Exit> exits;
    std::vector<std::size_t> written;  // The outputs of its regions, which are all that an exit records.
    std::vector<std::size_t> carried;  // The variables that are a loop's parameters.
  };

  bool isClosed() const { return !builder_.block->nodes.empty() && builder_.block->terminator().isTerminator(); }

  bool isCursor(std::size_t variable) const {
    return variable >= instance_.namedVariables && instance_.hiddenAreCursors[variable - instance_.namedVariables];
  }

  ir::Value* valueOf(const Variables& variables, std::size_t variable) const {
    const auto found = variables.find(variable);
    return found == variables.end() ? unbound_ : found->second;
  }

  // States what inference knows and the graph does not.
  ir::Value* refine(ir::Value* value, const ir::Type& type) const {
    if (value->type.isSubtypeOf(type)) return value;
    const std::uint32_t common = value->type.tags() & type.tags();
    return builder_.add(Form::Refine, {value}).addResult(common != 0 ? ir::Type::ofTags(common) : type);
  }

  std::vector<ir::Value*> operandsOf(const Step& step) const {
    std::vector<ir::Value*> values;
    values.reserve(step.operands.size());
    for (const Operand& operand : step.operands) {
      values.push_back(operand.isConstant() ? builder_.constant(operand.constant)
                                            : refine(temporaries_[operand.temporary], toIr(operand.type)));
    }
    return values;
  }

  void lowerSteps(const Steps& steps) {
    for (const Step& step : steps) {
      if (isClosed()) return;
      builder_.span = step.span;
      if (step.kind == Step::Kind::Read) {
        temporaries_[step.result] = valueOf(variables_, step.variable);
      } else if (step.kind == Step::Kind::Write) {
        assign(step.variable, operandsOf(step).front());
      } else if (!step.regions.empty()) {
        lowerRegions(step);
      } else if (step.label >= 0) {
        lowerJump(step);
      } else {
        lowerOperation(step);
      }
    }
  }

  void assign(std::size_t variable, ir::Value* value) {
    if (!uses_.isRead(variable)) return;
    variables_[variable] = value;
    if (const auto spill = spills_.find(variable); spill != spills_.end())
      builder_.primitive("cell.set", {spill->second, value});
  }

  void lowerOperation(const Step& step) {
    std::vector<ir::Value*> operands = operandsOf(step);
    const Form form = step.op->form;
    if (form == Form::Raise) operands.front() = refine(operands.front(), Tag::Instance);
    if (form == Form::Primitive) {
      // An operand whose type is Any for want of an exact class or function has been checked by its tag.
      const ir::Signature& signature = ir::signatureOf(*step.op);
      for (std::size_t index = 0; index < operands.size(); ++index)
        operands[index] = refine(operands[index], signature.operand(index).bound(true));
      temporaries_[step.result] = builder_.primitive(*step.op, std::move(operands));
      return;
    }
    ir::Node& node = builder_.add(*step.op, std::move(operands));
    node.attribute = step.attribute;
    if (form == Form::IsA) node.tested = step.tested;
    if (step.callee) node.callee = &declare_(*step.callee);
    if (step.result >= 0)
      temporaries_[step.result] =
          node.addResult(form == Form::Cast && !step.tested.isNever() ? step.tested : toIr(step.type));
  }

  std::vector<ir::Value*> carriedValues(const Target& loop) const {
    std::vector<ir::Value*> values;
    const auto& parameters = loop.node->regions.front().parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index)
      values.push_back(refine(valueOf(variables_, loop.carried[index]), parameters[index]->type));
    return values;
  }

  Variables save(const Target& target) const {
    Variables saved;
    for (const std::size_t variable : target.written) {
      if (const auto found = variables_.find(variable); found != variables_.end()) saved.insert(*found);
    }
    return saved;
  }

  void restore(const Target& target, const Variables& saved) {
    for (const std::size_t variable : target.written) variables_.erase(variable);
    variables_.insert(saved.begin(), saved.end());
  }

  void lowerJump(const Step& step) {
    Target& target = targets_.at(step.label);
    if (step.op->form == Form::Continue) {
      builder_.jump(Form::Continue, *target.node, carriedValues(target));
    } else {
      target.exits.push_back({&builder_.jump(Form::Exit, *target.node, operandsOf(step)), save(target)});
    }
  }

  void lowerInto(ir::Block& block, const Steps& steps) {
    ir::Block* const outer = std::exchange(builder_.block, &block);
    lowerSteps(steps);
    builder_.block = outer;
    for (const std::size_t variable : uses_.localsOf(steps)) variables_.erase(variable);
  }

  void lowerRegions(const Step& step) {
    Target& target = targets_[step.label];
    std::ranges::set_union(uses_.outputsOf(step.regions.front()), uses_.outputsOf(step.regions.back()),
                           std::back_inserter(target.written));
    if (step.op->form == Form::Loop) {
      lowerLoop(step, target);
    } else if (step.op->form == Form::Try) {
      lowerTry(step, target);
    } else {
      target.node = &builder_.add(*step.op, operandsOf(step));
      const Variables before = save(target);
      for (std::size_t index = 0; index < step.regions.size(); ++index) {
        restore(target, before);
        lowerInto(target.node->regions[index], step.regions[index]);
      }
    }
    joinExits(step, target);
    targets_.erase(step.label);
  }

  void lowerLoop(const Step& step, Target& target) {
    ir::Node& loop = *(target.node = &builder_.add(Form::Loop));
    std::unique_ptr<ir::Node> held = std::move(builder_.block->nodes.back());
    builder_.block->nodes.pop_back();
    ir::Block& body = loop.regions.front();
    for (const std::size_t variable : target.written) {
      // A cursor with no value yet belongs to an inner loop.
      if (isCursor(variable) && !variables_.contains(variable)) continue;
      const bool isNamed = variable < instance_.namedVariables;
      target.carried.push_back(variable);
      const ir::Type type = isCursor(variable) ? Tag::Int : !isNamed ? kAnySlot : toIr(step.head[variable]);
      // An earlier value is forgotten once nothing can read it.
      body.addParameter(variables_.contains(variable) ? type : type | Tag::Unbound);
    }
    loop.operands = carriedValues(target);
    builder_.block->nodes.push_back(std::move(held));
    for (std::size_t index = 0; index < target.carried.size(); ++index)
      variables_[target.carried[index]] = body.parameters[index].get();
    lowerInto(body, step.regions.front());
  }

  // A handler has no edges from the nodes that raise, so what the body assigns reaches it through cells.
  void lowerTry(const Step& step, Target& target) {
    std::vector<std::size_t> spilled;
    std::vector<std::size_t> own;  // Those that no outer `try` has a cell for.
    for (const std::size_t variable : uses_.outputsOf(step.regions.front())) {
      if (isCursor(variable)) continue;
      spilled.push_back(variable);
      if (spills_.contains(variable)) continue;
      own.push_back(variable);
      spills_[variable] = builder_.primitive("cell.new", {valueOf(variables_, variable)});
    }
    target.node = &builder_.add(Form::Try);
    Variables before = save(target);
    lowerInto(target.node->regions.front(), step.regions.front());

    ir::Block& handler = target.node->regions.back();
    temporaries_[step.caught] = handler.addParameter(Tag::Instance);
    for (const std::size_t variable : spilled)
      before[variable] = ir::Builder{&handler, step.span}.primitive("cell.get", {spills_[variable]});
    restore(target, before);
    for (const std::size_t variable : own) spills_.erase(variable);
    lowerInto(handler, step.regions.back());
  }

  // The node's results are its value, and then the outputs of its regions.
  void joinExits(const Step& step, Target& target) {
    if (target.exits.empty()) return void(builder_.add(Form::Unreachable));
    const auto addResult = [&] {
      ir::Type type;
      for (const Exit& exit : target.exits) type = type | exit.node->operands.back()->type;
      return target.node->addResult(type);
    };
    temporaries_[step.result] = addResult();
    for (const std::size_t variable : target.written) {
      const auto has = [variable](const Exit& exit) { return exit.variables.contains(variable); };
      variables_.erase(variable);
      if (isCursor(variable) ? !std::ranges::all_of(target.exits, has) : std::ranges::none_of(target.exits, has))
        continue;
      for (const Exit& exit : target.exits) exit.node->operands.push_back(valueOf(exit.variables, variable));
      variables_[variable] = addResult();
    }
  }

  const Instance& instance_;
  ir::Function& function_;
  const std::function<ir::Function&(Instance&)>& declare_;
  ir::Builder builder_;
  std::vector<ir::Value*> temporaries_;
  const VariableUses uses_;
  ir::Value* unbound_ = nullptr;
  Variables variables_;
  Variables spills_;
  std::map<int, Target> targets_;
};

}  // namespace

void lower(const Instance& instance, ir::Function& function, const std::function<ir::Function&(Instance&)>& declare) {
  Lowering(instance, function, declare).run();
}

}  // namespace taper::frontend
