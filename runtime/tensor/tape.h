// The tape, on which operators leave records for a later backward pass. A record names a derivative rule and holds its
// operands, and a tensor's Variable says which record made it.
//
// An operand whose elements the rule does not read is kept as a "stand-in": an abstract tensor of the same layout.
// Each view knows its base. A write through any of them gives the base a new record, from which the others' are then
// made again.
#pragma once

#include <optional>
#include <vector>

#include "runtime/objects.h"
#include "runtime/tensor/tensor.h"

namespace taper::rt {

struct Record;

// One result of a record.
struct Edge {
  explicit operator bool() const { return static_cast<bool>(record); }
  bool operator==(const Edge& other) const { return record.get() == other.record.get() && output == other.output; }

  Ref<Record> record;
  std::uint32_t output = 0;
};

struct Record : Extension {
  enum class Kind : std::uint8_t {
    Leaf,      // Stands for a tensor that no operator made.
    Operator,  // Its rule gives the gradient of one operand at a time.
    Piece,     // Its result is a run of its first operand, so several such gradients can be joined and not added.
    Function,  // Its rule gives those of all its operands at once.
  };

  struct Operand {
    Value value;  // Unbound once a backward pass has freed it.
    Edge edge;
    std::uint32_t version = 0;
    std::int32_t output = -1;  // Which of this record's own results it is, if any.
    bool isSaved = false;
    bool receives = false;  // A gradient.
  };

  // What the program wants of one result's gradient.
  struct Watch {
    Value gradient = Value::none();
    Value hooks;
    bool retains = false;
  };

  static Ref<Record> make(Kind kind, std::string_view rule);

  Watch& watch(std::uint32_t output);
  const Watch* findWatch(std::uint32_t output) const { return output < watches.size() ? &watches[output] : nullptr; }

  Kind kind = Kind::Leaf;
  std::string_view rule;       // Of static storage.
  std::uint64_t sequence = 0;  // Greater than that of any record that it has an edge to.
  std::uint32_t resultCount = 0;
  std::vector<Operand> operands;  // The results come first.
  std::vector<Watch> watches;
};

struct Variable : InBlocks {
  Edge edge;
  Ref<Tensor> base;              // Of a view. It is not a view itself.
  Variable* previous = nullptr;  // A base and its views are a list, which starts at the base.
  Variable* next = nullptr;
  Tensor* tensor = nullptr;
  bool isStale = false;      // Its base has been written to since the edge was made.
  bool hidesWrites = false;  // From the check of saved tensors, as `data` does.
};

Variable& variableOf(Tensor& tensor);

// None for a tensor that requires no gradient.
Edge edgeOf(Tensor& tensor);

// The tensor requires a gradient from now on.
void setEdge(Tensor& tensor, Edge edge);

// Makes a leaf's record if there is none.
Record::Watch& watchOf(Tensor& tensor);

void linkView(Tensor& view, Tensor& viewed);

// Before a tensor is given other elements or no history: it leaves its base, and its views get another one.
void leaveFamily(Tensor& tensor);

Record::Operand operandFor(Tensor& tensor, bool saves, bool receives);

// The value that a rule is given. With `isDifferentiable` it has its history. Raises if it is gone or was overwritten.
Value unpack(Record& record, const Record::Operand& operand, bool isDifferentiable);

// Records that a tensor now holds the result of this edge.
void noteOverwritten(Tensor& target, Edge edge);

// While one lives nothing is recorded on this thread, though results still require gradients.
class TapePause {
 public:
  TapePause() : wasPaused_(std::exchange(isTapePaused, true)) {}
  TapePause(const TapePause&) = delete;
  TapePause& operator=(const TapePause&) = delete;
  ~TapePause() { isTapePaused = wasPaused_; }

 private:
  bool wasPaused_;
};

}  // namespace taper::rt
