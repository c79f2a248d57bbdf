// Values and objects in LLVM IR: their fields, their references and their memory.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "jit/native/unit.h"

namespace taper::jit::native {

// A value as native code has it.
struct Item {
  llvm::Value* tag;   // A byte.
  llvm::Value* bits;  // A word.
  Tags tags;
  bool isCounted = true;  // Otherwise any object that it is needs no references counted.
};

// Accesses to different areas never overlap, and neither do those with different numbers.
struct Area {
  const char* name;
  std::int64_t number = 0;
};

inline constexpr Area kFixed{"fixed"};  // Whatever is written only as an object is made.
inline constexpr Area kScratch{"scratch"};
inline constexpr Area kTable{"table"};

class ValueBuilder : public llvm::IRBuilder<> {
 public:
  using Emit = llvm::function_ref<void()>;
  using Compute = llvm::function_ref<llvm::Value*()>;
  enum class Chance : std::uint8_t { Even, Likely, Unlikely };
  enum class Access : std::uint8_t { Any, Reads, None };

  ValueBuilder(llvm::LLVMContext& context, rt::Heap& heap) : IRBuilder(context), heap_(heap) {}

  llvm::ConstantInt* word(std::uint64_t bits) { return getInt64(bits); }
  llvm::ConstantInt* tag(rt::Tag tag) { return getInt8(static_cast<std::uint8_t>(tag)); }
  llvm::Value* pointer(llvm::Value* bits) { return CreateIntToPtr(bits, getPtrTy()); }
  template <typename T>
  llvm::Value* pointer(const T* known)
    requires(!std::derived_from<T, llvm::Value>)
  {
    return pointer(word(std::bit_cast<std::uint64_t>(known)));
  }
  llvm::Value* offset(llvm::Value* base, std::size_t bytes) {
    return CreateConstInBoundsGEP1_64(getInt8Ty(), base, bytes);
  }
  llvm::Value* element(llvm::Value* base, llvm::Value* index, std::size_t bytes);
  llvm::Value* real(const Item& item) { return CreateBitCast(item.bits, getDoubleTy()); }
  llvm::Value* truth(const Item& item) { return CreateIsNotNull(item.bits); }

  Item constant(const rt::Value& value);
  Item of(rt::Tag own, llvm::Value* value);  // From an i1, a word, a double or a pointer.
  llvm::Value* areSame(const Item& a, const Item& b) {
    return CreateAnd(CreateICmpEQ(a.tag, b.tag), CreateICmpEQ(a.bits, b.bits));
  }
  llvm::Value* hasTag(const Item& item, Tags wanted);

  llvm::LoadInst* load(llvm::Type* type, llvm::Value* place, Area area);
  void store(llvm::Value* value, llvm::Value* place, Area area);
  llvm::Value* field(const Item& object, std::size_t at) { return offset(pointer(object.bits), at); }
  llvm::Value* loadSize(const Item& object, std::size_t at, Area area);
  Item loadItem(llvm::Value* place, Area area);
  void storeItem(const Item& item, llvm::Value* place, Area area);

  void retain(const Item& item);
  void release(const Item& item);
  llvm::Value* countOf(const Item& object);
  void initialise(llvm::Value* object, rt::Tag own);  // Its header.
  llvm::Value* allocate(std::size_t bytes);           // Null if there is no memory.

  llvm::BasicBlock* addBlock(const llvm::Twine& name = "");
  void branch(llvm::Value* condition, llvm::BasicBlock* yes, llvm::BasicBlock* no, Chance chance = Chance::Even);
  void when(llvm::Value* condition, Emit emit, Chance chance = Chance::Even);
  llvm::Value* choose(llvm::Value* condition, Compute yes, Compute no, Chance chance = Chance::Even);
  Item chooseItem(llvm::Value* condition, llvm::function_ref<Item()> yes, llvm::function_ref<Item()> no);

  // Of a C++ function that throws nothing.
  llvm::CallInst* call(llvm::Type* result, llvm::Value* callee, llvm::ArrayRef<llvm::Value*> arguments,
                       Access access = Access::Any);

  template <typename Result, typename... Parameters>
  llvm::CallInst* call(Result (*callee)(Parameters...), llvm::ArrayRef<llvm::Value*> arguments,
                       Access access = Access::Any) {
    assert(arguments.size() == sizeof...(Parameters));
    return call(typeFor<Result>(), pointer(reinterpret_cast<const void*>(callee)), arguments, access);
  }

  llvm::MDNode* metadataOf(Area area);
  llvm::StructType* returnedType() { return llvm::StructType::get(getInt64Ty(), getInt64Ty()); }

 private:
  template <typename T>
  llvm::Type* typeFor() {
    if constexpr (std::is_void_v<T>) return getVoidTy();
    if constexpr (std::is_same_v<T, bool>) return getInt1Ty();
    if constexpr (std::is_same_v<T, double>) return getDoubleTy();
    if constexpr (std::is_same_v<T, interpreter::Returned>) return returnedType();
    return std::is_pointer_v<T> ? static_cast<llvm::Type*>(getPtrTy()) : getInt64Ty();
  }

  void withCount(const Item& item, llvm::function_ref<void(llvm::Value* place, llvm::Value* count)> use);

  rt::Heap& heap_;
};

}  // namespace taper::jit::native
