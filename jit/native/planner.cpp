#include "jit/native/planner.h"

#include "jit/tier.h"

namespace taper::jit::native {
namespace {

using Kind = Node::Kind;
using rt::Tag;
using rt::Value;

// In instructions. LLVM's time grows faster than they do.
constexpr int kLargestRoot = 2500;
constexpr int kLargestUnit = 500;
constexpr int kLargestInlined = 90;
constexpr int kLargestRecursive = 40;
constexpr int kAlwaysInlined = 12;
constexpr int kDeepestInlining = 10;
constexpr std::size_t kMostInlinedCallees = 3;
constexpr int kMostAttempts = 40;

// Summed over a unit's nodes. Planning and LLVM take time for each slot at each exit.
constexpr std::size_t kMostHeld = 100'000;

bool isTensorWork(const Code& code, const Instruction& instruction) {
  if (instruction.isPrimitive()) return instruction.node->op->computesTensors;
  return (instruction.original == Opcode::Call || instruction.original == Opcode::Dynamic) &&
         std::ranges::any_of(code.callees[instruction.target], [](const auto& each) { return each.code->heat > 0; });
}

}  // namespace

std::unique_ptr<Unit> plan(const Request& request, Surveys& surveys, CompiledTier& regions) {
  Findings findings;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    std::unique_ptr<Unit> unit = Planner(request, surveys, regions, findings).run();
    if (!std::exchange(findings.areNew, false)) return unit;
  }
  return nullptr;
}

std::unique_ptr<Unit> Planner::run() {
  Code& code = request_.code;
  const interpreter::Hotspot* loop = unit_->loop = request_.loop;
  const Address start = loop ? loop->head : 0;
  if ((loop ? loop->weight : std::ssize(code.instructions)) > kLargestRoot) return nullptr;
  size_ = loop ? static_cast<int>(loop->weight / 2) : surveyOf(code).size;
  addContext({&code, Slots(code.registers.size(), kNone), kNone, 0, kNone, loop ? 0 : code.depth}, kNone);
  for (const interpreter::Register each : surveyOf(code).live[start]) {
    const Value* value = request_.registers ? &request_.registers[each] : nullptr;
    seed(slotOf(0, each), code.registers[each], value, findings_.keyOf(-2, each, &code));
  }
  nodeAt(0, start);
  while (std::exchange(hasChanged_, false)) {
    // NOLINTNEXTLINE(modernize-loop-convert): it grows.
    for (std::size_t next = 0; next < unit_->nodes.size(); ++next) visit(unit_->nodes[next]);
  }
  orderNodes();
  std::size_t held = 0;
  for (const NodeId id : unit_->order) {
    findHeld(unit_->nodes[id]);
    held += unit_->nodes[id].held.size();
    if (held > kMostHeld) return nullptr;
  }
  return findings_.areNew || isRefused_ ? nullptr : std::move(unit_);
}

const Survey& Planner::surveyOf(const Code& code) {
  const Survey& survey = surveys_.try_emplace(&code, code).first->second;
  unit_->live[&code] = survey.live;
  return survey;
}

int Planner::addContext(Context context, int key) {
  surveyOf(*context.code);
  unit_->contexts.push_back(std::move(context));
  contextKeys_.push_back(key);
  return static_cast<int>(contextKeys_.size()) - 1;
}

// What a release does is done on the edges.
NodeId Planner::nodeAt(int context, Address address) {
  const std::vector<Instruction>& all = unit_->contexts[context].code->instructions;
  while (all[address].original == Opcode::Release || all[address].original == Opcode::Jump)
    address = all[address].original == Opcode::Jump ? all[address].target : address + 1;
  const auto [entry, isNew] = nodes_.try_emplace({context, address}, unit_->nodes.size());
  if (isNew) unit_->nodes.push_back({context, address, &all[address]}), hasChanged_ = true;
  return entry->second;
}

void Planner::orderNodes() {
  std::vector<NodeId>& order = unit_->order = {0};
  unit_->nodes.front().entries = 1;
  for (std::size_t next = 0; next < order.size(); ++next) {
    Node& node = unit_->nodes[order[next]];
    const Context& context = unit_->contexts[node.context];
    const NodeId outer = context.parent == kNone ? kNone : nodes_.at({context.parent, context.call});
    node.position = {context.code, node.instruction, outer == kNone ? nullptr : &unit_->nodes[outer].position};
    for (const Edge& edge : node.edges) {
      if (unit_->nodes[edge.to].entries++ == 0) order.push_back(edge.to);
    }
  }
}

bool Planner::leaves(const Node& node) const {
  const interpreter::Hotspot* loop = unit_->loop;
  if (!loop || node.context != 0) return false;
  const Address reached = node.instruction->original == Opcode::Repeat ? node.instruction->target : node.address;
  return reached < loop->head || node.address > loop->last || node.instruction->original == Opcode::Return;
}

void Planner::visit(Node& node) {
  const Code& code = *unit_->contexts[node.context].code;
  const Instruction& now = *node.instruction;
  node = {node.context, node.address, &now, now.doubts};
  if (leaves(node) || surveyOf(code).isDoomed[node.address] || visitSite(node)) return;
  const bool isCopy = now.original == Opcode::Copy || now.original == Opcode::Take;
  for (const interpreter::Register operand : code.operandsOf(now)) {
    const ir::Type& type = isCopy ? code.registers[now.result] : now.node->operands[node.operands.size()]->type;
    node.operandTags.push_back(unit_->slots[node.operands.emplace_back(slotOf(node.context, operand))].tags &
                               type.tags());
  }
  // No value that it could work on has been seen to come here.
  if (std::ranges::count(node.operandTags, 0) != 0) return;
  if (!now.isPrimitive()) return visitForm(node);
  if (visitMaker(node) || visitUser(node) || now.node->op->name() == "process.set_recursion_limit") return;
  classify(node, *unit_);
  const bool checksTag =
      node.kind == Kind::Inline && (node.keeper != Node::Keeper::Result || now.original == Opcode::ListPop);
  if (node.keeper != Node::Keeper::Nothing)
    return compute(node, node.kind, (checksTag ? code.registers[now.result] : now.node->result()->type).tags());
  flow(node.results.emplace_back(resultOf(node)), {.tags = only(Tag::Str), .holdsRealObjects = true});
  compute(node, node.kind, 0);
}

// True if that settles the node.
bool Planner::visitSite(Node& node) {
  const Code& code = *unit_->contexts[node.context].code;
  const Instruction& now = *node.instruction;
  if (now.opcode == Opcode::Site) node.shortcut = regions_.shortcutAt(code, node.address);
  if (!node.shortcut) {
    if (!isTensorWork(code, now)) return false;
    if (now.opcode == Opcode::Site && !regions_.hasReached(code, node.address)) return node.isUnreached = true;
    unit_->awaitsRegions = unit_->awaitsRegions || !code.isHot || regions_.isUndecided(code, node.address);
    return false;
  }
  unit_->awaitsRegions = unit_->awaitsRegions || node.shortcut->awaitsKernels;
  isRefused_ = isRefused_ || (node.doubts(interpreter::kUnusual) && !request_.takesDoubtedRegions);
  for (const interpreter::Register input : node.shortcut->inputs) {
    const Slot& slot = unit_->slots[node.operands.emplace_back(slotOf(node.context, input))];
    node.operandTags.push_back(slot.tags);
    escape(slot.object);
  }
  for (const interpreter::Register output : node.shortcut->outputs)
    flowAnything(node.results.emplace_back(slotOf(node.context, output)), code.registers[output].tags());
  node.kind = Kind::Region;
  node.isHazard = true;
  node.edges.push_back({nodeAt(node.context, node.shortcut->resume)});
  return true;
}

void Planner::goOn(Node& node, std::vector<Move> moves) {
  for (const Move& move : moves) flow(move.to, unit_->slots[move.from]);
  node.kind = Kind::Pass;
  node.edges.push_back({nodeAt(node.context, node.address + 1), std::move(moves)});
}

// For an instruction that really runs, on real objects.
void Planner::compute(Node& node, Kind kind, Tags tags) {
  for (const SlotId operand : node.operands) escape(unit_->slots[operand].object);
  if (tags != 0) flowAnything(node.results.emplace_back(resultOf(node)), tags);
  goOn(node);
  node.kind = kind;
  node.isHazard = node.isHazard || kind == Kind::Call || kind == Kind::Resume;
}

void Planner::visitForm(Node& node) {
  const Code& code = *unit_->contexts[node.context].code;
  const Instruction& now = *node.instruction;
  const Tags tags = node.operands.empty() ? 0 : node.operandTags.front();
  if (now.original == Opcode::GlobalGet || now.original == Opcode::GlobalSet)
    node.global = &code.machine->global(now.node->attribute.asInt());
  switch (now.original) {
    case Opcode::Copy:
    case Opcode::Take: {
      const SlotId to = resultOf(node);
      flow(to, unit_->slots[node.operands.front()], tags);
      goOn(node);
      return node.edges.front().moves.push_back({to, node.operands.front()});
    }
    case Opcode::Repeat:
      // A loop that yields on every trip is polled by the one that resumes it.
      node.kind = surveyOf(code).isReachedWithoutYield[node.address] ? Kind::Poll : Kind::Pass;
      return node.edges.push_back({nodeAt(node.context, now.target)});
    case Opcode::Branch: {
      const Value* known = unit_->slots[node.operands.front()].constant;
      node.kind = known ? Kind::Pass : Kind::Branch;
      if (!known || known->asBool()) node.edges.push_back({nodeAt(node.context, node.address + 1)});
      if (!known || !known->asBool()) node.edges.push_back({nodeAt(node.context, now.target)});
      return;
    }
    case Opcode::IsA:
      if (const Tags tested = now.node->tested.tags(); isWithin(tags, tested) || (tags & tested) == 0)
        return give(node, constantOf(Value::ofBool((tags & tested) != 0)));
      flowAnything(node.results.emplace_back(resultOf(node)), only(Tag::Bool));
      goOn(node);
      return void(node.kind = Kind::Inline);
    case Opcode::Cast:
      goOn(node);
      if (!isWithin(tags, now.node->result()->type.tags())) node.kind = Kind::Inline;
      return;
    case Opcode::GlobalGet:
      node.keeper = Node::Keeper::Global;
      return compute(node, Kind::Inline, code.registers[now.result].tags());
    case Opcode::GlobalSet:
      node.isHazard = node.doubts(interpreter::kOverwrites);
      return compute(node, Kind::Inline, 0);
    case Opcode::Call:
    case Opcode::Dynamic: return visitCall(node);
    case Opcode::Resume:
      return visitResume(node) ? void() : compute(node, Kind::Resume, now.node->result()->type.tags());
    case Opcode::Yield:
    case Opcode::Return: return visitReturn(node);
    default: isRefused_ = true;
  }
}

void Planner::visitReturn(Node& node) {
  const Context& context = unit_->contexts[node.context];
  const bool yields = node.instruction->original == Opcode::Yield;
  // Leaving and coming back for each item would cost more than interpreting.
  if (node.operands.size() != 1 || (yields && context.generator == kNone)) return void(isRefused_ = true);
  const Slot value = unit_->slots[node.operands.front()];
  if (context.parent == kNone) return escape(value.object), void(node.kind = Kind::Return);

  const SlotId result = slotOf(context.parent, unit_->contexts[context.parent].code->instructions[context.call].result);
  std::vector<Move> moves{{result, node.operands.front()}};
  if (context.generator != kNone) {
    Virtual& generator = unit_->objects[context.generator];
    const std::int64_t state = yields ? std::int64_t{node.address} + 1 : Virtual::kEnded;
    addState(generator, state);
    moves.push_back({generator.state, constantOf(Value::ofInt(state))});
    if (!yields) moves.front().from = constantOf({});
    if (!yields && value.tags != only(Tag::None)) escape(context.generator);
  }
  for (const Move& move : moves)
    flow(move.to, unit_->slots[move.from],
         move.from == node.operands.front() && move.to == result ? node.operandTags.front() : ~Tags{0});
  node.kind = Kind::Pass;
  node.edges.push_back({nodeAt(context.parent, context.call + 1), std::move(moves)});
}

bool Planner::hasRoom(const Node& node, const Code& callee, int largest) {
  int depth = 0;
  int recursions = 0;
  for (int each = node.context; each != kNone; each = unit_->contexts[each].parent, ++depth)
    recursions += unit_->contexts[each].code == &callee ? 1 : 0;
  const int size = surveyOf(callee).size;
  const bool fits = size <= largest && size_ + size <= (size <= kAlwaysInlined ? kLargestRoot : kLargestUnit);
  // A function that calls itself is unrolled once in its own unit, and is not worth inlining anywhere else.
  const auto isItself = [&](const std::vector<interpreter::Callee>& known) {
    return known.size() == 1 && &request_.twins.firstOf(*known.front().code) == &callee;
  };
  const bool mayRecur =
      (recursions == 0 && (callee.function->isGenerator || std::ranges::none_of(callee.callees, isItself))) ||
      (recursions == 1 && size <= kLargestRecursive && !callee.function->isGenerator);
  if (!fits || !mayRecur || depth > kDeepestInlining || callee.heat > 0) return false;
  size_ += size;
  return true;
}

int Planner::inlined(const Node& node, Code& callee) {
  const auto [entry, isNew] = children_.try_emplace({node.context, node.address, &callee}, kNone);
  if (!isNew || callee.function->isGenerator || !hasRoom(node, callee, kLargestInlined)) return entry->second;
  Slots registers = node.operands;
  registers.resize(callee.registers.size(), kNone);
  return entry->second = addContext({&callee, std::move(registers), node.context, node.address, kNone,
                                     unit_->contexts[node.context].depth + callee.depth},
                                    findings_.keyOf(contextKeys_[node.context], node.address, &callee));
}

void Planner::visitCall(Node& node) {
  const Instruction& now = *node.instruction;
  const std::vector<interpreter::Callee>& known = unit_->contexts[node.context].code->callees[now.target];
  const Tags tags = now.node->result()->type.tags();
  if (known.empty()) return void(node.isUnreached = true);
  if (now.original == Opcode::Call) {
    Code& callee = request_.twins.firstOf(*known.front().code);
    if (callee.function->isGenerator && !callee.cleansUp && make(node, Tag::Generator, nullptr, node.operands, &callee))
      return;
    if (const int child = inlined(node, callee); child != kNone)
      return node.kind = Kind::Pass, node.edges.push_back({nodeAt(child, 0)});
    if (!callee.function->isGenerator) node.callee = &callee;
    return compute(node, Kind::Call, tags);
  }
  for (const SlotId operand : node.operands) escape(unit_->slots[operand].object);
  for (const interpreter::Callee& each : std::span(known).first(std::min(known.size(), kMostInlinedCallees))) {
    const int child = each.keys.empty() ? kNone : inlined(node, *each.code);
    if (child != kNone) node.edges.push_back({.to = nodeAt(child, 0), .keys = each.keys});
  }
  if (node.edges.size() < known.size()) compute(node, Kind::Call, tags);
  node.kind = Kind::Dispatch;
}

}  // namespace taper::jit::native
