#include "jit/native/llvm/values.h"

#include <fmt/core.h>
#include <llvm/IR/MDBuilder.h>

#include "runtime/offsets.h"

namespace taper::jit::native {
namespace {

using llvm::Value;
using rt::Offsets;
using rt::Tag;

constexpr Area kReferences{"references"};
constexpr Area kHeap{"heap"};
constexpr Tags kMayBeImmortal = only(Tag::Str) | only(Tag::Class);
constexpr std::uint64_t kLargestSize = std::uint64_t{1} << 57U;
constexpr std::uint32_t kLikely = 2000;

// The interpreter tries again after a failure, and needs what is kept for raising MemoryError.
void* allocateOrNull(std::size_t bytes) noexcept {
  if (!rt::heap->budget) return ::operator new(rt::Heap::rounded(bytes), std::nothrow);
  try {
    return rt::allocateBlock(bytes);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

// A value's tag has an area of its own, so that a store of its bits leaves what is known of it.
Area tagsOf(Area area) { return {area.name, ~area.number}; }

}  // namespace

Value* ValueBuilder::element(Value* base, Value* index, std::size_t bytes) {
  return CreateInBoundsGEP(llvm::ArrayType::get(getInt8Ty(), bytes), base, index);
}

Item ValueBuilder::constant(const rt::Value& value) {
  return {tag(value.tag()), word(value.bits()), only(value.tag())};
}

Item ValueBuilder::of(Tag own, Value* value) {
  llvm::Type* const type = value->getType();
  return {tag(own), type->isIntegerTy() ? CreateZExt(value, getInt64Ty()) : CreateBitOrPointerCast(value, getInt64Ty()),
          only(own)};
}

Value* ValueBuilder::hasTag(const Item& item, Tags wanted) {
  const Tags yes = item.tags & wanted;
  const Tags no = item.tags & ~wanted;
  if (yes == 0 || no == 0) return getInt1(yes != 0);
  if (std::has_single_bit(yes)) return CreateICmpEQ(item.tag, getInt8(std::countr_zero(yes)));
  if (std::has_single_bit(no)) return CreateICmpNE(item.tag, getInt8(std::countr_zero(no)));
  if (std::bit_floor(no) < (yes & -yes)) return CreateICmpUGE(item.tag, getInt8(std::countr_zero(yes)));
  if (std::bit_floor(yes) < (no & -no)) return CreateICmpULT(item.tag, getInt8(std::countr_zero(no)));
  return CreateTrunc(CreateLShr(getInt32(yes), CreateZExt(item.tag, getInt32Ty())), getInt1Ty());
}

llvm::MDNode* ValueBuilder::metadataOf(Area area) {
  llvm::MDBuilder builder(getContext());
  llvm::MDNode* type =
      builder.createTBAAScalarTypeNode(fmt::format("{} {}", area.name, area.number), builder.createTBAARoot("taper"));
  return builder.createTBAAStructTagNode(type, type, 0);
}

llvm::LoadInst* ValueBuilder::load(llvm::Type* type, Value* place, Area area) {
  llvm::LoadInst* made = CreateLoad(type, place);
  made->setMetadata(llvm::LLVMContext::MD_tbaa, metadataOf(area));
  return made;
}

void ValueBuilder::store(Value* value, Value* place, Area area) {
  CreateStore(value, place)->setMetadata(llvm::LLVMContext::MD_tbaa, metadataOf(area));
}

Value* ValueBuilder::loadSize(const Item& object, std::size_t at, Area area) {
  llvm::LoadInst* size = load(getInt64Ty(), field(object, at), area);
  size->setMetadata(llvm::LLVMContext::MD_range,
                    llvm::MDBuilder(getContext()).createRange(word(0), word(kLargestSize)));
  size->setMetadata(llvm::LLVMContext::MD_noundef, llvm::MDNode::get(getContext(), {}));
  return size;
}

Item ValueBuilder::loadItem(Value* place, Area area) {
  return {load(getInt8Ty(), offset(place, Offsets::kTag), tagsOf(area)),
          load(getInt64Ty(), offset(place, Offsets::kBits), area), kScalars | kObjects};
}

void ValueBuilder::storeItem(const Item& item, Value* place, Area area) {
  store(item.bits, offset(place, Offsets::kBits), area);
  store(item.tag, offset(place, Offsets::kTag), tagsOf(area));
}

Value* ValueBuilder::countOf(const Item& object) {
  return load(getInt32Ty(), field(object, Offsets::kReferences), kReferences);
}

void ValueBuilder::initialise(Value* object, Tag own) { store(word(rt::headerOf(own)), object, kReferences); }

void ValueBuilder::withCount(const Item& item, llvm::function_ref<void(Value*, Value*)> use) {
  if (!item.isCounted) return;
  when(hasTag(item, kObjects), [&] {
    Value* const place = field(item, Offsets::kReferences);
    Value* const count = countOf(item);
    when((item.tags & kMayBeImmortal) == 0 ? getTrue() : CreateICmpNE(count, getInt32(rt::Object::kImmortal)),
         [&] { use(place, count); });
  });
}

void ValueBuilder::retain(const Item& item) {
  withCount(item, [&](Value* place, Value* count) {
    // This lets a release that follows see that it frees nothing.
    CreateAssumption(CreateIsNotNull(count));
    store(CreateNUWAdd(count, getInt32(1)), place, kReferences);
  });
}

void ValueBuilder::release(const Item& item) {
  withCount(item, [&](Value* place, Value* count) {
    store(CreateSub(count, getInt32(1)), place, kReferences);
    when(CreateICmpEQ(count, getInt32(1)), [&] { call(rt::destroy, {pointer(item.bits)}); });
  });
}

Value* ValueBuilder::allocate(std::size_t bytes) {
  const auto slowly = [&]() -> Value* { return call(allocateOrNull, {word(bytes)}); };
  if (bytes > rt::Heap::kLargestKept) return slowly();
  const rt::Heap::Shelf& shelf = heap_.shelfFor(bytes);
  Value* const top = load(getPtrTy(), pointer(&shelf.top), kHeap);
  const auto quickly = [&]() -> Value* {
    Value* const below = CreateGEP(getPtrTy(), top, word(-1));
    store(below, pointer(&shelf.top), kHeap);
    llvm::LoadInst* block = load(getPtrTy(), below, {kHeap.name, 1});
    block->setMetadata(llvm::LLVMContext::MD_nonnull, llvm::MDNode::get(getContext(), {}));
    return block;
  };
  return choose(CreateICmpNE(top, pointer(shelf.bottom)), quickly, slowly, Chance::Likely);
}

llvm::BasicBlock* ValueBuilder::addBlock(const llvm::Twine& name) {
  return llvm::BasicBlock::Create(getContext(), name, GetInsertBlock()->getParent());
}

void ValueBuilder::branch(Value* condition, llvm::BasicBlock* yes, llvm::BasicBlock* no, Chance chance) {
  CreateCondBr(condition, yes, no,
               chance == Chance::Even ? nullptr
                                      : llvm::MDBuilder(getContext())
                                            .createBranchWeights(chance == Chance::Likely ? kLikely : 1,
                                                                 chance == Chance::Likely ? 1 : kLikely));
}

void ValueBuilder::when(Value* condition, Emit emit, Chance chance) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition)) return known->isOne() ? emit() : void();
  llvm::BasicBlock* const yes = addBlock();
  llvm::BasicBlock* const after = addBlock();
  branch(condition, yes, after, chance);
  SetInsertPoint(yes);
  emit();
  CreateBr(after);
  SetInsertPoint(after);
}

Value* ValueBuilder::choose(Value* condition, Compute yes, Compute no, Chance chance) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition)) return known->isOne() ? yes() : no();
  std::array blocks{addBlock(), addBlock()};
  llvm::BasicBlock* const after = addBlock();
  branch(condition, blocks[0], blocks[1], chance);
  std::array<Value*, 2> values{};
  for (std::size_t side = 0; side < blocks.size(); ++side) {
    SetInsertPoint(blocks[side]);
    values[side] = side == 0 ? yes() : no();
    blocks[side] = GetInsertBlock();
    CreateBr(after);
  }
  SetInsertPoint(after);
  llvm::PHINode* const merged = CreatePHI(values[0]->getType(), 2);
  for (std::size_t side = 0; side < blocks.size(); ++side) merged->addIncoming(values[side], blocks[side]);
  return merged;
}

Item ValueBuilder::chooseItem(Value* condition, llvm::function_ref<Item()> yes, llvm::function_ref<Item()> no) {
  Tags tags = 0;
  const auto packed = [&](const Item& item) {
    tags |= item.tags;
    Value* const pair = llvm::PoisonValue::get(llvm::StructType::get(getInt8Ty(), getInt64Ty()));
    return CreateInsertValue(CreateInsertValue(pair, item.tag, 0), item.bits, 1);
  };
  Value* const chosen = choose(condition, [&] { return packed(yes()); }, [&] { return packed(no()); });
  return {CreateExtractValue(chosen, 0), CreateExtractValue(chosen, 1), tags};
}

llvm::CallInst* ValueBuilder::call(llvm::Type* result, Value* callee, llvm::ArrayRef<Value*> arguments, Access access) {
  llvm::SmallVector<llvm::Type*> types;
  for (const Value* argument : arguments) types.push_back(argument->getType());
  llvm::CallInst* const made = CreateCall(llvm::FunctionType::get(result, types, false), callee, arguments);
  made->setDoesNotThrow();
  if (access == Access::Any) return made;
  made->addFnAttr(llvm::Attribute::WillReturn);
  access == Access::None ? made->setDoesNotAccessMemory() : made->setOnlyReadsMemory();
  return made;
}

}  // namespace taper::jit::native
