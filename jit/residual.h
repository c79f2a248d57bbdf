// The graph that specialisation leaves behind, and the link between it and the values that the specialiser computes on.
//
// Those values are ordinary runtime values, so the real kernels can run on them. A constant is itself. An object made
// inside the region is a real object, which may hold the other two kinds: an abstract tensor, which has only a layout,
// and an Unknown, which stands for a mutable object from outside or for a number that varies.
#pragma once

#include <map>
#include <set>

#include "ir/builder.h"
#include "runtime/tensor/tensor.h"

namespace taper::jit {

// Thrown where the region cannot go on.
struct Stop {};

// What earlier versions of a region assumed. A value is named by the path that reads it from the region's inputs.
struct History {
  std::map<std::string, rt::Value> assumed;
  std::set<std::string> varying;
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
};

// An Unknown's example, or else the value itself.
const rt::Value& exampleOf(const rt::Value& value);

class Residual {
 public:
  Residual(ir::Function& function, History& history) : builder{&function.body}, history_(history) {}

  // The abstract value for one from outside, which `read` emits the code to get. Guards whatever the result assumes.
  rt::Value observe(const std::string& path, const rt::Value& example, const std::function<ir::Value*()>& read,
                    bool varies = false);

  // Applies an operator that only reads, to operands of which some are Unknown.
  rt::Value project(const ir::OpDef& op, std::span<const rt::Value> operands);

  // A copy of a short list from outside.
  rt::Value unfoldList(const rt::Value& unknown);

  // Guards that a value is what it is this time.
  void pin(ir::Value* value, const rt::Value& example);

  // Emits an operator whose result is a new tensor.
  rt::Value compute(const ir::OpDef& op, std::span<const rt::Value> operands, const rt::Layout& layout);

  // Makes a write to the whole of a tensor from inside the region a new value for it. Stops at any other write.
  void overwrite(const rt::Tensor& target, const rt::Value& source);

  bool isFromOutside(const rt::Value& value) const {
    return outside_.contains(value.isObject() ? value.object() : nullptr);
  }

  // Emits the code that makes the real value. Objects keep their identity only across one `finish`.
  ir::Value* materialise(const rt::Value& value);
  std::vector<ir::Value*> finish(std::span<const rt::Value> outputs);

  ir::Builder builder;

 private:
  // The tensor that some abstract storage belongs to.
  struct Base {
    ir::Value* value;
    const rt::Tensor* object;
    bool isFromOutside;
  };

  rt::Value abstractTensor(ir::Value* value, bool isFromOutside);
  rt::Value unfoldTuple(ir::Value* value, const rt::Value& example, const std::string& path);
  bool hasVaried(const std::string& path, const rt::Value& example);
  ir::Value* materialiseObject(const rt::Value& value);
  ir::Value* materialiseTensor(const rt::Tensor& tensor);
  std::vector<ir::Value*> materialiseAll(std::span<const rt::Value> values);

  History& history_;
  std::map<std::string, rt::Value> observed_;
  std::map<const rt::Object*, ir::Value*> outside_;
  std::map<const rt::Object*, ir::Value*> made_;
  std::map<const void*, Base> bases_;
  std::vector<rt::Value> keptAlive_;  // So that the addresses above are not reused.
};

}  // namespace taper::jit
