// What loading an archive and loading a bundle share.
#pragma once

#include "archive/torchscript/archive.h"

namespace taper::stdlib {

// A file is given as its path, or else as its bytes.
std::string nameOfFile(const rt::Value& file);
archive::Content contentOfFile(const rt::Value& file);

// Adds an archive's code to the running program, and gives its module.
rt::Value startArchive(archive::torchscript::Archive& archive, const std::vector<rt::Value>& constants);

}  // namespace taper::stdlib
