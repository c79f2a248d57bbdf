// The graph that specialisation leaves behind, and the link between it and the values that the specialiser computes on.
//
// Those values are ordinary runtime values, so the real kernels can run on them. A constant is itself. An object made
// inside the region is a real object, which may hold the other two kinds: an abstract tensor, which has only a layout,
// and an Unknown, which stands for a mutable object from outside or for a number that varies.
//
// A tensor whose layout varies has this time's layout too, but only its type's pattern may be relied on.
#pragma once

#include <map>

#include "ir/builder.h"
#include "jit/region.h"
#include "runtime/tensor/tape.h"

namespace taper::jit {

// Thrown where the region cannot go on.
struct Stop {
  std::string_view why;  // Empty if an exception is pending, which says why.
};

struct Unknown : rt::Extension {
  Unknown(ir::Value* graphValue, rt::Value seen, std::string name)
      : value(graphValue), example(std::move(seen)), path(std::move(name)) {}

  static Unknown* in(const rt::Value& value) {
    return value.is(rt::Tag::Native) ? dynamic_cast<Unknown*>(&value.as<rt::Extension>()) : nullptr;
  }
  void inspect() const override;

  ir::Value* value;
  rt::Value example;  // What it is this time. Its tag is guarded.
  std::string path;
  bool isOfModule = false;  // An nn.Module, or a container that one holds.
};

// An Unknown's example, or else the value itself.
const rt::Value& exampleOf(const rt::Value& value);

// Whether a tuple or list, at any depth, has an item that passes the test.
bool holds(const rt::Value& container, const std::function<bool(const rt::Value&)>& test);

// The same as `exampleOf`, but in copies of tuples and lists too.
rt::Value examplesWithin(const rt::Value& value);

class Residual {
 public:
  // The tensor that some abstract storage belongs to. One whose layout varies has no views but the graph's own.
  struct Base {
    ir::Value* value;
    const rt::Tensor* object;
    bool isComputed;               // By the region, and so dense.
    bool isWritable;               // It is computed, and the graph holds no view of it.
    std::vector<rt::Value> sizes;  // If they follow from those of other tensors.
  };

  struct Reading {
    bool varies = false;
    bool isOfModule = false;
  };

  Residual(Region& region, History& history) : builder{&region.function.body}, region_(region), history_(history) {}

  // The abstract value for one from outside, which `read` emits the code to get. Guards whatever the result assumes.
  rt::Value observe(const std::string& path, const rt::Value& example, const std::function<ir::Value*()>& read,
                    Reading reading);

  // Applies an operator that only reads, to operands of which some are Unknown.
  rt::Value project(const ir::OpDef& op, std::span<const rt::Value> operands);

  // A copy of a short list from outside.
  rt::Value unfoldList(const rt::Value& unknown);

  // Guards that a value is what it is this time.
  void pin(ir::Value* value, const rt::Value& example);

  // Emits an operator. The objects among its operands are made afresh for it.
  ir::Value* emit(const ir::OpDef& op, std::span<const rt::Value> operands, ir::Type result);

  rt::Value abstractTensor(ir::Value* value, const rt::Layout& example, bool isComputed);
  Base& baseOf(const rt::Value& tensor) { return bases_.at(tensor.as<rt::Tensor>().storage.identity()); }

  // Names the layers that have been read: their parameters' sizes, and their tuples of ints, such as strides.
  Place context() const { return context_; }

  bool isFromOutside(const rt::Value& value) const {
    return outside_.contains(value.isObject() ? value.object() : nullptr);
  }

  // Emits the code that makes the real value. Objects keep their identity only across one `finish`.
  ir::Value* materialise(const rt::Value& value);
  std::vector<ir::Value*> finish(std::span<const rt::Value> outputs);
  const std::vector<rt::Value>& materialisedTensors() const { return materialised_; }  // Since `finish` began.

  // The tensor from outside whose history a record stands for, or Unbound.
  rt::Value tensorWith(const rt::Record& record) const {
    return histories_.contains(&record) ? histories_.at(&record) : rt::Value();
  }

  ir::Builder builder;

 private:
  ir::Type typeOf(const std::string& path, const rt::Value& example);
  rt::Value observeTensor(ir::Value* value, const rt::Layout& example, const std::string& path, bool isOfModule);
  rt::Value unfoldTuple(ir::Value* value, const rt::Value& example, const std::string& path, Reading reading);
  ir::Value* materialiseObject(const rt::Value& value);
  ir::Value* materialiseTensor(const rt::Tensor& tensor);
  std::vector<ir::Value*> materialiseAll(std::span<const rt::Value> values);

  Region& region_;
  History& history_;
  Place context_ = 0;
  std::unordered_map<std::string, rt::Value> observed_;
  std::map<const rt::Object*, ir::Value*> outside_;
  std::map<const rt::Object*, ir::Value*> made_;
  std::map<const void*, Base> bases_;
  std::map<const rt::Record*, rt::Value> histories_;
  std::vector<rt::Value> materialised_;
  std::vector<rt::Value> keptAlive_;  // So that the addresses above are not reused.
};

}  // namespace taper::jit
