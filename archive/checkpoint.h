// The files of `torch.save`: a zip file of a pickle and its storages or, from before PyTorch 1.6, the same end to end.
#pragma once

#include "archive/pickle/reader.h"
#include "archive/zip/reader.h"

namespace taper::archive {

enum class Format : std::uint8_t { Unknown, Zip, OldCheckpoint, Safetensors };

// From its first bytes. A zip file may be a checkpoint or a TorchScript archive.
Format formatOf(const Content& content);

// A mapped storage is read as it is used, so its file must not be overwritten in place.
enum class Loading : std::uint8_t { Copied, Mapped };

// Reads the record NAME.pkl, whose storages are the records in the folder NAME.
rt::Value readPickle(zip::Reader& zip, std::string_view name, pickle::Objects& objects, Loading loading);

// Raises RuntimeError, which names `path`, if the content is malformed.
rt::Value readCheckpoint(const std::string& path, const Content& content, pickle::Objects& objects, Loading loading);

void writeCheckpoint(const rt::Value& value, const Sink& sink);

}  // namespace taper::archive
