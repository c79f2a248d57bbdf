#include "api/registry.h"

#include <mutex>

#include "api/embedding/host_calls.h"
#include "interpreter/machine.h"
#include "snapshot/snapshot.h"
#include "stdlib/stdlib.h"

namespace taper::api {

void addAllOps() {
  static std::once_flag once;
  std::call_once(once, [] {
    stdlib::addNativeBindings();
    interpreter::addMachineOps();
    snapshot::addBundleOps(ir::registry());
    addHostOps(ir::registry());
  });
}

}  // namespace taper::api
