#include "ir/bind.h"

#include "runtime/objects.h"
#include "runtime/sequences.h"

namespace taper::ir {

rt::Dims dimsOf(const rt::Value& sequence) {
  rt::Dims dims;
  for (const rt::Value& item : rt::itemsOf(sequence)) {
    if (!item.isIntegral())
      rt::raise(rt::ErrorKind::TypeError, "expected a sequence of ints, but found a {}", rt::typeName(item));
    dims.append(item.asInt());
  }
  return dims;
}

}  // namespace taper::ir
