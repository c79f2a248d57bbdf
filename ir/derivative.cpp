#include "ir/derivative.h"

#include <map>
#include <mutex>

#include "runtime/cpu/blocks.h"
#include "runtime/cpu/indexing.h"
#include "runtime/error.h"

namespace taper::ir {
namespace {

using rt::Record;
using rt::Tag;
using rt::Tensor;
using rt::Value;

// The records that one in-place operator can have made for its result.
constexpr std::size_t kMostTemporaries = 64;

using Derivatives = std::map<std::string, Derivative, std::less<>>;

Derivatives thriftyDerivatives() {
  Derivatives all;
  const auto add = [&](std::initializer_list<const char*> rules, const std::vector<std::string_view>& reads) {
    for (const char* rule : rules) all[rule] = {rule, reads};
  };
  add({"add",      "sub",          "neg",          "where",   "sign",      "floor",  "ceil",     "trunc",
       "round",    "floor_divide", "trunc_divide", "sum",     "convert",   "cat",    "take",     "spread",
       "fourier",  "select",       "slice",        "permute", "unsqueeze", "expand", "unfold",   "try_view",
       "diagonal", "view_storage", "reinterpret",  "assign",  "put",       "cumsum", "embedding"},
      {""});
  add({"sqrt", "rsqrt", "exp", "exp2", "expm1", "sigmoid", "tanh", "tan", "erfinv", "ndtri", "cholesky", "lu", "qr",
       "eig", "relu", "root", "softmax", "log_softmax"},
      {"r"});
  add({"abs",  "log",      "log1p",       "log2",      "log10", "erf",      "erfc",  "sin",       "cos",     "asin",
       "acos", "atan",     "sinh",        "cosh",      "asinh", "acosh",    "atanh", "lgamma",    "digamma", "gelu",
       "silu", "hardtanh", "hardsigmoid", "hardswish", "elu",   "softplus", "mish",  "logsigmoid"},
      {"a"});
  add({"maximum", "minimum", "atan2", "fmod", "remainder", "clamp_min", "clamp_max", "xlogy", "logaddexp",
       "binary_entropy"},
      {"ab"});
  add({"mul", "matmul"}, {"b", "a"});
  add({"convolve"}, {"b", "a", ""});
  add({"div"}, {"b", "ab"});
  add({"pow"}, {"ab", "abr"});
  add({"combine"}, {"ad"});
  add({"standardised"}, {"abc"});
  return all;
}

bool isTensor(const Value& value) { return value.is(Tag::Tensor); }
bool isTracked(const Value& value) {
  return isTensor(value) && rt::requiresGradient(value.as<Tensor>().layout.tracking);
}

std::span<const Value> itemsIn(const Value& value) {
  return value.is(Tag::Tuple) ? value.as<rt::Tuple>().items() : std::span(&value, 1);
}

std::vector<const Value*> flattened(std::span<const Value> operands) {
  std::vector<const Value*> flat;
  flat.reserve(operands.size());
  const auto isSpliced = [](const Value& each) {
    return each.is(Tag::Tuple) && std::ranges::any_of(itemsIn(each), isTensor);
  };
  for (const Value& operand : operands) {
    if (!isSpliced(operand)) flat.push_back(&operand);
  }
  for (const Value& operand : operands) {
    for (const Value& item : isSpliced(operand) ? itemsIn(operand) : std::span<const Value>()) flat.push_back(&item);
  }
  return flat;
}

rt::Ref<Record> recordOf(const Derivative& derivative, std::span<const Value> given, std::span<const Value> results) {
  const std::vector<const Value*> operands = flattened(given);
  std::string reads;
  for (std::size_t index = 0; index < operands.size() && !derivative.reads.empty(); ++index) {
    if (isTracked(*operands[index])) reads += derivative.reads[std::min(index, derivative.reads.size() - 1)];
  }
  const auto isRead = [&](char letter) { return derivative.reads.empty() || reads.find(letter) != std::string::npos; };
  std::vector<Record::Operand> kept;
  kept.reserve(results.size() + operands.size());
  for (const Value& result : results) {
    kept.push_back(rt::operandFor(result.as<Tensor>(), isRead('r'), false));
    kept.back().output = static_cast<std::int32_t>(kept.size() - 1);
  }
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const Value& operand = *operands[index];
    const char letter = static_cast<char>('a' + std::min<std::size_t>(index, 'q' - 'a'));
    // Indices and masks are read by any rule that has them, but numbers that are only converted or added are not.
    const bool isIndex = isTensor(operand) && !rt::isInexact(operand.as<Tensor>().dtype()) &&
                         derivative.rule != "add" && derivative.rule != "sub" && derivative.rule != "cat" &&
                         derivative.rule != "assign";
    kept.push_back(isTensor(operand) ? rt::operandFor(operand.as<Tensor>(), isIndex || isRead(letter), true)
                                     : Record::Operand{operand});
  }
  const bool isPiece = derivative.rule == "select" || derivative.rule == "slice";
  rt::Ref<Record> made = Record::make(isPiece ? Record::Kind::Piece : Record::Kind::Operator, derivative.rule);
  made->resultCount = results.size();
  made->operands = std::move(kept);
  return made;
}

void saveCopy(Record::Operand& operand) {
  const rt::Layout& layout = operand.value.as<Tensor>().layout;
  const rt::DeviceScope scope(layout.device);
  rt::Ref<Tensor> copy = Tensor::result(rt::Layout::contiguous(layout.dtype, layout.sizes));
  rt::copyElements(operand.value, *copy);
  operand.value = std::move(copy);
  operand.version = 0;
}

// An in-place operator is a composite that computes a temporary and assigns it. What that saved of the target is copied
// before the write. True if the temporary follows from the target.
bool protectSaved(Tensor& target, const Value& source) {
  if (!isTracked(source) || !source.as<Tensor>().variable) return false;
  const rt::Edge own = rt::edgeOf(target);
  const rt::Edge first = rt::edgeOf(source.as<Tensor>());
  std::vector<Record*> temporaries{first.record.get()};
  bool follows = false;
  for (std::size_t next = 0; next < std::min(temporaries.size(), kMostTemporaries); ++next) {
    for (Record::Operand& operand : temporaries[next]->operands) {
      follows = follows || (own && operand.edge == own);
      if (operand.edge && operand.edge != own && operand.edge.record->references == 1)
        temporaries.push_back(operand.edge.record.get());
      const auto* saved = operand.isSaved && isTensor(operand.value) ? &operand.value.as<Tensor>() : nullptr;
      if (!saved || saved->isAbstract() || saved->storage.identity() != target.storage.identity() ||
          operand.version != target.storage.version())
        continue;
      saveCopy(operand);
    }
  }
  return follows;
}

// The record is made first, since the write may change the operands.
bool runWrite(const OpDef& op, std::span<const Value> operands, Value& result) {
  auto& target = operands.front().as<Tensor>();
  const Tensor* base = target.variable ? target.variable->base.get() : nullptr;
  if (base && (base->layout.tracking == rt::Tracking::Leaf || base->layout.tracking == rt::Tracking::Parameter))
    rt::raise(rt::ErrorKind::RuntimeError,
              "a view of a leaf Variable that requires grad is being used in an in-place operation.");
  const bool fills = op.has(kRandom);
  const std::array<Value, 2> filled{operands.front(), Value::ofInt(0)};
  const std::span<const Value> given = fills ? filled : operands;
  if (!rt::isInexact(target.dtype()) || std::ranges::none_of(given, isTracked))
    return op.runUnrecorded(operands, result);
  const bool follows = op.derivative->rule == "assign" && protectSaved(target, given.back());
  const bool combines = op.derivative->rule == "put" && given.back().asInt() > static_cast<int>(rt::Combine::Add);
  rt::Ref<Record> made = recordOf(combines ? derivativeNamed("combine") : *op.derivative, given, given.first(1));
  if (combines) saveCopy(made->operands[1]);
  // The zeros that the old elements get would only be added to another gradient.
  if (follows) made->operands[1] = rt::operandFor(target, false, false);
  const rt::Tracking before = target.layout.tracking;
  if (!op.runUnrecorded(operands, result)) return target.layout.tracking = before, false;
  rt::noteOverwritten(target, {std::move(made)});
  return true;
}

}  // namespace

const Derivative& derivativeNamed(std::string_view rule) {
  static Derivatives all = thriftyDerivatives();
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  auto found = all.find(rule);
  if (found != all.end()) return found->second;
  found = all.emplace(rule, Derivative()).first;
  found->second.rule = found->first;
  return found->second;
}

const Derivative* derivativeOf(const OpDef& op) {
  const std::string_view name = op.name();
  if (op.has(kRandom)) return op.has(kWrites) ? &derivativeNamed("assign") : nullptr;
  const bool isRecorded = name.starts_with("tensor.") && (op.computesTensors || op.has(kViews | kWrites));
  return isRecorded && name != "tensor.restride" ? &derivativeNamed(name.substr(name.find('.') + 1)) : nullptr;
}

void record(const Derivative& derivative, std::span<const Value> operands, const Value& result) {
  const std::span<const Value> results = itemsIn(result);
  if (std::ranges::none_of(results, isTracked)) return;
  const rt::Ref<Record> made = recordOf(derivative, operands, results);
  for (std::uint32_t output = 0; output < results.size(); ++output) {
    if (isTracked(results[output])) rt::setEdge(results[output].as<Tensor>(), {made, output});
  }
}

bool OpDef::runRecorded(std::span<const Value> operands, Value& result) const noexcept {
  bool succeeded = false;
  return rt::guarded([&] {
           succeeded = has(kWrites) ? runWrite(*this, operands, result) : runUnrecorded(operands, result);
           if (!succeeded || has(kWrites)) return;
           record(*derivative, operands, result);
           // Bytes that are read as another type are no part of their base's history.
           const bool isLinked =
               has(kViews) && isTensor(result) &&
               (result.as<Tensor>().dtype() == operands[0].as<Tensor>().dtype() ||
                rt::isComplex(result.as<Tensor>().dtype()) != rt::isComplex(operands[0].as<Tensor>().dtype()));
           if (isLinked) rt::linkView(result.as<Tensor>(), operands[0].as<Tensor>());
         }) &&
         succeeded;
}

}  // namespace taper::ir
