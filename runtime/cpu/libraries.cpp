#include "runtime/cpu/libraries.h"

#include <dlfcn.h>

#include <initializer_list>

namespace taper::rt {
namespace {

void* openFirst(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (void* library = dlopen(name, RTLD_LAZY | RTLD_LOCAL)) return library;
  }
  return nullptr;
}

void* handleOf(Library library) {
  if (library == Library::OneDnn) {
    static void* const kOneDnn = openFirst({"libdnnl.so.3", "libdnnl.so.2"});
    return kOneDnn;
  }
  static void* const kLapack = openFirst({"libopenblas.so.0", "liblapack.so.3"});
  return kLapack;
}

}  // namespace

void* findFunction(Library library, const char* name) {
  void* handle = handleOf(library);
  return handle ? dlsym(handle, name) : nullptr;
}

}  // namespace taper::rt
