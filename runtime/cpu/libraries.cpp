#include "runtime/cpu/libraries.h"

#include <dlfcn.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <thread>

#include "runtime/cpu/parallel.h"
#include "runtime/error.h"
#include "runtime/tensor/storage.h"

namespace taper::rt {
namespace {

constexpr std::size_t kBlasBuffer = std::size_t{128} << 20U;

// OpenBLAS maps a buffer for each thread and one for its caller, and tries for ever if it cannot. So the room for those
// and for its code is checked first, and the caller's is taken at once.
void* openLapack() {
  const std::size_t processors = std::getenv("OMP_NUM_THREADS") ? 0 : std::thread::hardware_concurrency();
  const std::size_t bytes = (std::max<std::size_t>(threadCount(), processors) + 2) * kBlasBuffer;
  Storage::releaseSpare();
  void* const trial = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (trial == MAP_FAILED) raise(ErrorKind::RuntimeError, "not enough memory: OpenBLAS needs {} bytes", bytes);
  munmap(trial, bytes);
  void* const library = openLibrary({"libopenblas.so.0", "liblapack.so.3"});
  if (!library) return nullptr;
  const auto take = reinterpret_cast<void* (*)(int)>(dlsym(library, "blas_memory_alloc"));
  const auto keep = reinterpret_cast<void (*)(void*)>(dlsym(library, "blas_memory_free"));
  if (take && keep) keep(take(0));
  return library;
}

void* handleOf(Library library) {
  if (library == Library::OneDnn) {
    static void* const kOneDnn = openLibrary({"libdnnl.so.3", "libdnnl.so.2"});
    return kOneDnn;
  }
  static void* const kLapack = openLapack();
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
