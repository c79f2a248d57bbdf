// The operators that the folders above `ir` add to its registry.
#pragma once

namespace taper::api {

// Completes the registry. Later calls do nothing.
void addAllOps();

}  // namespace taper::api
