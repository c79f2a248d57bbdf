// NVRTC's calls. A program first has to pass the real NVRTC, to a cubin for each of sm_80 and sm_90. Then clang
// compiles the same text for the host, with a check before each access, and the shared library stands for the cubin.
#include <dlfcn.h>
#include <nvrtc.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <regex>
#include <sstream>

#include "device.h"

using namespace standin;

#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(realLibrary(), #name))

namespace {

namespace fs = std::filesystem;

constexpr const char* kFlags =
    " -x c++ -std=c++17 -O1 -march=native -w -fPIC -shared -nostdinc -nostdlib -fvisibility=hidden -fuse-ld=lld"
    " -fno-exceptions -fno-rtti -ffp-contract=off -fno-math-errno -fno-strict-aliasing"
    " -fsanitize=kernel-address,alignment,array-bounds -fsanitize-trap=alignment,array-bounds"
    " -mllvm -asan-instrumentation-with-call-threshold=0 -mllvm -asan-stack=0 -mllvm -asan-globals=0"
    " -mllvm -asan-memory-access-callback-prefix=checked_ -mllvm -asan-kernel-mem-intrinsic-prefix";

struct Program {
  std::string source;
  std::map<std::string, std::string> headers;
  std::string image;
};

Program& programOf(nvrtcProgram handle) { return *reinterpret_cast<Program*>(handle); }

void* realLibrary() {
  static void* const kLibrary = dlopen(STANDIN_REAL_NVRTC, RTLD_LAZY | RTLD_LOCAL);
  require(kLibrary != nullptr, "the real NVRTC cannot be opened");
  return kLibrary;
}

std::string contentsOf(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

void compileForReal(const Program& program, std::vector<const char*> options, const char* target) {
  std::vector<const char*> paths;
  std::vector<const char*> texts;
  for (const auto& [path, text] : program.headers) paths.push_back(path.c_str()), texts.push_back(text.c_str());
  for (const char*& option : options)
    option = std::string_view(option).starts_with("--gpu-architecture=") ? target : option;
  nvrtcProgram real = nullptr;
  REAL(nvrtcCreateProgram)(&real, program.source.c_str(), "kernel.cu", static_cast<int>(paths.size()), texts.data(),
                           paths.data());
  std::size_t size = 0;
  if (REAL(nvrtcCompileProgram)(real, static_cast<int>(options.size()), options.data()) != NVRTC_SUCCESS) {
    REAL(nvrtcGetProgramLogSize)(real, &size);
    std::string log(size, 0);
    REAL(nvrtcGetProgramLog)(real, log.data());
    fail("the real NVRTC refuses this:\n" + program.source + log);
  }
  require(REAL(nvrtcGetCUBINSize)(real, &size) == NVRTC_SUCCESS && size > 0, "the real NVRTC gives no cubin");
  REAL(nvrtcDestroyProgram)(&real);
}

void runClang(const fs::path& folder, const std::string& arguments) {
  // NOLINTNEXTLINE(cert-env33-c)
  if (std::system(("cd '" + folder.string() + "' && '" STANDIN_CLANG "' -I. " + arguments).c_str()) != 0)
    fail("clang refuses the kernel in " + folder.string());
}

std::string compileForHost(const Program& program) {
  std::string folder = fs::temp_directory_path() / "kernel-XXXXXX";
  require(mkdtemp(folder.data()) != nullptr, "there is no folder to compile in");
  for (const auto& [name, text] : program.headers) {
    const fs::path path = fs::path(folder) / name;
    fs::create_directories(path.parent_path());
    std::ofstream(path) << (path.filename() == "half.cuh" ? contentsOf(STANDIN_FOLDER "/half.cuh") : text);
  }
  std::ofstream(folder + "/kernel.cu") << program.source;
  runClang(folder, "-x c++ -E -P -nostdinc kernel.cu -o expanded");
  const std::string expanded = contentsOf(folder + "/expanded");
  const std::regex head(R"(__global__ void (?:__launch_bounds__\((\d+)\) )?(\w+)\()");
  std::ostringstream entries;
  for (auto found = std::sregex_iterator(expanded.begin(), expanded.end(), head); found != std::sregex_iterator();
       ++found) {
    const std::smatch& parts = *found;
    entries << "EXPORTED const standin::Kernel standinKernel_" << parts[2] << " = describe<" << parts[2] << ">("
            << parts[2] << ", " << (parts[1].matched ? parts.str(1) : "1024") << ");\n";
  }
  std::ofstream(folder + "/kernel.cu", std::ios::app) << entries.str();
  runClang(folder, std::string(kFlags) + " -include '" STANDIN_FOLDER "/builtins.cuh' kernel.cu -o kernel.so -lm");
  const std::string library = contentsOf(folder + "/kernel.so");
  fs::remove_all(folder);
  const auto length = static_cast<std::int64_t>(library.size());
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + library;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
// Taper's cache goes by the version, which keeps these images apart from real ones and from an earlier stand-in's.
nvrtcResult nvrtcVersion(int* major, int* minor) {
  static const std::size_t kHash = std::hash<std::string>()(kFlags + contentsOf(STANDIN_FOLDER "/builtins.cuh") +
                                                            contentsOf(STANDIN_FOLDER "/bridge.h"));
  *major = 0;
  *minor = static_cast<int>(kHash % INT32_MAX);
  return NVRTC_SUCCESS;
}

const char* nvrtcGetErrorString(nvrtcResult result) { return REAL(nvrtcGetErrorString)(result); }
nvrtcResult nvrtcGetNumSupportedArchs(int* count) { return REAL(nvrtcGetNumSupportedArchs)(count); }
nvrtcResult nvrtcGetSupportedArchs(int* architectures) { return REAL(nvrtcGetSupportedArchs)(architectures); }

nvrtcResult nvrtcCreateProgram(nvrtcProgram* handle, const char* source, const char* /*name*/, int count,
                               const char* const* texts, const char* const* paths) {
  auto* program = new Program{source};
  for (int index = 0; index < count; ++index) program->headers[paths[index]] = texts[index];
  *handle = reinterpret_cast<nvrtcProgram>(program);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* handle) { return delete &programOf(*handle), NVRTC_SUCCESS; }

nvrtcResult nvrtcCompileProgram(nvrtcProgram handle, int count, const char* const* options) {
  for (const char* target : {"--gpu-architecture=sm_80", "--gpu-architecture=sm_90"})
    compileForReal(programOf(handle), {options, options + count}, target);
  programOf(handle).image = compileForHost(programOf(handle));
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram handle, std::size_t* size) {
  return *size = programOf(handle).image.size(), NVRTC_SUCCESS;
}
nvrtcResult nvrtcGetCUBIN(nvrtcProgram handle, char* to) {
  return std::ranges::copy(programOf(handle).image, to), NVRTC_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
