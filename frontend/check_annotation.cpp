// Holds values to their declared types.
#include "frontend/checker.h"

namespace taper::frontend {

using rt::ErrorKind;
using rt::Tag;

void Checker::checkAnnotation(const lang::Expr* annotation) {
  const lang::Name* unknown = annotations_.resolve(annotation).unknownName;
  if (!unknown || !flow_.isReachable || !isStrict_) return;
  instance_.errors.push_back({unknown->span, fmt::format("name '{}' is not defined", unknown->id), {}});
  explainUndefined(instance_.errors.back(), unknown->id);
}

// Any variable or attribute may be reset with a literal None.
Operand Checker::fitDeclaration(const Operand& value, const lang::Expr* annotation, const std::string& role) {
  if (!annotation || value.type.is(Tag::Unbound) || value.constant.is(Tag::None)) return value;
  const Declared& declared = annotations_.resolve(annotation);
  const Operand fitted = coerce(value, declared, false, [&] { return role; });
  declareContents(fitted.type, declared);
  return fitted;
}

void Checker::declareContents(Type container, const Declared& declared) {
  const Atom* atom = container.single();
  if (!atom || !atom->site || atom->site->context != instance_.context || declared.members.size() != 1 ||
      atom->tag != declared.members.front().type->tag)
    return;
  const std::vector<const Declared*>& arguments = declared.members.front().arguments;
  for (std::size_t index = 0; index < arguments.size(); ++index)
    types_.cellOf(*atom->site, index).declared = arguments[index];
}

// Only a diagnostic: if it is not reported, the item is stored as Python would store it. Its readers are not to blame.
Type Checker::checkStored(Type container, std::size_t index, Type item) {
  const Atom* atom = container.single();
  const Declared* declared = atom && atom->site ? types_.cellOf(*atom->site, index).declared : nullptr;
  if (!declared) return item;
  const auto misfits = [&](const Atom& each) { return !annotations_.admits(*declared, each, &instance_); };
  if (!item.atoms().empty() && !item.isDoubtful() && !flow_.isSpeculative && !isQuiet_ &&
      std::ranges::all_of(item.atoms(), misfits)) {
    instance_.errors.push_back({span_,
                                fmt::format("this {} is declared to hold {}, not {}", rt::tagName(atom->tag),
                                            declared->source->span.text(), describe(item)),
                                {}});
  }
  return types_.doubt(item, misfits);
}

void Checker::mayFail(std::string message) {
  if (isStrict_ && flow_.isReachable && !flow_.isDoubtful && !isQuiet_)
    instance_.errors.push_back({span_, std::move(message), {}});
}

// The library takes an instance of a subclass for the built-in value that it wraps.
Operand Checker::castAny(const Operand& value, Type expected) {
  const auto mayBeWrapped = [&](const Atom& atom) {
    return atom.tag <= Tag::Set && atom.tag != Tag::Tuple && !isToldByTag(modules_.classOf(atom));
  };
  // The program knows which of several classes it is, and is not to blame for the others.
  const bool isAmbiguous = types_.variants(types_.without(types_.without(expected, Tag::Bool), Tag::None)).size() > 1;
  return cast(std::ranges::any_of(expected.atoms(), mayBeWrapped) ? underlying(value) : value,
              isAmbiguous ? types_.doubt(expected) : expected);
}

Operand Checker::coerceAny(const Operand& value, const Declared& declared, bool forLibrary) {
  Type expected;
  for (const Declared::Member& member : declared.members) {
    const Tag tag = member.type->tag;
    if (tag == Tag::Int || tag == Tag::Float)
      expected = types_.join(expected, types_.join(types_.of(Tag::Int), types_.of(Tag::Bool)));
    expected = types_.join(expected, member.type->isBuiltin() ? types_.of(tag) : types_.any());
  }
  return convert(forLibrary && !expected.isAny() ? castAny(value, expected) : value, declared, forLibrary);
}

// Where the user's own code passes a value that only may be wrong, it passes unchanged, as in Python.
Operand Checker::coerce(const Operand& value, const Declared& declared, bool forLibrary,
                        const std::function<std::string()>& describeRole) {
  if (const auto stop = blocked({&value, 1})) return *stop;
  if (declared.isAny) return value.as(types_.join(value.type, types_.any()));
  if (declared.isOpen) return value;
  // Like Python's own functions, the library takes a tensor of one element for a number.
  if (forLibrary && value.type.mayBe(Tag::Tensor) && !declared.names(Tag::Tensor) &&
      (declared.names(Tag::Int) || declared.names(Tag::Float))) {
    const Operand number = branch(
        isA(value, Tag::Tensor), [&] { return primitive("tensor.item", {value.as(types_.of(Tag::Tensor))}); },
        [&] { return value.as(types_.without(value.type, Tag::Tensor)); });
    return number.type.isAny() ? coerceAny(number, declared, true) : number;
  }
  if (value.type.isAny()) return coerceAny(value, declared, forLibrary);
  const auto fits = [&](const Atom& atom) { return annotations_.admits(declared, atom, &instance_); };
  const Type admitted = types_.filter(value.type, fits);
  if (admitted == value.type) return convert(value, declared, forLibrary);

  const lang::Span whole = span_;
  if (value.span.file && !isLibrary_) span_ = value.span;
  const auto message = [&](std::string_view verb) {
    return fmt::format("{} must be {}, but this {} {}", describeRole(), declared.source->span.text(), verb,
                       describe(value.type));
  };
  const Type rejected = types_.filter(value.type, std::not_fn(fits));
  const Action refuse = [&] { return failWith(ErrorKind::TypeError, message("is")); };
  Operand coerced;
  if (admitted.isNever() && !rejected.isDoubtful()) {
    coerced = refuse();
    suggestConversion(rejected, declared);
  } else if (admitted.isNever() && forLibrary) {
    coerced = quietly(refuse);
  } else {
    if (!value.isLenient && !rejected.isDoubtful()) mayFail(message("has the type"));
    const bool separable = toIr(admitted) != toIr(value.type);
    coerced =
        convert(forLibrary && separable ? cast(value, admitted) : value.as(types_.doubt(value.type, std::not_fn(fits))),
                declared, forLibrary);
  }
  span_ = whole;
  return coerced;
}

void Checker::suggestConversion(Type given, const Declared& declared) {
  const Class& wanted = *declared.members.front().type;
  const bool isNumber = given.is(Tag::Int) || given.is(Tag::Float);
  const bool isSequence = given.is(Tag::List) || given.is(Tag::Tuple) || given.is(Tag::Generator) || given.is(Tag::Set);
  if (wanted.tag == Tag::Tensor && (isNumber || isSequence)) {
    lastError().note("torch.tensor(...) makes a tensor of it");
  } else if (((wanted.isEnum || wanted.tag == Tag::Int || wanted.tag == Tag::Float || wanted.tag == Tag::Str) &&
              (isNumber || given.is(Tag::Str))) ||
             (isSequence && wanted.isBuiltin() && wanted.tag >= Tag::Tuple && wanted.tag <= Tag::Set &&
              wanted.tag != Tag::Dict && !given.is(wanted.tag))) {
    lastError().note("{}(...) converts it", wanted.name);
  }
}

Operand Checker::convert(const Operand& value, const Declared& declared, bool forLibrary) {
  const auto needsUnwrapping = [&](const Atom& atom) {
    return atom.tag == Tag::Instance && atom.type->wrapped && annotations_.admits(declared, atom, &instance_) &&
           std::ranges::none_of(declared.members, [&](const Declared::Member& member) {
             return !member.type->isBuiltin() && modules_.isInstance(atom, *member.type);
           });
  };
  if (forLibrary && std::ranges::any_of(value.type.atoms(), needsUnwrapping)) {
    return convert(switchOn(value,
                            [&](const Operand& each) {
                              return needsUnwrapping(each.type.atoms().front()) ? underlying(each) : each;
                            }),
                   declared, forLibrary);
  }
  const auto isInt = [](const Atom& atom) { return atom.tag == Tag::Int || atom.tag == Tag::Bool; };
  const Type ints =
      value.type.isAny() ? types_.join(types_.of(Tag::Int), types_.of(Tag::Bool)) : types_.filter(value.type, isInt);
  if (!declared.widensInts() || !ints.hasValues()) return value;
  if (value.constant.isIntegral()) return constant(rt::Value::ofFloat(static_cast<double>(value.constant.asInt())));
  return branch(
      isA(value, toIr(ints)), [&] { return emit("int.to_float", {value.as(ints)}, Tag::Float); },
      [&] { return value.as(types_.filter(value.type, std::not_fn(isInt))); });
}

}  // namespace taper::frontend
