#include "runtime/tensor/tape.h"

#include <atomic>

#include "runtime/error.h"

namespace taper::rt {
namespace {

Ref<Tensor> aliasOf(const Tensor& tensor, Storage storage) {
  Ref<Tensor> alias = Tensor::on(std::move(storage), tensor.layout, tensor.offset);
  alias->layout.tracking = Tracking::None;
  return alias;
}

const Storage& noElements() {
  static thread_local const Storage kNothing = Storage::placeholder();
  return kNothing;
}

void unlink(Variable& view) {
  if (!view.base) return;
  view.previous->next = view.next;
  if (view.next) view.next->previous = view.previous;
  view.previous = view.next = nullptr;
  view.isStale = false;
  view.base = {};
}

// Stand-ins keep their offsets, so the rule finds one tensor's place in the other.
Edge relate(std::string_view rule, Tensor& result, std::initializer_list<Record::Operand> operands) {
  Ref<Record> record = Record::make(Record::Kind::Operator, rule);
  record->resultCount = 1;
  record->operands.push_back(operandFor(result, false, false));
  record->operands.insert(record->operands.end(), operands);
  return {std::move(record)};
}

// A gradient that the program has asked to keep is that of the tensor's latest value.
void replaceEdge(Variable& variable, Edge edge) {
  const Edge old = std::exchange(variable.edge, std::move(edge));
  const Record::Watch* watch = old ? old.record->findWatch(old.output) : nullptr;
  if (!watch || !watch->retains) return;
  old.record->watch(old.output).retains = false;
  variable.edge.record->watch(variable.edge.output).retains = true;
}

}  // namespace

void destroyVariable(Variable* variable) {
  unlink(*variable);
  delete variable;
}

Ref<Record> Record::make(Kind kind, std::string_view rule) {
  static std::atomic<std::uint64_t> latest = 0;
  Ref<Record> record = Ref<Record>::adopt(new Record);
  record->kind = kind;
  record->rule = rule;
  if (kind != Kind::Leaf) record->sequence = latest.fetch_add(1, std::memory_order_relaxed) + 1;
  return record;
}

Record::Watch& Record::watch(std::uint32_t output) {
  if (watches.size() <= output) watches.resize(output + 1);
  return watches[output];
}

Variable& variableOf(Tensor& tensor) {
  if (!tensor.variable) (tensor.variable = new Variable)->tensor = &tensor;
  return *tensor.variable;
}

Edge edgeOf(Tensor& tensor) {
  if (!requiresGradient(tensor.layout.tracking)) return {};
  Variable& variable = variableOf(tensor);
  if (std::exchange(variable.isStale, false))
    replaceEdge(variable, relate("view_storage", tensor, {operandFor(*variable.base, false, true)}));
  if (tensor.layout.tracking != Tracking::Derived) watchOf(tensor);
  if (!variable.edge) variable.edge = relate("unrecorded", tensor, {});
  return variable.edge;
}

void setEdge(Tensor& tensor, Edge edge) {
  tensor.layout.tracking = Tracking::Derived;
  variableOf(tensor).isStale = false;
  replaceEdge(*tensor.variable, std::move(edge));
}

Record::Watch& watchOf(Tensor& tensor) {
  Edge& edge = variableOf(tensor).edge;
  if (tensor.layout.tracking == Tracking::Derived) {
    edgeOf(tensor);
  } else if (!edge || edge.record->kind != Record::Kind::Leaf) {
    edge = {Record::make(Record::Kind::Leaf, "leaf")};
  }
  return edge.record->watch(edge.output);
}

void linkView(Tensor& view, Tensor& viewed) {
  Variable& base = viewed.variable && viewed.variable->base ? *viewed.variable->base->variable : variableOf(viewed);
  Variable& own = variableOf(view);
  if (own.base || &own == &base) return;
  own.base = Ref<Tensor>(*base.tensor);
  own.previous = &base;
  own.next = std::exchange(base.next, &own);
  if (own.next) own.next->previous = &own;
}

void leaveFamily(Tensor& tensor) {
  Variable* const own = tensor.variable;
  if (own && own->base) return edgeOf(tensor), unlink(*own);
  if (!own || !own->next) return;
  const Ref<Tensor> kept(tensor);
  const Ref<Tensor> successor = Tensor::on(tensor.storage, tensor.layout, tensor.offset);
  variableOf(*successor).edge = own->edge;
  while (Variable* view = own->next) {
    const bool wasStale = view->isStale;
    unlink(*view);
    linkView(*view->tensor, *successor);
    view->isStale = wasStale;
  }
}

Record::Operand operandFor(Tensor& tensor, bool saves, bool receives) {
  Record::Operand operand{.value = aliasOf(tensor, saves ? tensor.storage : noElements()),
                          .version = tensor.storage.version(),
                          .isSaved = saves};
  if (receives) operand.edge = edgeOf(tensor);
  operand.receives = static_cast<bool>(operand.edge);
  return operand;
}

Value unpack(Record& record, const Record::Operand& operand, bool isDifferentiable) {
  if (!operand.isSaved) return operand.value;
  if (!operand.value.isBound()) {
    raise(ErrorKind::RuntimeError,
          "Trying to backward through the graph a second time, after its saved tensors have been freed. Pass "
          "retain_graph=True the first time");
  }
  const auto& saved = operand.value.as<Tensor>();
  if (saved.storage.version() != operand.version) {
    raise(ErrorKind::RuntimeError,
          "one of the variables needed for gradient computation has been modified by an inplace operation: the tensor "
          "of size {} that '{}' saved",
          toString(saved.layout.sizes), record.rule);
  }
  const bool isResult = operand.output >= 0 && isInexact(saved.dtype());
  if (!isDifferentiable || (!isResult && !operand.edge)) return operand.value;
  Ref<Tensor> tensor = aliasOf(saved, saved.storage);
  setEdge(*tensor, isResult ? Edge{Ref<Record>(record), static_cast<std::uint32_t>(operand.output)} : operand.edge);
  return tensor;
}

void noteOverwritten(Tensor& target, Edge edge) {
  Tensor& base = variableOf(target).base ? *target.variable->base : target;
  if (&base != &target) {
    Record::Operand part = operandFor(target, false, false);
    part.edge = std::move(edge);
    part.receives = true;
    edge = relate("overwrite", base, {operandFor(base, false, true), std::move(part)});
  }
  setEdge(base, std::move(edge));
  for (Variable* view = base.variable->next; view; view = view->next) {
    view->isStale = true;
    view->tensor->layout.tracking = Tracking::Derived;
  }
}

}  // namespace taper::rt
