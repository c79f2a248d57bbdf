#include "runtime/cpu/libraries.h"

#include <dlfcn.h>

#include <string>

namespace taper::rt {
namespace {

void* handleOf(Library library) {
  if (library == Library::OneDnn) {
    static void* const kOneDnn = openLibrary({"libdnnl.so.3", "libdnnl.so.2"});
    return kOneDnn;
  }
  static void* const kLapack = openLibrary({"libopenblas.so.0", "liblapack.so.3"});
  return kLapack;
}

}  // namespace

void* openLibrary(std::initializer_list<std::string_view> names) {
  for (const char* mark : {"-taper", ""}) {
    for (const std::string_view name : names) {
      const std::string file = std::string(name).insert(name.find(".so"), mark);
      if (void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL)) return library;
    }
  }
  return nullptr;
}

void* findFunction(Library library, const char* name) {
  void* handle = handleOf(library);
  return handle ? dlsym(handle, name) : nullptr;
}

}  // namespace taper::rt
