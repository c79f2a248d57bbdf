#include "api/shapes.h"

#include "ir/text.h"
#include "runtime/error.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::api {
namespace {

// The Python for one argument, which may start with `keyword=`.
std::string argumentFor(const std::string& input) {
  const auto [keyword, text] = splitInput(input);
  const rt::Value value = parseInput(text);
  if (!value.is(rt::Tag::Tensor)) return input;
  const rt::Layout& layout = value.as<rt::Tensor>().layout;
  return fmt::format("{}_shapes_.tensor('{}', {}, {})", keyword, rt::nameOf(layout.dtype), rt::toString(layout.sizes),
                     rt::toString(layout.strides));
}

std::string callerFor(const CheckOptions& options) {
  std::string arguments;
  for (const std::string& input : options.inputs) arguments += argumentFor(input) + ", ";
  return fmt::format("def _caller_(): return _shapes_.describe(_entry_({}))", arguments);
}

}  // namespace

ShapeFinder::ShapeFinder(const Source& source, const CheckOptions& options)
    : program_(source, options.entry, options.strict, callerFor(options), {}) {
  if (!program_.caller()) return;
  const rt::AbstractScope abstract;
  rt::Value listed;
  if (!program_.machine().call(*program_.caller(), std::array{program_.module()}, &listed)) {
    program_.report(program_.machine().takeException());
    return;
  }
  for (const rt::Value& result : rt::itemsOf(listed)) {
    const std::span<const rt::Value> parts = result.as<rt::Tuple>().items();
    results_.push_back({std::string(rt::textOf(parts[0])), std::string(rt::textOf(parts[1]))});
  }
}

}  // namespace taper::api
