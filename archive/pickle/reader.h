// Reads the pickles in PyTorch's files. It builds plain data and tensors, asks its caller for the few other known
// types, and refuses every other name. Nothing that a pickle names is ever imported or called.
#pragma once

#include "archive/file.h"

namespace taper::archive::pickle {

struct StorageId {
  std::string key;
  rt::DType dtype;
  std::int64_t bytes;
  rt::Device device;
};

// Gives a storage of just that size, and the same one each time for one key.
using Storages = std::function<rt::Storage(const StorageId&)>;

// Makes the values that are instances of a script's classes.
class Objects {
 public:
  virtual ~Objects() = default;

  // A "complex", "device", "Size", "Counter" or "OrderedDict", from a tuple of arguments. By default, the nearest
  // plain value.
  virtual rt::Value make(std::string_view name, const rt::Value& arguments);

  // Where to put a storage that was saved from the device of this name.
  virtual rt::Device locate(const rt::Value& /*name*/) { return rt::Device::Cpu; }

  // An object and an enum member of an archive's own class, or Unbound if it has no such class.
  virtual rt::Value allocate(std::string_view /*type*/) { return {}; }
  virtual rt::Value member(std::string_view /*type*/, const rt::Value& /*value*/) { return {}; }
  virtual void restore(const rt::Value& /*object*/, const rt::Value& /*state*/) {}
};

// Reads one pickle from the front of `bytes`, and leaves the rest. Raises RuntimeError, which starts with `place`.
rt::Value read(std::string_view& bytes, const std::string& place, const Storages& storages, Objects& objects);

// For a pickle with no tensors or objects.
rt::Value readPlain(std::string_view& bytes, const std::string& place);

}  // namespace taper::archive::pickle
