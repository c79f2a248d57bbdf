#include "lang/character_names.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Unicode.h>

namespace taper::lang {

std::optional<char32_t> characterNamed(std::string_view name) {
  return llvm::sys::unicode::nameToCodepointStrict(llvm::StringRef(name).upper());
}

}  // namespace taper::lang
