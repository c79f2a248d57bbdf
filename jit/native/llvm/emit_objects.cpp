#include "interpreter/machine.h"
#include "jit/native/llvm/emitter.h"
#include "runtime/error.h"
#include "runtime/lending.h"
#include "runtime/offsets.h"

namespace taper::jit::native {
namespace {

using llvm::Value;
using rt::Dict;
using rt::List;
using rt::Offsets;
using rt::Str;
using rt::Tag;

constexpr Area kListKind{"list", 0};
constexpr Area kListData{"list", 1};
constexpr Area kListSize{"list", 2};
constexpr Area kListCapacity{"list", 3};
constexpr Area kTaggedItems{"tagged items"};
constexpr Area kBareItems{"bare items"};
constexpr Area kCell{"cell"};
constexpr Area kCandidate{"candidate"};
constexpr Area kEntryValue{"entry"};
constexpr Tags kHoldsReferences = (only(Tag::Generator) << 1U) - only(Tag::Tuple);
constexpr std::uint64_t kAscii = 128;

Tag onlyTagOf(Tags tags) { return static_cast<Tag>(std::countr_zero(tags)); }
bool isOneScalar(Tags tags) { return std::has_single_bit(tags) && isWithin(tags, kScalars & ~only(Tag::Unbound)); }

template <typename Make>
Str* textOrNull(Make make) noexcept {
  Str* text = nullptr;
  rt::guarded([&] { text = make().leak(); });
  return text;
}

// What native code calls. One that fails has changed nothing, so the interpreter can try for itself.
bool makeRoom(List* list, std::uint64_t tag) noexcept {
  return rt::guarded([&] { list->makeRoom(static_cast<Tag>(tag)); });
}
bool setBare(List* list, std::int64_t index, const rt::Value* item) noexcept {
  return rt::guarded([&] { list->set(index, *item); });
}
bool addPair(Dict* table, const rt::Value* pair) noexcept {
  return rt::guarded([&] { table->add(pair[0], pair[1]); });
}
bool nominate(rt::Container* container) noexcept {
  return rt::guarded([&] { container->nominate(); });
}
Str* concatenate(Str* a, Str* b) noexcept {
  return textOrNull([&] { return Str::concatenate(*a, *b); });
}
Str* append(Str* a, Str* b) noexcept {
  return textOrNull([&] { return a->append(*b); });
}
bool areEqual(const Str* a, const Str* b) noexcept { return a->equals(*b); }
Dict::Entry* probeInt(const Dict* table, std::int64_t key) noexcept { return table->probeInt(key); }
Dict::Entry* probeStr(const Dict* table, const Str* key) noexcept { return table->probeStr(*key); }
std::int64_t seek(const Dict* table, std::int64_t cursor) noexcept { return table->seek(cursor); }

Dict::Entry* probeAny(const Dict* table, std::uint64_t tag, std::uint64_t bits) noexcept {
  const rt::Lent key(static_cast<Tag>(tag), bits);
  return table->probe(key.value);
}

}  // namespace

// The second operand, as an index into so many items.
Value* Emitter::locate(Value* length) {
  Value* index = operand(1).bits;
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index);
  const bool mayBeNegative = known ? known->isNegative() : node_->doubts(interpreter::kNegative);
  if (mayBeNegative) index = CreateAdd(index, CreateSelect(CreateICmpSLT(index, word(0)), length, word(0)));
  guard(CreateICmpULT(index, length), known || mayBeNegative ? 0 : interpreter::kNegative);
  return index;
}

// Before the store, since it may fail. No cycle goes through an object that only this frame refers to, unless it is
// stored in itself. Its count does not show that, as another slot may have borrowed it.
void Emitter::noteStore(const Item& stored) {
  when(hasTag(stored, kHoldsReferences), [&] {
    const Item container = operand(0);
    const auto isReached = [&] {
      return CreateOr(CreateICmpNE(countOf(container), getInt32(1)), CreateICmpEQ(container.bits, stored.bits));
    };
    when(unit_.slots[node_->operands.front()].isOwned ? isReached() : getTrue(), [&] {
      when(
          CreateIsNull(load(getInt32Ty(), field(container, Offsets::kCandidate), kCandidate)),
          [&] { guard(call(nominate, {pointer(container.bits)})); }, Chance::Unlikely);
    });
  });
}

// With the last operand.
void Emitter::overwrite(Value* place, Area area, bool isInContainer) {
  const Item old = loadItem(place, area);
  if (!node_->isHazard) guard(hasTag(old, kScalars), interpreter::kOverwrites);
  const std::size_t last = node_->operands.size() - 1;
  if (isInContainer) noteStore(operand(last));
  storeItem(take(last), place, area);
  if (node_->isHazard) release(old), mayHaveChores_ = true;
}

Value* Emitter::newObject(Tag own, std::size_t bytes) {
  Value* const object = allocate(bytes);
  guard(CreateIsNotNull(object));
  haveEffect();
  initialise(object, own);
  return object;
}

Value* Emitter::listKind() { return load(getInt8Ty(), field(operand(0), Offsets::kListKind), kListKind); }

Value* Emitter::listItem(Value* index, Tag kind) {
  return element(load(getPtrTy(), field(operand(0), Offsets::kListData), kListData), index,
                 kind == List::kTagged ? sizeof(rt::Value)
                 : kind == Tag::Bool   ? 1
                                       : sizeof(double));
}

Item Emitter::loadFromList(Value* index) {
  const Tags wanted = unit_.contexts[node_->context].code->registers[node_->instruction->result].tags();
  Value* const kind = listKind();
  const auto tagged = [&] { return loadItem(listItem(index, List::kTagged), kTaggedItems); };
  const auto truths = [&] { return of(Tag::Bool, load(getInt8Ty(), listItem(index, Tag::Bool), kBareItems)); };
  const auto words = [&] { return Item{kind, load(getInt64Ty(), listItem(index, Tag::Int), kBareItems), kScalars}; };
  if (isWithin(wanted, kObjects)) return guard(CreateICmpEQ(kind, tag(List::kTagged))), tagged();
  if (isOneScalar(wanted) && !node_->doubts(interpreter::kUnusual)) {
    guardUsual(CreateICmpEQ(kind, tag(onlyTagOf(wanted))));
    return wanted == only(Tag::Bool) ? truths() : of(onlyTagOf(wanted), words().bits);
  }
  return chooseItem(CreateICmpEQ(kind, tag(List::kTagged)), tagged,
                    [&] { return chooseItem(CreateICmpEQ(kind, tag(Tag::Bool)), truths, words); });
}

void Emitter::storeBare(const Item& item, Value* index) {
  haveEffect();
  store(item.tags == only(Tag::Bool) ? CreateTrunc(item.bits, getInt8Ty()) : item.bits,
        listItem(index, onlyTagOf(item.tags)), kBareItems);
}

void Emitter::emitListSet() {
  const Item item = operand(2);
  Value* const index = locate(loadSize(operand(0), Offsets::kListSize, kListSize));
  const bool isUsual = !node_->doubts(interpreter::kUnusual);
  if (isOneScalar(item.tags) && isUsual && !node_->isHazard)
    return guardUsual(CreateICmpEQ(listKind(), item.tag)), storeBare(item, index);
  Value* const isTagged = CreateICmpEQ(listKind(), tag(List::kTagged));
  if (isWithin(item.tags, kObjects) && isUsual)
    return guardUsual(isTagged), overwrite(listItem(index, List::kTagged), kTaggedItems, true);
  llvm::BasicBlock* const bare = addBlock();
  llvm::BasicBlock* const tagged = addBlock();
  llvm::BasicBlock* const after = addBlock();
  branch(isTagged, tagged, bare);
  SetInsertPoint(bare);
  storeItem(item, scratch(0), kScratch);
  guard(call(setBare, {pointer(operand(0).bits), index, scratch(0)}));
  CreateBr(after);
  SetInsertPoint(tagged);
  sharesOperands_ = true;
  overwrite(listItem(index, List::kTagged), kTaggedItems, true);
  CreateBr(after);
  SetInsertPoint(after);
}

void Emitter::emitAppend() {
  const Item list = operand(0);
  const Item item = operand(1);
  const bool isBare = isOneScalar(item.tags);
  Value* const kind = isBare ? item.tag : tag(List::kTagged);
  Value* const size = loadSize(list, Offsets::kListSize, kListSize);
  Value* const isFull = CreateICmpEQ(size, loadSize(list, Offsets::kListCapacity, kListCapacity));
  when(
      CreateOr(isFull, CreateICmpNE(listKind(), kind)),
      [&] {
        guard(call(makeRoom, {pointer(list.bits), CreateZExt(item.tag, getInt64Ty())}));
        guardUsual(CreateICmpEQ(listKind(), kind));
      },
      Chance::Unlikely);
  if (!isBare) noteStore(item);
  store(CreateNSWAdd(size, word(1)), field(list, Offsets::kListSize), kListSize);
  if (isBare) return storeBare(item, size);
  storeItem(take(1), listItem(size, List::kTagged), kTaggedItems);
}

bool Emitter::emitList() {
  const auto size = [&] { return loadSize(operand(0), Offsets::kListSize, kListSize); };
  switch (node_->instruction->original) {
    case Opcode::ListLength: give(Tag::Int, size()); break;
    case Opcode::ListGet: giveLoaded(loadFromList(locate(size()))); break;
    case Opcode::ListSet: emitListSet(); break;
    case Opcode::ListAppend: emitAppend(); break;
    case Opcode::ListPop: {
      Value* const last = locate(size());
      giveLoaded(loadFromList(last));
      haveEffect();
      store(last, field(operand(0), Offsets::kListSize), kListSize);
      break;
    }
    default: return false;
  }
  return true;
}

// There is only one of each string of one byte.
Value* Emitter::textsAreEqual() {
  const Item a = operand(0);
  const Item b = operand(1);
  Value* const isSame = CreateICmpEQ(a.bits, b.bits);
  if (unit_.slots[node_->operands[0]].isCharacter || unit_.slots[node_->operands[1]].isCharacter) return isSame;
  Value* const bytes = loadSize(a, Offsets::kStrBytes, kFixed);
  Value* const mayBe =
      CreateAnd(CreateICmpEQ(bytes, loadSize(b, Offsets::kStrBytes, kFixed)), CreateICmpNE(bytes, word(1)));
  return choose(
      CreateAnd(mayBe, CreateNot(isSame)),
      [&] { return call(areEqual, {pointer(a.bits), pointer(b.bits)}, Access::Reads); }, [&] { return isSame; });
}

void Emitter::giveCharacter(Value* code) {
  Value* const first = word(std::bit_cast<std::uint64_t>(&Str::character(0)));
  Item item =
      of(Tag::Str, CreateNUWAdd(first, CreateNUWMul(CreateZExt(code, getInt64Ty()), word(Str::kCharacterStride))));
  item.isCounted = false;
  give(item);
}

Value* Emitter::codeOfCharacter() {
  return CreateExactUDiv(CreateNUWSub(operand(0).bits, word(std::bit_cast<std::uint64_t>(&Str::character(0)))),
                         word(Str::kCharacterStride));
}

void Emitter::emitLookup() {
  constexpr std::uint64_t kHalf = kAscii / 2;
  Value* const code = codeOfCharacter();
  Value* const half = CreateSelect(CreateICmpULT(code, word(kHalf)), word(node_->truths[0]), word(node_->truths[1]));
  give(Tag::Bool, CreateTrunc(CreateLShr(half, CreateAnd(code, kHalf - 1)), getInt1Ty()));
}

bool Emitter::emitText() {
  const Opcode opcode = node_->instruction->original;
  const auto bytes = [&] { return loadSize(operand(0), Offsets::kStrBytes, kFixed); };
  const auto length = [&] { return loadSize(operand(0), Offsets::kStrLength, kFixed); };
  const auto byteAt = [&](Value* index) {
    return load(getInt8Ty(), element(field(operand(0), sizeof(Str)), index, 1), kFixed);
  };
  switch (opcode) {
    case Opcode::StrLength: give(Tag::Int, length()); break;
    case Opcode::StrByteLength: give(Tag::Int, bytes()); break;
    case Opcode::StrGet: guardUsual(CreateICmpEQ(bytes(), length())), giveCharacter(byteAt(locate(length()))); break;
    case Opcode::StrAtByte:
    case Opcode::StrNextByte: {
      Value* const index = locate(bytes());
      guardUsual(CreateIsNotNeg(byteAt(index)));
      opcode == Opcode::StrAtByte ? giveCharacter(byteAt(index))
                                  : give(Tag::Int, CreateNSWAdd(operand(1).bits, word(1)));
      break;
    }
    case Opcode::StrEqual: give(Tag::Bool, textsAreEqual()); break;
    case Opcode::StrCodePoint:
      if (!unit_.slots[node_->operands[0]].isCharacter) guardUsual(CreateICmpEQ(bytes(), word(1)));
      give(Tag::Int, codeOfCharacter());
      break;
    case Opcode::StrOfCodePoint:
      guardUsual(CreateICmpULT(operand(0).bits, word(kAscii))), giveCharacter(operand(0).bits);
      break;
    case Opcode::StrConcat:
    case Opcode::StrAppend: {
      const bool mayExtend =
          unit_.slots[node_->operands[0]].isOwned && diesOn(&node_->edges.back(), node_->operands[0]);
      Value* const text = call(mayExtend ? append : concatenate, {pointer(operand(0).bits), pointer(operand(1).bits)});
      guard(CreateIsNotNull(text));
      haveEffect();
      give(Tag::Str, text);
      break;
    }
    default: return false;
  }
  return true;
}

// LLVM merges the probes of `key in table`, `table[key]` and a store that follow one another.
Value* Emitter::probe() {
  Value* const table = pointer(operand(0).bits);
  const Item key = operand(1);
  llvm::CallInst* const entry =
      key.tags == only(Tag::Int) ? call(probeInt, {table, key.bits}, Access::Reads)
      : key.tags == only(Tag::Str)
          ? call(probeStr, {table, pointer(key.bits)}, Access::Reads)
          : call(probeAny, {table, CreateZExt(key.tag, getInt64Ty()), key.bits}, Access::Reads);
  if (key.tags == only(Tag::Int) || key.tags == only(Tag::Str))
    entry->setMetadata(llvm::LLVMContext::MD_tbaa, metadataOf(kTable));
  guardUsual(CreateICmpNE(entry, pointer(Dict::undecided())));
  return entry;
}

void Emitter::emitInsert() {
  Value* const entry = probe();
  const bool isSet = node_->instruction->original == Opcode::SetAdd;
  llvm::BasicBlock* const absent = addBlock();
  llvm::BasicBlock* const present = addBlock();
  llvm::BasicBlock* const after = addBlock();
  branch(CreateIsNull(entry), absent, present);
  SetInsertPoint(absent);
  storeItem(operand(1), scratch(0), kScratch);
  storeItem(isSet ? constant(rt::Value::none()) : operand(2), scratch(1), kScratch);
  guard(call(addPair, {pointer(operand(0).bits), scratch(0)}));
  CreateBr(after);
  SetInsertPoint(present);
  sharesOperands_ = true;
  if (!isSet) overwrite(offset(entry, Offsets::kEntryValue), kEntryValue, true);
  CreateBr(after);
  SetInsertPoint(after);
  haveEffect();
}

bool Emitter::emitTable() {
  const Opcode opcode = node_->instruction->original;
  const auto isWithinEntries = [&] {
    return CreateICmpULT(operand(1).bits, loadSize(operand(0), Offsets::kEntryCount, kTable));
  };
  const auto entry = [&] {
    return element(load(getPtrTy(), field(operand(0), Offsets::kEntries), kTable), operand(1).bits,
                   sizeof(Dict::Entry));
  };
  const auto key = [&] { return loadItem(offset(entry(), Offsets::kEntryKey), kTable); };
  const auto isInUse = [&] {
    return choose(
        isWithinEntries(), [&] { return hasTag(key(), ~only(Tag::Unbound)); }, [&] { return getFalse(); },
        Chance::Likely);
  };
  switch (opcode) {
    case Opcode::TableLength: give(Tag::Int, loadSize(operand(0), Offsets::kTableSize, kTable)); break;
    case Opcode::TableContains: give(Tag::Bool, CreateIsNotNull(probe())); break;
    case Opcode::DictGet: {
      Value* const found = probe();
      guard(CreateIsNotNull(found));
      giveLoaded(loadItem(offset(found, Offsets::kEntryValue), kEntryValue));
      break;
    }
    case Opcode::DictSet:
    case Opcode::SetAdd: emitInsert(); break;
    case Opcode::TableSeek:
      give(Tag::Int,
           choose(
               isInUse(), [&] { return operand(1).bits; },
               [&] { return call(seek, {pointer(operand(0).bits), operand(1).bits}, Access::Reads); }, Chance::Likely));
      break;
    case Opcode::TableKeyAt: guard(isInUse()), giveLoaded(key()); break;
    case Opcode::DictValueAt:
      guard(isInUse()), giveLoaded(loadItem(offset(entry(), Offsets::kEntryValue), kEntryValue));
      break;
    default: return false;
  }
  return true;
}

Value* Emitter::dispatchId(const Item& item, Tag own) {
  const auto idOf = [&](Value* type) { return load(getInt32Ty(), offset(type, Offsets::kClassId), kFixed); };
  if (own == Tag::Instance) return idOf(load(getPtrTy(), field(item, Offsets::kInstanceType), kFixed));
  if (own == Tag::Class) return idOf(pointer(item.bits));
  if (own == Tag::Function) return load(getInt32Ty(), field(item, Offsets::kFunctionId), kFixed);
  if (own != Tag::Tuple) return getInt32(0);
  Value* const type = load(getPtrTy(), field(item, Offsets::kTupleType), kFixed);
  return choose(CreateIsNull(type), [&] { return getInt32(0); }, [&] { return idOf(type); });
}

// Of a value that follows its object, by the constant index in the second operand.
Value* Emitter::trailing(std::size_t countAt, std::size_t objectBytes) {
  Value* const index = operand(1).bits;
  guard(CreateICmpULT(index, CreateZExt(load(getInt32Ty(), field(operand(0), countAt), kFixed), getInt64Ty())));
  return element(field(operand(0), objectBytes), index, sizeof(rt::Value));
}

void Emitter::emitNewTuple() {
  const std::size_t count = node_->operands.size();
  Value* const tuple = newObject(Tag::Tuple, sizeof(rt::Tuple) + count * sizeof(rt::Value));
  store(word(count), offset(tuple, Offsets::kTupleSize), kFixed);
  store(word(0), offset(tuple, Offsets::kTupleType), kFixed);
  for (std::size_t index = 0; index < count; ++index)
    storeItem(take(index), offset(tuple, sizeof(rt::Tuple) + index * sizeof(rt::Value)), kFixed);
  give(Tag::Tuple, tuple);
}

void Emitter::emitNewInstance() {
  const auto& type = unit_.slots[node_->operands[0]].constant->as<rt::Class>();
  const std::int64_t count = node_->slotCount;
  Value* const instance = newObject(Tag::Instance, sizeof(rt::Instance) + count * sizeof(rt::Value));
  store(getInt32(0), offset(instance, Offsets::kCandidate), kCandidate);
  store(getInt32(count), offset(instance, Offsets::kSlotCount), kFixed);
  store(pointer(&type), offset(instance, Offsets::kInstanceType), kFixed);
  for (std::int64_t slot = 0; slot < count; ++slot)
    storeItem(constant({}), offset(instance, sizeof(rt::Instance) + slot * sizeof(rt::Value)), {"slot", slot});
  give(Tag::Instance, instance);
}

void Emitter::emitObject() {
  if (emitList() || emitText() || emitTable()) return;
  const ir::Node& origin = *node_->instruction->node;
  const auto slot = [&] { return Area{"slot", unit_.slots[node_->operands[1]].constant->asInt()}; };
  const auto global = [&] { return Area{"global", origin.attribute.asInt()}; };
  const auto tupleSize = [&] { return loadSize(operand(0), Offsets::kTupleSize, kFixed); };
  switch (node_->instruction->original) {
    case Opcode::IsA: return give(Tag::Bool, hasTag(operand(0), origin.tested.tags()));
    case Opcode::Cast: return guard(hasTag(operand(0), origin.result()->type.tags()));
    case Opcode::GlobalGet: return giveLoaded(loadItem(pointer(node_->global), global()));
    case Opcode::GlobalSet: return overwrite(pointer(node_->global), global(), false);
    case Opcode::TupleNew: return emitNewTuple();
    case Opcode::TupleLength: return give(Tag::Int, tupleSize());
    case Opcode::TupleGet:
      return giveLoaded(
          loadItem(element(field(operand(0), sizeof(rt::Tuple)), locate(tupleSize()), sizeof(rt::Value)), kFixed));
    case Opcode::RequireLength: {
      Value* const actual = operand(0).bits;
      Value* const wanted = operand(1).bits;
      return guard(CreateSelect(truth(operand(2)), CreateICmpSGE(actual, wanted), CreateICmpEQ(actual, wanted)));
    }
    case Opcode::InstanceNew: return emitNewInstance();
    case Opcode::InstanceGet: return giveLoaded(loadItem(trailing(Offsets::kSlotCount, sizeof(rt::Instance)), slot()));
    case Opcode::InstanceSet: return overwrite(trailing(Offsets::kSlotCount, sizeof(rt::Instance)), slot(), true);
    case Opcode::CellGet: return giveLoaded(loadItem(field(operand(0), Offsets::kCellValue), kCell));
    case Opcode::CellSet: return overwrite(field(operand(0), Offsets::kCellValue), kCell, true);
    case Opcode::FunctionCapture:
      return giveLoaded(loadItem(trailing(Offsets::kCaptureCount, sizeof(rt::Function)), kFixed));
    case Opcode::FunctionId: return give(Tag::Int, dispatchId(operand(0), Tag::Function));
    case Opcode::TypeId: return give(Tag::Int, dispatchId(operand(0), Tag::Class));
    case Opcode::TypeOf: return give(Tag::Class, load(getPtrTy(), field(operand(0), Offsets::kInstanceType), kFixed));
    case Opcode::Same: return give(Tag::Bool, areSame(operand(0), operand(1)));
    case Opcode::Matches:
      return give(Tag::Bool,
                  operand(0).tags == only(Tag::Str) ? textsAreEqual() : CreateICmpEQ(operand(0).bits, operand(1).bits));
    default: throw std::logic_error("native code lacks " + std::string(origin.op->name()));
  }
}

}  // namespace taper::jit::native
