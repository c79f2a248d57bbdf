// The fixed attributes of a class's instances: those that its body annotates or assigns, and its methods assign.
#pragma once

#include "frontend/symbols.h"

namespace taper::frontend {

void addAttribute(Class& type, const std::string& name);

// Call once the class has its members.
void addAssignedAttributes(Class& type);

}  // namespace taper::frontend
