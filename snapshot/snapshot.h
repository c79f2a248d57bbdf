// Saving a value with all the code and state that it needs, and restoring it in any program instance.
// Each function works on the thread's running machine, and throws rt::Error.
#pragma once

#include "archive/bundle/image.h"
#include "ir/op.h"
#include "lang/diagnostic.h"

namespace taper::snapshot {

enum class Purpose : std::uint8_t {
  File,   // The image holds the storages themselves, and no folder of this machine is named in it.
  Clone,  // It holds their twins.
};

archive::bundle::Image capture(const rt::Value& root, Purpose purpose);

struct Restoring {
  bool isSealed = true;  // The code may not use files or the environment.

  // Where to put a tensor that was saved from the device of this name. By default, on the same.
  std::function<rt::Device(const std::string&)> locate;

  // If given, it gets the mistakes in the root, if that is a function, and in the `forward` of each layer.
  lang::Diagnostics* diagnostics = nullptr;
};

rt::Value restore(const archive::bundle::Image& image, const Restoring& options);

void addBundleOps(ir::Registry& ops);

}  // namespace taper::snapshot
