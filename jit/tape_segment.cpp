#include "jit/tape_segment.h"

#include "ir/bind.h"
#include "runtime/tensor/tape.h"

namespace taper::jit {
namespace {

using rt::Record;
using rt::Tensor;
using rt::Value;

// Of the operator's operands.
constexpr int kNone = -1;

struct Segment final : rt::Extension {
  // One of the segment's own records, or else the history of a tensor from outside.
  struct Source {
    int record = kNone;
    std::uint32_t output = 0;
    int tensor = kNone;
  };

  struct Operand {
    Record::Operand fixed;
    int value = kNone;
    Source source;
  };

  struct Pattern {
    Record::Kind kind;
    std::string_view rule;
    std::uint32_t resultCount;
    std::vector<Operand> operands;
  };

  struct Result {
    int tensor;
    int base;
    Source source;
  };

  void replay(std::span<const Value> values) const {
    std::vector<rt::Ref<Record>> made;
    made.reserve(patterns.size());
    const auto edgeFrom = [&](const Source& source) {
      return source.record != kNone   ? rt::Edge{made[source.record], source.output}
             : source.tensor != kNone ? rt::edgeOf(values[source.tensor].as<Tensor>())
                                      : rt::Edge();
    };
    for (const Pattern& pattern : patterns) {
      std::vector<Record::Operand> operands;
      operands.reserve(pattern.operands.size());
      for (const Operand& each : pattern.operands) {
        Record::Operand& operand = operands.emplace_back(each.fixed);
        operand.edge = edgeFrom(each.source);
        if (each.value != kNone) operand.value = values[each.value];
        if (operand.isSaved) operand.version = operand.value.as<Tensor>().storage.version();
      }
      made.push_back(Record::make(pattern.kind, pattern.rule));
      made.back()->resultCount = pattern.resultCount;
      made.back()->operands = std::move(operands);
    }
    for (const Result& result : results) {
      auto& tensor = values[result.tensor].as<Tensor>();
      if (rt::Edge edge = edgeFrom(result.source)) rt::setEdge(tensor, std::move(edge));
      if (result.base != kNone) rt::linkView(tensor, values[result.base].as<Tensor>());
    }
  }

  std::vector<Pattern> patterns;
  std::vector<Result> results;
};

const ir::OpDef& replayOp() {
  static const ir::OpDef kOp{"tape.extend(segment: object, *values: object) -> None", ir::kRaises | ir::kReads,
                             [](const ir::OpDef& /*op*/, ir::Rest operands, Value& result) noexcept {
                               result = Value::none();
                               return rt::guarded([&] { operands.front().as<Segment>().replay(operands.subspan(1)); });
                             }};
  return kOp;
}

class Extractor {
 public:
  explicit Extractor(Residual& residual) : residual_(residual) {}

  void run() {
    std::vector<Value> tensors = residual_.materialisedTensors();
    for (std::size_t next = 0; next < tensors.size(); ++next) {
      auto& tensor = tensors[next].as<Tensor>();
      if (!tensor.variable) continue;
      reach(rt::edgeOf(tensor));
      const Value base = tensor.variable->base ? Value(tensor.variable->base) : Value();
      const auto isBase = [&](const Value& each) { return each.isSame(base); };
      if (base.isBound() && !residual_.isFromOutside(base) && std::ranges::none_of(tensors, isBase))
        tensors.push_back(base);
    }
    for (std::size_t next = 0; next < records_.size();) {
      for (const Record::Operand& operand : records_[next++]->operands) reach(operand.edge);
    }
    std::ranges::sort(records_, {}, &Record::sequence);
    for (const Record* record : records_) addPattern(*record);
    for (const Value& each : tensors) {
      const rt::Variable* variable = each.as<Tensor>().variable;
      if (!variable || (!variable->edge && !variable->base)) continue;
      segment_->results.push_back(
          {place(each), variable->base ? place(variable->base) : kNone, sourceOf(variable->edge)});
    }
    if (segment_->results.empty()) return;
    operands_.insert(operands_.begin(), residual_.builder.constant(segment_));
    residual_.builder.add(replayOp(), std::move(operands_)).addResult(rt::Tag::None);
  }

 private:
  void reach(const rt::Edge& edge) {
    if (edge && !residual_.tensorWith(*edge.record).isBound() && indices_.emplace(edge.record.get(), kNone).second)
      records_.push_back(edge.record.get());
  }

  int place(const Value& value) {
    ir::Value* const made = residual_.materialise(value);
    const auto [entry, isNew] = places_.emplace(made, operands_.size());
    if (isNew) operands_.push_back(made);
    return entry->second;
  }

  Segment::Source sourceOf(const rt::Edge& edge) {
    if (!edge) return {};
    const Value outside = residual_.tensorWith(*edge.record);
    return outside.isBound() ? Segment::Source{.tensor = place(outside)}
                             : Segment::Source{indices_.at(edge.record.get()), edge.output};
  }

  void addPattern(const Record& record) {
    indices_[&record] = static_cast<int>(segment_->patterns.size());
    Segment::Pattern pattern{record.kind, record.rule, record.resultCount, {}};
    for (const Record::Operand& operand : record.operands) {
      if (operand.isSaved && operand.version != operand.value.as<Tensor>().storage.version())
        throw Stop{"it overwrites a tensor that a derivative needs"};
      if (holds(operand.value, Unknown::in)) throw Stop{"a derivative needs a size that varies"};
      const bool varies = operand.isSaved || Unknown::in(operand.value);
      Segment::Operand& made =
          pattern.operands.emplace_back(operand, varies ? place(operand.value) : kNone, sourceOf(operand.edge));
      made.fixed.edge = {};
      if (varies) made.fixed.value.clear();
    }
    segment_->patterns.push_back(std::move(pattern));
  }

  Residual& residual_;
  rt::Ref<Segment> segment_ = rt::Ref<Segment>::adopt(new Segment);
  std::vector<const Record*> records_;
  std::unordered_map<const Record*, int> indices_;
  std::unordered_map<const ir::Value*, int> places_;
  std::vector<ir::Value*> operands_;
};

}  // namespace

void emitTapeSegment(Residual& residual) { Extractor(residual).run(); }

bool isTapeSegment(const ir::OpDef& op) { return &op == &replayOp(); }

}  // namespace taper::jit
