// What `taper inspect` says of a bundle.
#pragma once

#include "archive/bundle/image.h"

namespace taper::archive::bundle {

std::string describe(const Image& image);

}  // namespace taper::archive::bundle
