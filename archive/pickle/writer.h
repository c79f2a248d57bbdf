// Writes a pickle that PyTorch loads with `weights_only=True`.
#pragma once

#include "archive/file.h"

namespace taper::archive::pickle {

struct Pickled {
  std::string bytes;
  std::vector<rt::Storage> storages;  // Their keys are their indices.
};

// Raises TypeError for a value that is not plain data, a tensor or one of the types that `Objects` makes.
Pickled write(const rt::Value& value);

}  // namespace taper::archive::pickle
