#include "conversion.h"

#include "dlpack.h"

namespace taper::python {
namespace {

namespace nb = nanobind;
using Kind = Value::Kind;

nb::object checked(PyObject* made) {
  if (!made) throw nb::python_error();
  return nb::steal(made);
}

// Neither PyTorch nor NumPy is ever imported here.
nb::handle importedModule(const char* name) { return PyDict_GetItemString(PyImport_GetModuleDict(), name); }

// These are kept for good, since looking them up would take longer than the call.
struct Torch {
  static const Torch* get() {
    static const Torch* known = nullptr;
    if (const nb::handle torch = known ? nb::handle() : importedModule("torch");
        torch && nb::hasattr(torch, "from_dlpack")) {
      known =
          new Torch{torch.attr("Tensor"), torch.attr("_C").attr("_to_dlpack"), torch.attr("_C").attr("_from_dlpack"),
                    torch.attr("Tensor").attr("is_neg"), torch.attr("Tensor").attr("is_conj")};
    }
    return known;
  }

  nb::object tensorClass;
  nb::object toDlpack;
  nb::object fromDlpack;
  nb::object isNegated;
  nb::object isConjugated;
};

class RecursionGuard {
 public:
  RecursionGuard() {
    if (Py_EnterRecursiveCall(" while converting a value for Taper") != 0) throw nb::python_error();
  }
  RecursionGuard(const RecursionGuard&) = delete;
  RecursionGuard& operator=(const RecursionGuard&) = delete;
  ~RecursionGuard() { Py_LeaveRecursiveCall(); }
};

nb::object capsuleOf(nb::handle object) {
  try {
    return object.attr("__dlpack__")(nb::arg("max_version") = nb::make_tuple(1, 0));
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError)) throw;
    return object.attr("__dlpack__")();
  }
}

// An array that DLPack cannot describe, or Taper cannot view, is copied.
Tensor viewOrCopy(nb::handle array) {
  const nb::handle numpy = importedModule("numpy");
  const bool isNumPys = numpy && nb::isinstance(array, numpy.attr("ndarray"));
  try {
    if (std::optional<Tensor> tensor = fromCapsule(capsuleOf(array))) return std::move(*tensor);
  } catch (const nb::python_error& error) {
    if (!isNumPys || !error.matches(PyExc_BufferError)) throw;
  }
  const nb::object copy =
      isNumPys ? array.attr("astype")(array.attr("dtype").attr("newbyteorder")("="), nb::arg("order") = "C")
               : nb::object();
  std::optional<Tensor> tensor = copy ? fromCapsule(capsuleOf(copy)) : std::nullopt;
  if (!tensor) throw nb::value_error("a tensor must be aligned, and have no negative stride");
  return std::move(*tensor);
}

}  // namespace

std::string textIn(nb::handle text) {
  Py_ssize_t size = 0;
  if (const char* bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size)) return {bytes, static_cast<std::size_t>(size)};
  PyErr_Clear();
  const auto encoded = nb::borrow<nb::bytes>(checked(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogatepass")));
  return {encoded.c_str(), encoded.size()};
}

nb::object textOut(std::string_view text) {
  const auto decode = [text](const char* errors) {
    return PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), errors);
  };
  if (PyObject* made = decode("surrogatepass")) return nb::steal(made);
  PyErr_Clear();
  return checked(decode("surrogateescape"));
}

Value Conversion::in(nb::handle object) {
  PyObject* const raw = object.ptr();
  if (raw == Py_None) return {};
  if (PyBool_Check(raw)) return raw == Py_True;
  if (PyFloat_CheckExact(raw)) return PyFloat_AS_DOUBLE(raw);
  if (PyLong_CheckExact(raw)) {
    int overflows = 0;
    const std::int64_t number = PyLong_AsLongLongAndOverflow(raw, &overflows);
    if (overflows != 0) throw std::overflow_error("an int in Taper has 64 bits");
    return number;
  }
  if (PyUnicode_CheckExact(raw)) return textIn(object);
  return containerIn(object);
}

List Conversion::itemsIn(nb::handle iterable) {
  List items;
  for (const nb::handle item : iterable) items.push_back(in(item));
  return items;
}

Fields Conversion::fieldsIn(nb::handle dict) {
  Fields fields;
  for (const auto& [name, value] : nb::borrow<nb::dict>(dict)) fields.emplace_back(textIn(name), in(value));
  return fields;
}

Value Conversion::containerIn(nb::handle object) {
  const RecursionGuard guard;
  PyObject* const raw = object.ptr();
  if (PyList_CheckExact(raw)) return Value(std::in_place_type<List>, itemsIn(object));
  if (PyTuple_CheckExact(raw)) return Tuple{itemsIn(object)};
  if (PySet_CheckExact(raw)) return Set{itemsIn(object)};
  if (PyBytes_CheckExact(raw)) return Bytes{{PyBytes_AS_STRING(raw), static_cast<std::size_t>(PyBytes_GET_SIZE(raw))}};
  if (PyComplex_CheckExact(raw)) return std::complex(PyComplex_RealAsDouble(raw), PyComplex_ImagAsDouble(raw));
  if (PyDict_CheckExact(raw)) {
    Dict dict;
    for (const auto& [key, value] : nb::borrow<nb::dict>(object)) {
      Value converted = in(key);
      dict.items.emplace_back(std::move(converted), in(value));
    }
    return dict;
  }
  if (std::optional<Tensor> tensor = tensorIn(object)) return std::move(*tensor);
  const nb::object encoded = translator_.attr("encode")(object);
  if (nb::isinstance<BoundModel>(encoded)) return nb::cast<const BoundModel&>(encoded).model;
  if (nb::isinstance<NamedDType>(encoded)) return nb::cast<NamedDType>(encoded).dtype;
  if (!PyTuple_Check(encoded.ptr()) || PyTuple_CheckExact(encoded.ptr())) return in(encoded);
  return Record{textIn(encoded[2]), fieldsIn(encoded[3]), static_cast<Record::Form>(nb::cast<int>(encoded[0])),
                textIn(encoded[1]), true};
}

std::optional<Tensor> Conversion::tensorIn(nb::handle object) {
  const auto note = [&](Flavour own) { flavour_ = flavour_ == Flavour::Unknown ? own : flavour_; };
  if (const Torch* torch = Torch::get();
      torch &&
      PyType_IsSubtype(Py_TYPE(object.ptr()), reinterpret_cast<PyTypeObject*>(torch->tensorClass.ptr())) != 0) {
    note(Flavour::Torch);
    const auto holds = [&](const nb::object& test) { return test(object).ptr() == Py_True; };
    const bool isLazy = holds(torch->isNegated) || holds(torch->isConjugated);
    std::optional<Tensor> tensor =
        fromCapsule(torch->toDlpack(isLazy ? object.attr("resolve_neg")().attr("resolve_conj")() : nb::borrow(object)));
    return tensor ? std::move(tensor) : fromCapsule(torch->toDlpack(object.attr("clone")()));
  }
  if (nb::isinstance<Tensor>(object)) return note(Flavour::Own), nb::cast<Tensor>(object);
  if (!nb::hasattr(object.type(), "__dlpack__")) return std::nullopt;
  note(importedModule("numpy") ? Flavour::NumPy : Flavour::Own);
  return viewOrCopy(object);
}

nb::object Conversion::tensorOut(const Tensor& tensor) {
  if (flavour_ == Flavour::Unknown)
    flavour_ = Torch::get() ? Flavour::Torch : importedModule("numpy") ? Flavour::NumPy : Flavour::Own;
  if (flavour_ == Flavour::Torch) return Torch::get()->fromDlpack(toCapsule(tensor, false));
  nb::object own = nb::cast(tensor, nb::rv_policy::copy);
  return flavour_ == Flavour::NumPy && tensor.dtype() != DType::BFloat16
             ? importedModule("numpy").attr("from_dlpack")(own)
             : own;
}

nb::list Conversion::itemsOut(const List& items) {
  nb::list list;
  for (const Value& item : items) list.append(out(item));
  return list;
}

nb::dict Conversion::fieldsOut(const Fields& fields) {
  nb::dict dict;
  for (const auto& [name, value] : fields) dict[textOut(name)] = out(value);
  return dict;
}

nb::object Conversion::out(const Value& value) {
  const Value::Variant& held = value.variant();
  switch (value.kind()) {
    case Kind::None: return nb::none();
    case Kind::Bool: return nb::bool_(std::get<bool>(held));
    case Kind::Int: return nb::int_(std::get<std::int64_t>(held));
    case Kind::Float: return nb::float_(std::get<double>(held));
    case Kind::Complex:
      return checked(
          PyComplex_FromDoubles(value.as<std::complex<double>>().real(), value.as<std::complex<double>>().imag()));
    case Kind::Str: return textOut(std::get<std::string>(held));
    case Kind::Bytes: return nb::bytes(std::get<Bytes>(held).data.data(), std::get<Bytes>(held).data.size());
    case Kind::DType: return translator_.attr("dtype")(textOut(nameOf(std::get<DType>(held))));
    case Kind::Tensor: return tensorOut(std::get<Tensor>(held));
    case Kind::List: return itemsOut(value.items());
    case Kind::Tuple: return nb::tuple(itemsOut(value.items()));
    case Kind::Set: return checked(PySet_New(itemsOut(value.items()).ptr()));
    case Kind::Dict: {
      nb::dict dict;
      for (const auto& [key, item] : std::get<Dict>(held).items) dict[out(key)] = out(item);
      return dict;
    }
    case Kind::Record: {
      const Record& record = value.record();
      return translator_.attr("decode")(static_cast<int>(record.form), textOut(record.module), textOut(record.type),
                                        fieldsOut(record.fields));
    }
    default: return translator_.attr("wrap")(BoundModel{value.as<Model>(), nb::borrow(translator_)});
  }
}

void Conversion::raise(const Error& error) {
  // Python has seen the same Ctrl-C, and must not raise it a second time.
  if (error.is("KeyboardInterrupt") && PyErr_CheckSignals() != 0) PyErr_Clear();
  const Error::Details& details = error.details();
  nb::list classes;
  nb::list frames;
  for (const Error::Class& type : details.classes)
    classes.append(nb::make_tuple(textOut(type.module), textOut(type.name)));
  for (const Error::Frame& frame : details.frames)
    frames.append(nb::make_tuple(textOut(frame.path), frame.line, textOut(frame.function), textOut(frame.text)));
  const nb::object exception = translator_.attr("exception")(
      classes, textOut(details.message), itemsOut(details.arguments), fieldsOut(details.attributes), frames);
  PyErr_SetObject(exception.type().ptr(), exception.ptr());
  throw nb::python_error();
}

Error errorFor(const nb::python_error& error) {
  Error::Details details{.message = textIn(nb::str(error.value()))};
  for (const nb::handle type : error.type().attr("__mro__"))
    details.classes.push_back({textIn(type.attr("__module__")), textIn(type.attr("__name__"))});
  const std::string report = details.classes.front().name + ": " + details.message;
  return {std::move(details), report};
}

}  // namespace taper::python
