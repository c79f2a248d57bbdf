// The thread's settings that tensors depend on.
#include "ir/bind.h"
#include "ir/ops/groups.h"
#include "runtime/tensor/print.h"

namespace taper::ir {

void addSettingOps(Registry& ops) {
  // A compiled region is guarded by `mode.key`, so within one the rest of the mode is a constant.
  define(ops, "mode.key() -> int", kReads, [] {
    return 4 * static_cast<Int>(rt::mode.defaultFloat) + (rt::mode.keepsTape ? 2 : 0) +
           (rt::mode.tracksGradients ? 1 : 0);
  });
  define(ops, "mode.default_float() -> dtype", kReads, [] { return rt::mode.defaultFloat; });
  define(ops, "mode.tracks_gradients() -> bool", kReads, [] { return rt::mode.tracksGradients; });
  define(ops, "mode.keeps_tape() -> bool", kReads, [] { return rt::mode.keepsTape; });
  define(ops, "mode.records() -> bool", kReads, [] { return rt::mode.records(); });
  // False while only shapes are being found, when a check of elements has to be left out.
  define(ops, "mode.has_elements() -> bool", kWorld, [] { return !rt::AbstractScope::isActive(); });
  define(ops, "mode.track_gradients(on: bool) -> None", kWorld, [](bool on) { rt::mode.tracksGradients = on; });
  define(ops, "mode.set_default_float(to: dtype) -> None", kRaises | kWorld, [](rt::DType dtype) {
    if (!rt::isFloating(dtype))
      rt::raise(rt::ErrorKind::TypeError, "only floating-point types are supported as the default type");
    rt::mode.defaultFloat = dtype;
  });
  define(ops,
         "mode.set_printing(precision: int, threshold: float, edge_items: int, line_width: int, scientific: bool | "
         "None) -> None",
         kRaises | kWorld,
         [](Int precision, double threshold, Int edgeItems, Int lineWidth, const rt::Value& scientific) {
           if (precision < 0 || precision > 1000 || edgeItems < 0)
             rt::raise(rt::ErrorKind::ValueError, "the precision or the number of edge items is out of range");
           rt::printOptions = {precision, threshold, edgeItems, std::max<Int>(lineWidth, 0),
                               scientific.is(rt::Tag::None) ? std::nullopt : std::optional(scientific.asBool())};
         });
}

}  // namespace taper::ir
