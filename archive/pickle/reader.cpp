#include "archive/pickle/reader.h"

#include <unordered_map>

#include "archive/pickle/callables.h"
#include "archive/pickle/format.h"
#include "runtime/bytes.h"
#include "runtime/dict.h"
#include "runtime/objects.h"
#include "runtime/sequences.h"
#include "runtime/str.h"
#include "runtime/text/codecs.h"

namespace taper::archive::pickle {
namespace {

using rt::Tag;
using rt::Value;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

constexpr uint8_t kNewestProtocol = 5;

class Machine {
 public:
  Machine(std::string_view bytes, const Storages& storages, Objects& objects)
      : input_(bytes, [] { refuse("ends too early"); }), objects_(objects), callables_(storages, objects) {}

  Value run() {
    for (Opcode opcode{}; (opcode = input_.number<Opcode>()) != Opcode::Stop;) step(opcode);
    if (!unbuilt_.empty()) refuse("has an object with no state");
    return plain(pop());
  }

  std::string_view rest() const { return input_.rest(); }

 private:
  void push(Value value) { stack_.push_back(std::move(value)); }

  std::vector<Value> pop(std::size_t count) {
    if (count > stack_.size() - (marks_.empty() ? 0 : marks_.back())) refuse("takes a value that it has not made");
    std::vector<Value> values(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return values;
  }

  Value pop() { return std::move(pop(1).front()); }
  const Value& top() { return stack_.emplace_back(pop()); }

  std::vector<Value> popToMark() {
    if (marks_.empty()) refuse("ends a sequence that it has not begun");
    std::vector<Value> values = pop(stack_.size() - marks_.back());
    marks_.pop_back();
    return values;
  }

  template <typename Container>
  Container& topContainer(Tag tag) {
    const Value& container = rt::underlying(top());
    if (!container.is(tag)) refuse("adds items to something other than a {}", rt::tagName(tag));
    return container.as<Container>();
  }

  template <typename Length>
  std::string_view counted() {
    return input_.take(input_.number<Length>());
  }

  void pushText(std::string_view bytes) {
    push(rt::Str::make(
        refusing("has a string that is not UTF-8", [&] { return rt::Codec().decode(bytes, "surrogatepass"); })));
  }

  void pushLong(std::string_view bytes) {
    if (bytes.size() > sizeof(std::int64_t)) refuse("has an integer that does not fit in 64 bits");
    std::int64_t number = !bytes.empty() && (bytes.back() & 0x80) != 0 ? -1 : 0;
    std::ranges::copy(bytes, reinterpret_cast<char*>(&number));
    push(Value::ofInt(number));
  }

  void pushFloat() {
    auto bytes = input_.number<std::array<char, sizeof(double)>>();
    std::ranges::reverse(bytes);
    push(Value::ofFloat(std::bit_cast<double>(bytes)));
  }

  std::string line() {
    const std::string_view text = input_.take(input_.rest().find('\n'));
    input_.take(1);
    return std::string(rt::decodeLeniently(text)->view());
  }

  void append(const std::vector<Value>& items) {
    auto& list = topContainer<rt::List>(Tag::List);
    for (const Value& item : items) list.append(plain(item));
  }

  void setItems(const std::vector<Value>& items) {
    auto& dict = topContainer<rt::Dict>(Tag::Dict);
    if (items.size() % 2 != 0) refuse("has a key with no value");
    for (std::size_t index = 0; index < items.size(); index += 2) insert(dict, items[index], plain(items[index + 1]));
  }

  void addItems(const std::vector<Value>& items) {
    auto& set = topContainer<rt::Dict>(Tag::Set);
    for (const Value& item : items) insert(set, item, {});
  }

  void remember(uint64_t key) { memo_[key] = top(); }

  void recall(uint64_t key) {
    const auto found = memo_.find(key);
    if (found == memo_.end()) refuse("refers back to a value that it has not made");
    push(found->second);
  }

  void pushGlobal(const std::vector<Value>& parts) {
    if (!parts[0].is(Tag::Str) || !parts[1].is(Tag::Str)) refuse("has a name that is not a string");
    push(globalNamed(fmt::format("{}.{}", rt::textOf(parts[0]), rt::textOf(parts[1]))));
  }

  void pushObject(const Value& type) {
    push(callables_.allocate(type));
    unbuilt_.emplace(top().bits(), top());
  }

  // The state of a dictionary is a state dict's `_metadata`, which nothing needs.
  void build(const Value& state) {
    const Value object = top();
    if (rt::underlying(object).is(Tag::Dict)) return;
    if (!object.isObject() || unbuilt_.erase(object.bits()) == 0) refuse("gives a state to a value that takes none");
    objects_.restore(object, plain(state));
  }

  void step(Opcode opcode) {
    switch (opcode) {
      case Opcode::Protocol:
        if (input_.number<uint8_t>() > kNewestProtocol) refuse("has an unknown pickle protocol");
        return;
      case Opcode::Frame: return void(input_.number<uint64_t>());
      case Opcode::Mark: return marks_.push_back(stack_.size());
      case Opcode::None: return push(Value::none());
      case Opcode::True:
      case Opcode::False: return push(Value::ofBool(opcode == Opcode::True));
      case Opcode::Int1: return push(Value::ofInt(input_.number<uint8_t>()));
      case Opcode::Int2: return push(Value::ofInt(input_.number<std::uint16_t>()));
      case Opcode::Int4: return push(Value::ofInt(input_.number<std::int32_t>()));
      case Opcode::Long: return pushLong(counted<uint8_t>());
      case Opcode::Float: return pushFloat();
      case Opcode::Text1:
      case Opcode::OldText1: return pushText(counted<uint8_t>());
      case Opcode::Text4:
      case Opcode::OldText4: return pushText(counted<uint32_t>());
      case Opcode::Text8: return pushText(counted<uint64_t>());
      case Opcode::Bytes1: return push(rt::Bytes::make(std::string(counted<uint8_t>())));
      case Opcode::Bytes4: return push(rt::Bytes::make(std::string(counted<uint32_t>())));
      case Opcode::Bytes8: return push(rt::Bytes::make(std::string(counted<uint64_t>())));
      case Opcode::EmptyTuple: return push(tupleOf({}));
      case Opcode::Tuple1: return push(tupleOf(pop(1)));
      case Opcode::Tuple2: return push(tupleOf(pop(2)));
      case Opcode::Tuple3: return push(tupleOf(pop(3)));
      case Opcode::Tuple: return push(tupleOf(popToMark()));
      case Opcode::EmptyList: return push(rt::List::make());
      case Opcode::Append: return append(pop(1));
      case Opcode::Appends: return append(popToMark());
      case Opcode::EmptyDict: return push(rt::Dict::make());
      case Opcode::SetItem: return setItems(pop(2));
      case Opcode::SetItems: return setItems(popToMark());
      case Opcode::EmptySet: return push(rt::Dict::make(Tag::Set));
      case Opcode::AddItems: return addItems(popToMark());
      case Opcode::Put1: return remember(input_.number<uint8_t>());
      case Opcode::Put4: return remember(input_.number<uint32_t>());
      case Opcode::Memoise: return remember(memo_.size());
      case Opcode::Get1: return recall(input_.number<uint8_t>());
      case Opcode::Get4: return recall(input_.number<uint32_t>());
      case Opcode::Global: return pushGlobal({rt::Str::make(line()), rt::Str::make(line())});
      case Opcode::StackGlobal: return pushGlobal(pop(2));
      case Opcode::Reduce: {
        const std::vector<Value> call = pop(2);
        return push(callables_.call(call[0], call[1]));
      }
      case Opcode::NewObject: return pushObject(pop(2).front());
      case Opcode::Build: return build(pop());
      case Opcode::PersistentId: return push(callables_.storage(pop()));
      default: refuse("has the unsupported pickle opcode {:#04x}", static_cast<int>(opcode));
    }
  }

  Cursor input_;
  Objects& objects_;
  Callables callables_;
  std::vector<Value> stack_;
  std::vector<std::size_t> marks_;
  std::unordered_map<uint64_t, Value> memo_;
  std::unordered_map<uint64_t, Value> unbuilt_;  // By their addresses.
};

}  // namespace

Value Objects::make(std::string_view name, const Value& arguments) {
  return name == "OrderedDict" || name == "Counter" ? Value(rt::Dict::make()) : arguments;
}

Value read(std::string_view& bytes, const std::string& place, const Storages& storages, Objects& objects) {
  try {
    Machine machine(bytes, storages, objects);
    Value value = machine.run();
    bytes = machine.rest();
    return value;
  } catch (const Refusal& refusal) {
    rt::raise(refusal.kind, "{} {}", place, refusal.problem);
  }
}

Value readPlain(std::string_view& bytes, const std::string& place) {
  Objects none;
  return read(bytes, place, [](const StorageId&) -> rt::Storage { refuse("has a storage where none belongs"); }, none);
}

}  // namespace taper::archive::pickle
