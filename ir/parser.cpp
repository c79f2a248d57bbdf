#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "ir/builder.h"
#include "ir/signature.h"
#include "ir/text.h"
#include "lang/parse.h"
#include "runtime/bytes.h"
#include "runtime/error.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::ir {
namespace {

constexpr int kDeepestNesting = 1000;

// No arithmetic on the offsets of such a layout can overflow.
bool stridesSuitSizes(const rt::Layout& pattern) {
  constexpr double kFarthestElement = 0x1p56;
  if (pattern.strides.size() != pattern.rank()) return false;
  double reach = 0;
  for (std::int64_t dimension = 0; dimension < pattern.rank(); ++dimension) {
    const std::int64_t stride = pattern.strides[dimension];
    if (stride < kVaries - pattern.rank()) return false;
    reach += static_cast<double>(std::max<std::int64_t>(stride, 0)) *
             static_cast<double>(std::max<std::int64_t>(pattern.sizes[dimension], 1));
  }
  return reach < kFarthestElement;
}

// Reads characters directly: the syntax is small, and a node ends with its line.
class Reader {
 public:
  explicit Reader(const lang::SourceFile& file) : file_(file), text_(file.text()) {}

  char peek() {
    while (at_ < text_.size() && (text_[at_] == ' ' || text_[at_] == '\t')) ++at_;
    if (text_.substr(at_).starts_with("//")) at_ = std::min(text_.find('\n', at_), text_.size());
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  bool accept(std::string_view token) {
    peek();
    if (!text_.substr(at_).starts_with(token)) return false;
    if (isWordByte(token.back()) && at_ + token.size() < text_.size() && isWordByte(text_[at_ + token.size()]))
      return false;
    start_ = std::exchange(at_, at_ + token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) expected(token == "\n" ? "the end of the line" : fmt::format("'{}'", token));
  }

  void skipBlankLines() {
    while (accept("\n")) {
    }
  }

  std::string word() {
    if (!isWordByte(peek())) expected("a name or number");
    for (start_ = at_; at_ < text_.size() && isWordByte(text_[at_]);) ++at_;
    return std::string(last().text());
  }

  std::int64_t integer() {
    const std::string digits = word();
    std::int64_t value = 0;
    const auto [end, status] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (status != std::errc() || end != digits.data() + digits.size()) fail("expected an integer");
    return value;
  }

  std::string quoted() {
    const char mark = peek();
    if (mark != '\'' && mark != '"') expected("a string");
    for (start_ = at_++; at_ < text_.size() && text_[at_] != mark;) at_ += text_[at_] == '\\' ? 2 : 1;
    at_ = std::min(at_ + 1, text_.size());
    lang::Tree tree;
    const lang::Expr* literal = lang::parseExpression(last(), tree);
    if (!literal || !literal->as<lang::Literal>()) fail("malformed string");
    return literal->cast<lang::Literal>().text;
  }

  template <typename Item>
  void list(std::string_view closing, Item&& item) {
    const Nested nested(*this);
    while (!accept(closing)) {
      item();
      if (!accept(",")) return expect(closing);
    }
  }

  Type type() {
    Type result;
    do {
      result = result | member();
    } while (accept("|"));
    return result;
  }

  lang::Span last() const { return {&file_, static_cast<std::uint32_t>(start_), static_cast<std::uint32_t>(at_)}; }
  [[noreturn]] void fail(std::string message) const { throw lang::Diagnostic{last(), std::move(message), {}}; }

  struct Nested {
    explicit Nested(Reader& owner) : reader(owner) {
      if (++reader.depth_ > kDeepestNesting)
        reader.fail(fmt::format("this is nested too deeply; the limit is {}", kDeepestNesting));
    }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --reader.depth_; }
    Reader& reader;
  };

 private:
  static bool isWordByte(char c) {
    return (c & 0x80) != 0 || std::isalnum(c) != 0 || std::string_view("_.<>+-").find(c) != std::string_view::npos;
  }

  [[noreturn]] void expected(std::string_view what) {
    start_ = at_;
    fail(fmt::format("expected {}", what));
  }

  Type member() {
    const std::string name = word();
    const bool isOnGpu = name.starts_with("cuda.");
    if (const auto dtype = rt::dtypeNamed(isOnGpu ? name.substr(name.find('.') + 1) : name); dtype && accept("["))
      return Type(layout(*dtype).on(isOnGpu ? rt::Device::Cuda : rt::Device::Cpu));
    if (name == "Any" || name == "Never") return name == "Any" ? Type::any() : Type();
    const std::optional<rt::Tag> tag = tagNamed(name);
    if (!tag) fail(fmt::format("unknown type '{}'", name));
    return *tag;
  }

  std::int64_t natural() {
    const std::int64_t number = integer();
    if (number < 0) fail("a size or a stride cannot be negative");
    return number;
  }

  rt::Layout layout(rt::DType dtype) {
    rt::Dims sizes;
    list("]", [&] { sizes.append(accept("?") ? kVaries : natural()); });
    rt::Layout result;
    if (!rt::guarded([&] { result = contiguousPattern(dtype, sizes); }))
      fail(std::string(rt::textOf(rt::takePending().argument)));
    if (!text_.substr(at_).starts_with('{')) return result;
    accept("{");
    result.strides = {};
    list("}", [&] {
      result.strides.append(!accept("?") ? natural() : std::isdigit(peek()) != 0 ? kVaries - natural() : kVaries);
    });
    if (!stridesSuitSizes(result)) fail("these strides do not suit the sizes");
    return result;
  }

  const lang::SourceFile& file_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t start_ = 0;
  int depth_ = 0;
};

class Parser {
 public:
  // Without a module, nothing may name a class or a function.
  Parser(const lang::SourceFile& file, Module* module) : in_(file), module_(module) {}

  std::vector<Function*> parseFile() {
    std::vector<Function*> defined;
    for (in_.skipBlankLines(); in_.peek() != '\0'; in_.skipBlankLines()) {
      if (Function& function = parseFunction(); function.hasBody()) defined.push_back(&function);
    }
    if (!undeclared_.empty()) throw lang::Diagnostic{undeclared_.begin()->second, "unknown function", {}};
    return defined;
  }

  rt::Value parseConstant() {
    if (in_.peek() == '\'' || in_.peek() == '"') return rt::Str::make(in_.quoted());
    if (module_ && in_.accept("class")) return rt::Value::ofObject(classNamed(in_.quoted()));
    if (module_ && in_.accept("function")) {
      const std::int64_t id = in_.integer();
      return rt::Function::make(id, rt::Str::make(in_.quoted()), {});
    }
    if (in_.accept("bytes")) {
      std::string data;
      in_.expect("(");
      in_.list(")", [&] {
        const std::int64_t byte = in_.integer();
        if (!std::in_range<std::uint8_t>(byte)) in_.fail("a byte is from 0 to 255");
        data += static_cast<char>(byte);
      });
      return rt::Bytes::make(std::move(data));
    }
    if (in_.accept("(")) {
      std::vector<rt::Value> items;
      in_.list(")", [&] { items.push_back(parseConstant()); });
      return rt::Tuple::make(items);
    }
    return parseScalar(in_.word());
  }

  Type parseType() { return in_.type(); }
  bool isAtEnd() { return in_.peek() == '\0'; }

 private:
  Function& function() {
    in_.expect("@");
    const auto [entry, isNew] = functions_.try_emplace(in_.word());
    if (isNew) {
      entry->second = &module_->addFunction(entry->first);
      undeclared_.emplace(entry->first, in_.last());
    }
    return *entry->second;
  }

  Function& parseFunction() {
    const bool declaration = in_.accept("declare");
    const bool isLibrary = in_.accept("library");
    const bool isGenerator = in_.accept("generator");
    in_.expect("func");
    Function& result = function();
    if (undeclared_.erase(std::string(in_.last().text())) == 0) in_.fail("this function is defined twice");
    result.isLibrary = isLibrary;
    result.isGenerator = isGenerator;
    if (declaration) return result;
    values_.clear();
    labels_.clear();
    parseParameters(result.body);
    result.result = in_.accept("->") ? in_.type() : Type::any();
    parseBlock(result.body);
    return result;
  }

  void define(const std::string& name, Value* value) {
    if (!values_.emplace(name, value).second) in_.fail(fmt::format("%{} is defined twice", name));
  }

  Trust parseTrust() {
    return in_.accept("weight") ? Trust::Weight : in_.accept("steady") ? Trust::Steady : Trust::None;
  }

  void parseParameters(Block& block) {
    in_.expect("(");
    in_.list(")", [&] {
      in_.expect("%");
      const std::string name = in_.word();
      in_.expect(":");
      const Trust trust = parseTrust();
      define(name, block.addParameter(in_.type()));
      block.parameters.back()->trust = trust;
    });
  }

  void parseBlock(Block& block) {
    const Reader::Nested nested(in_);
    in_.expect("{");
    for (in_.skipBlankLines(); !in_.accept("}"); in_.skipBlankLines()) {
      parseNode(block);
      in_.expect("\n");
    }
    if (block.nodes.empty()) in_.fail("a block must end in a terminator");
  }

  void parseNode(Block& block) {
    std::vector<std::tuple<std::string, Trust, std::optional<Type>>> results;
    if (in_.peek() == '%') {
      in_.list("=", [&] {
        in_.expect("%");
        auto& [name, trust, type] = results.emplace_back(in_.word(), Trust::None, std::nullopt);
        if (!in_.accept(":")) return;
        trust = parseTrust();
        type = in_.type();
      });
    }
    const OpDef* op = registry().find(in_.word());
    if (!op) in_.fail(fmt::format("unknown operator '{}'", in_.last().text()));
    Node& node = Builder{&block, in_.last()}.add(*op);
    parseAttributes(node);
    for (bool more = in_.peek() == '%'; more; more = in_.accept(",")) {
      in_.expect("%");
      node.operands.push_back(lookUp(values_, "value"));
    }
    for (Block& region : node.regions) {
      if (in_.accept("with")) parseParameters(region);
      parseBlock(region);
    }
    for (const auto& [name, trust, type] : results) {
      define(name, node.addResult(type ? *type : impliedType(node)));
      node.results.back()->trust = trust;
    }
  }

  Type impliedType(const Node& node) const {
    if (node.form() == Form::Constant) return node.attribute.tag();
    if (node.form() == Form::IsA) return rt::Tag::Bool;
    if (node.form() != Form::Primitive) in_.fail("this result needs a type");
    return signatureOf(*node.op).result.bound(false);
  }

  template <typename T>
  T* lookUp(const std::map<std::string, T*>& names, std::string_view what) {
    const auto found = names.find(in_.word());
    if (found == names.end()) in_.fail(fmt::format("unknown {} '{}'", what, in_.last().text()));
    return found->second;
  }

  void parseAttributes(Node& node) {
    if (!node.regions.empty() || node.form() == Form::Exit || node.form() == Form::Continue) {
      in_.expect("^");
      if (node.regions.empty()) {
        node.target = lookUp(labels_, "label");
      } else {
        labels_[in_.word()] = &node;
      }
    } else if (node.form() == Form::Call) {
      node.callee = &function();
    } else if (node.form() == Form::IsA) {
      node.tested = in_.type();
    } else if (in_.peek() != '%' && in_.peek() != '\n') {
      node.attribute = parseConstant();
    }
  }

  rt::Value parseScalar(const std::string& word) const {
    using rt::Value;
    for (const Value& singleton : {Value(), Value::none(), Value::ofBool(true), Value::ofBool(false), Value::ellipsis(),
                                   Value::notImplemented()}) {
      if (word == printConstant(singleton)) return singleton;
    }
    if (const auto dtype = word.starts_with("torch.") ? rt::dtypeNamed(word.substr(6)) : std::nullopt)
      return Value::ofDType(*dtype);
    const char* end = word.data() + word.size();
    if (std::int64_t whole = 0; std::from_chars(word.data(), end, whole) == std::from_chars_result{end, {}})
      return Value::ofInt(whole);
    if (double real = 0; std::from_chars(word.data(), end, real) == std::from_chars_result{end, {}})
      return Value::ofFloat(real);
    in_.fail("expected a constant");
  }

  rt::Class& classNamed(const std::string& qualified) {
    const std::size_t dot = qualified.rfind('.');
    if (dot == std::string::npos) in_.fail("a class is named with its module");
    for (unsigned tag = 0; tag < rt::kTagCount; ++tag) {
      rt::Class& builtin = rt::builtinClass(static_cast<rt::Tag>(tag));
      if (builtin.module + "." + builtin.name == qualified) return builtin;
    }
    rt::Class*& type = classes_[qualified];
    if (!type) type = &module_->addClass(qualified.substr(0, dot), qualified.substr(dot + 1), rt::objectClass());
    return *type;
  }

  Reader in_;
  Module* module_;
  std::map<std::string, Function*> functions_;
  std::map<std::string, lang::Span> undeclared_;
  std::map<std::string, rt::Class*> classes_;
  std::map<std::string, Value*> values_;
  std::map<std::string, Node*> labels_;
};

template <typename T>
std::optional<T> parseAlone(std::string_view text, T (Parser::*parse)()) {
  const lang::SourceFile file("", text);
  if (file.fault()) return std::nullopt;
  Parser parser(file, nullptr);
  try {
    T result = (parser.*parse)();
    return parser.isAtEnd() ? std::optional(std::move(result)) : std::nullopt;
  } catch (const lang::Diagnostic&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<Function*> parse(const lang::SourceFile& file, Module& module, lang::Diagnostics& diagnostics) {
  if (!lang::checkDecoded(file, diagnostics)) return {};
  try {
    return Parser(file, &module).parseFile();
  } catch (lang::Diagnostic& diagnostic) {
    diagnostics.add(std::move(diagnostic));
    return {};
  }
}

std::optional<rt::Value> parseConstant(std::string_view text) { return parseAlone(text, &Parser::parseConstant); }

std::optional<Type> parseType(std::string_view text) { return parseAlone(text, &Parser::parseType); }

}  // namespace taper::ir
