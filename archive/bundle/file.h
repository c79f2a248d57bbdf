// A bundle: an Image as a zip file. docs/bundles.md has the format.
#pragma once

#include "archive/bundle/image.h"

namespace taper::archive::bundle {

inline constexpr int kVersion = 1;

bool isBundle(const std::string& path, const Content& content);

// The storages are read in place. Raises RuntimeError, which names the record.
Image read(const std::string& path, const Content& content);

// Equal images give equal bytes.
void write(const Image& image, const Sink& sink);

}  // namespace taper::archive::bundle
