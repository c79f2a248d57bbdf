// taper._native, which uses only the public C++ interface. python/taper wraps it.
#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <csignal>

#include "conversion.h"
#include "dlpack.h"

namespace taper::python {
namespace {

namespace nb = nanobind;

// Python only notes a Ctrl-C while it waits for a call, so the model on its main thread is told too.
class Interrupts {
 public:
  static void catchThem(unsigned long thread) {
    struct sigaction present{};
    sigaction(SIGINT, nullptr, &present);
    mainThread = thread;
    if (present.sa_handler == handle || present.sa_handler == SIG_DFL || present.sa_handler == SIG_IGN ||
        (present.sa_flags & SA_SIGINFO) != 0 || (earlier && present.sa_handler != earlier))
      return;
    earlier = std::exchange(present.sa_handler, handle);
    sigaction(SIGINT, &present, nullptr);
  }

  explicit Interrupts(const Model* model)
      : isMain_(PyThread_get_thread_ident() == mainThread), outer_(isMain_ ? running.exchange(model) : nullptr) {}
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;
  ~Interrupts() {
    if (isMain_) running = outer_;
  }

 private:
  static void handle(int number) {
    earlier(number);
    if (const Model* model = running) model->interrupt();
  }

  static inline std::atomic<const Model*> running = nullptr;
  static inline void (*earlier)(int) = nullptr;
  static inline unsigned long mainThread = 0;

  bool isMain_;
  const Model* outer_;
};

// Runs `body` without the GIL, which must never be held while waiting for a model.
template <typename Body>
auto released(Conversion& conversion, const Model* model, const Body& body) {
  try {
    const Interrupts interrupts(model);
    const nb::gil_scoped_release release;
    return body();
  } catch (const Error& error) {
    conversion.raise(error);
  }
}

template <typename Body>
auto released(const BoundModel& self, const Body& body) {
  Conversion conversion(self.translator);
  return released(conversion, &self.model, body);
}

template <typename Body>
BoundModel made(const nb::object& translator, const Body& body) {
  Conversion conversion(translator);
  return {released(conversion, nullptr, body), translator};
}

std::string bytesIn(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
nb::bytes bytesOut(const std::string& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

ExtraFiles filesIn(const nb::dict& files) {
  ExtraFiles converted;
  for (const auto& [name, data] : files) converted[textIn(name)] = bytesIn(nb::cast<nb::bytes>(data));
  return converted;
}

std::chrono::nanoseconds durationOf(double seconds) {
  constexpr double kLongest = 1e9;
  return std::chrono::ceil<std::chrono::nanoseconds>(std::chrono::duration<double>(std::min(seconds, kLongest)));
}

template <typename Body>
auto callingPython(const Body& body) {
  const nb::gil_scoped_acquire acquire;
  try {
    return body();
  } catch (const nb::python_error& error) {
    throw errorFor(error);
  }
}

void printInPython(std::string_view text, bool isError) {
  callingPython([&] {
    const nb::handle stream = PySys_GetObject(isError ? "stderr" : "stdout");
    if (stream && !stream.is_none()) stream.attr("write")(textOut(text));
  });
}

nb::object invoke(const BoundModel& self, std::string_view method, const nb::tuple& arguments,
                  const nb::dict& keywords) {
  Conversion conversion(self.translator);
  List given;
  given.reserve(arguments.size());
  for (const nb::handle argument : arguments) given.push_back(conversion.in(argument));
  const Fields named = conversion.fieldsIn(keywords);
  return conversion.out(released(conversion, &self.model, [&] { return self.model.invoke(method, given, named); }));
}

BoundModel loadBytes(const nb::object& translator, nb::handle data, const ModelOptions& options) {
  Py_buffer buffer;
  if (PyObject_GetBuffer(data.ptr(), &buffer, PyBUF_SIMPLE) != 0) throw nb::python_error();
  const std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> held(&buffer, PyBuffer_Release);
  return made(translator, [&] {
    return Model::loadBytes({static_cast<const char*>(buffer.buf), static_cast<std::size_t>(buffer.len)}, options);
  });
}

void bindOptions(nb::module_& module) {
  nb::class_<ModelOptions>(module, "Options")
      .def("__init__", [](ModelOptions* self) { new (self) ModelOptions{.print = printInPython}; })
      .def_prop_rw(
          "jit", [](const ModelOptions& self) { return static_cast<int>(self.jit); },
          [](ModelOptions& self, int mode) { self.jit = static_cast<Jit>(mode); })
      .def_prop_rw(
          "timeout", [](const ModelOptions& self) { return std::chrono::duration<double>(self.timeout).count(); },
          [](ModelOptions& self, double seconds) { self.timeout = durationOf(seconds); })
      .def_rw("threads", &ModelOptions::threads)
      .def_rw("memory_limit", &ModelOptions::memoryLimit)
      .def_rw("device", &ModelOptions::device)
      .def_rw("allow_files", &ModelOptions::allowsFiles)
      .def_rw("archives_only", &ModelOptions::archivesOnly)
      .def_rw("check", &ModelOptions::checks);
}

void bindModel(nb::module_& module) {
  using Self = const BoundModel&;
  nb::class_<BoundModel>(module, "Model")
      .def_static(
          "compile",
          [](const nb::object& translator, const nb::bytes& path, nb::handle text, const nb::list& folders,
             const ModelOptions& options) {
            Source source{bytesIn(path)};
            if (!text.is_none()) source.text = bytesIn(nb::cast<nb::bytes>(text));
            for (const nb::handle folder : folders) source.importPaths.push_back(bytesIn(nb::cast<nb::bytes>(folder)));
            return made(translator, [&] { return Model::compileFile(source, options); });
          },
          nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg())
      .def_static("load",
                  [](const nb::object& translator, const nb::bytes& path, const ModelOptions& options) {
                    return made(translator, [&, name = bytesIn(path)] { return Model::load(name, options); });
                  })
      .def_static("load_bytes", loadBytes)
      .def("invoke", invoke)
      .def("get",
           [](Self self, std::string_view name) {
             return Conversion(self.translator).out(released(self, [&] { return self.model.get(name); }));
           })
      .def(
          "set",
          [](Self self, std::string_view name, nb::handle value) {
            const Value converted = Conversion(self.translator).in(value);
            released(self, [&] { self.model.set(name, converted); });
          },
          nb::arg(), nb::arg().none())
      .def("library",
           [](Self self, std::string_view name) {
             return made(self.translator, [&] { return self.model.library(name); });
           })
      .def("methods", [](Self self) { return released(self, [&] { return self.model.methods(); }); })
      .def("describe", [](Self self) { return textOut(released(self, [&] { return self.model.toString(); })); })
      .def("cancel", [](Self self) { self.model.cancel(); })
      .def("set_threads", [](Self self, int count) { released(self, [&] { self.model.setThreads(count); }); })
      .def("set_memory_limit",
           [](Self self, std::size_t bytes) { released(self, [&] { self.model.setMemoryLimit(bytes); }); })
      .def("set_timeout", [](Self self, double seconds) { self.model.setTimeout(durationOf(seconds)); })
      .def("clone", [](Self self) { return made(self.translator, [&] { return self.model.clone(); }); })
      .def("save",
           [](Self self, const nb::bytes& path, const nb::dict& files) {
             released(self, [&, name = bytesIn(path), extra = filesIn(files)] { self.model.save(name, extra); });
           })
      .def("save_bytes",
           [](Self self, const nb::dict& files) {
             return bytesOut(released(self, [&, extra = filesIn(files)] { return self.model.saveBytes(extra); }));
           })
      .def("extra_files", [](Self self) {
        nb::dict files;
        for (const auto& [name, data] : self.model.extraFiles()) files[textOut(name)] = bytesOut(data);
        return files;
      });
}

nb::object nested(const List& flat, std::span<const std::int64_t> shape, std::size_t& next) {
  if (shape.empty()) return Conversion({}).out(flat[next++]);
  nb::list list;
  for (std::int64_t index = 0; index < shape.front(); ++index) list.append(nested(flat, shape.subspan(1), next));
  return list;
}

nb::object toList(const Tensor& tensor) {
  const DType dtype = tensor.dtype();
  const Value flat = dtype == DType::Bool       ? Value(tensor.toVector<bool>())
                     : dtype < DType::Float16   ? Value(tensor.toVector<std::int64_t>())
                     : dtype < DType::Complex64 ? Value(tensor.toVector<double>())
                                                : Value(tensor.toVector<std::complex<double>>());
  std::size_t next = 0;
  return nested(flat.items(), tensor.shape(), next);
}

void bindTensor(nb::module_& module) {
  nb::class_<Tensor>(module, "Tensor")
      .def_prop_ro(
          "shape",
          [](const Tensor& self) { return nb::tuple(nb::cast(std::vector(self.shape().begin(), self.shape().end()))); })
      .def_prop_ro("dtype", [](const Tensor& self) { return nameOf(self.dtype()); })
      .def("tolist", toList)
      .def("__repr__", &Tensor::toString)
      .def("__dlpack_device__", [](const Tensor&) { return nb::make_tuple(1, 0); })
      .def("__dlpack__", [](const Tensor& self, const nb::kwargs& options) {
        const auto given = [&](const char* name) { return options.contains(name) && !options[name].is_none(); };
        if (given("copy") && nb::cast<bool>(options["copy"]))
          throw nb::buffer_error("a taper.Tensor is only lent; copy the result");
        return toCapsule(self, given("max_version") && nb::cast<int>(options["max_version"][0]) >= 1);
      });
  nb::class_<NamedDType>(module, "DType").def("__init__", [](NamedDType* self, std::string_view name) {
    for (int number = 0; number <= static_cast<int>(DType::Complex128); ++number) {
      if (nameOf(static_cast<DType>(number)) == name) return void(new (self) NamedDType{static_cast<DType>(number)});
    }
    throw nb::type_error(("Taper lacks the dtype " + std::string(name)).c_str());
  });
}

void registerFunction(const nb::object& translator, const std::string& name, const nb::object& function) {
  // The last reference may go on a thread that does not hold the GIL.
  const std::shared_ptr<nb::tuple> held(new nb::tuple(nb::make_tuple(translator, function)), [](const nb::tuple* own) {
    const nb::gil_scoped_acquire acquire;
    delete own;
  });
  const Operator call = [held](std::span<const Value> arguments) {
    return callingPython([&] {
      Conversion conversion((*held)[0]);
      return conversion.in((*held)[1](*conversion.out(Tuple{{arguments.begin(), arguments.end()}})));
    });
  };
  Conversion conversion(translator);
  released(conversion, nullptr, [&] { registerOperator(name, function.is_none() ? Operator() : call); });
}

}  // namespace

NB_MODULE(_native, module) {
  nb::set_leak_warnings(false);
  bindOptions(module);
  bindTensor(module);
  bindModel(module);
  module.def("version", version);
  module.def("library_modules", libraryModules);
  module.def("library_has", libraryHas);
  module.def("register_operator", registerFunction, nb::arg(), nb::arg(), nb::arg().none());
  module.def("catch_interrupts", Interrupts::catchThem);
}

}  // namespace taper::python
