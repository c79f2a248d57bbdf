#include "api/embedding/errors.h"

#include "api/embedding/crossing.h"
#include "api/outcome.h"
#include "runtime/error.h"
#include "runtime/repr.h"

namespace taper {

Error::Error(const std::string& type, const std::string& message)
    : Error({.classes = {{"builtins", type}}, .message = message, .arguments = {message}}, type + ": " + message) {}

Error::Error(Details details, const std::string& report)
    : std::runtime_error(report), details_(std::make_shared<const Details>(std::move(details))) {}

bool Error::is(std::string_view type) const { return std::ranges::count(details_->classes, type, &Class::name) != 0; }

namespace api {
namespace {

std::string trimmed(std::string text) {
  text.erase(text.find_last_not_of('\n') + 1);
  return text;
}

// What cannot cross is passed as its text.
Value crossed(interpreter::Machine& machine, const rt::Value& value) {
  Value result;
  if (rt::guarded([&] { result = Crossing(machine, nullptr).out(value); })) return result;
  if (!rt::guarded([&] { result = rt::repr(value); })) result = rt::typeName(value);
  rt::takePending();
  return result;
}

}  // namespace

void rethrowAsError() {
  try {
    throw;
  } catch (const Error&) {
    throw;
  } catch (const Failure& failure) {
    throw Error({.classes = {{"builtins", "CompileError"}}, .message = trimmed(failure.errors)},
                trimmed(failure.errors));
  } catch (const rt::Error& error) {
    throw Error(std::string(rt::errorName(error.kind)), error.argument.isBound() ? rt::str(error.argument) : "");
  } catch (const std::bad_alloc&) {
    throw Error("MemoryError", "out of memory");
  } catch (const std::length_error&) {
    throw Error("MemoryError", "out of memory");
  } catch (const std::exception& error) {
    throw Error("SystemError", error.what());
  }
}

Error errorFor(interpreter::Machine& machine, const rt::Value& exception) {
  Error::Details details;
  for (const rt::Class* type = &rt::classOf(exception); type->base; type = type->base)
    details.classes.push_back({type->module, type->name});
  if (!rt::guarded([&] { details.message = rt::str(exception); })) rt::takePending();
  for (const interpreter::Place& place : interpreter::placesOf(exception)) {
    const lang::SourceFile& file = *place.span.file;
    const std::uint32_t number = file.position(place.span.begin).line;
    const lang::Address address = file.address(number);
    details.frames.push_back({std::string(address.path), static_cast<int>(address.line), place.function->displayName,
                              std::string(file.line(number))});
  }
  const std::span<rt::Value> slots = exception.as<rt::Instance>().slots();
  if (slots[rt::kArgsSlot].is(rt::Tag::Tuple)) {
    for (const rt::Value& argument : rt::itemsOf(slots[rt::kArgsSlot]))
      details.arguments.push_back(crossed(machine, argument));
  }
  for (std::size_t slot = rt::kNotesSlot; slot < slots.size(); ++slot) {
    if (slots[slot].isBound())
      details.attributes.emplace_back(rt::classOf(exception).slots[slot], crossed(machine, slots[slot]));
  }
  return {std::move(details), trimmed(interpreter::describeUncaught(exception))};
}

Error restated(const Error& error, const std::string& type, const std::string& message) {
  const std::string_view report = error.what();
  const std::string_view frames = report.substr(0, report.rfind('\n') + 1);
  return {{{{"builtins", type}}, message, error.details().frames, {message}, {}},
          fmt::format("{}{}: {}", frames, type, message)};
}

}  // namespace api
}  // namespace taper
