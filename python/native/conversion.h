// Values between Python and Taper. What is not a built-in value or a tensor is left to taper._translator.
#pragma once

#include <nanobind/nanobind.h>

#include "taper/taper.h"

namespace taper::python {

// A Model, with the translator that knows its program's classes.
struct BoundModel {
  Model model;
  nanobind::object translator;
};

struct NamedDType {
  DType dtype;
};

// For one call. Its results are tensors of the library that its first tensor came from.
class Conversion {
 public:
  explicit Conversion(nanobind::handle translator) : translator_(translator) {}

  Value in(nanobind::handle object);
  Fields fieldsIn(nanobind::handle dict);
  nanobind::object out(const Value& value);

  [[noreturn]] void raise(const Error& error);

 private:
  enum class Flavour : std::uint8_t { Unknown, Torch, NumPy, Own };

  Value containerIn(nanobind::handle object);
  List itemsIn(nanobind::handle iterable);
  std::optional<Tensor> tensorIn(nanobind::handle object);
  nanobind::object tensorOut(const Tensor& tensor);
  nanobind::list itemsOut(const List& items);
  nanobind::dict fieldsOut(const Fields& fields);

  nanobind::handle translator_;
  Flavour flavour_ = Flavour::Unknown;
};

// Either may hold lone surrogates.
std::string textIn(nanobind::handle text);
nanobind::object textOut(std::string_view text);

// For a Python exception that a script is to see.
Error errorFor(const nanobind::python_error& error);

}  // namespace taper::python
