// Streams of bytes and of text. The module checks that a stream was opened for what is asked of it.
#include <unistd.h>

#include "ir/bind.h"
#include "runtime/bytes.h"
#include "stdlib/native/bindings.h"
#include "stdlib/native/io/text_stream.h"
#include "stdlib/process.h"

namespace taper::stdlib {
namespace {

using io::MemoryStream;
using io::Stream;
using io::TextStream;
using ir::Int;
using rt::Value;
using Text = std::string_view;

constexpr ir::Effects kOpens = kMayFail | ir::kAllocates;

std::size_t limitOf(const Value& size) {
  return size.is(rt::Tag::None) || size.asInt() < 0 ? Stream::kEverything : size.asInt();
}

Value bytesOf(Text data) { return rt::Bytes::make(std::string(data)); }

void addByteOps(ir::Registry& ops) {
  define(ops, "stream.on_descriptor(descriptor: int, writable: bool, owned: bool) -> native", kOpens,
         [](int descriptor, bool isWritable, bool isOwned) {
           if (isOwned || descriptor > STDERR_FILENO) requireAccess();
           return io::streamOnDescriptor(descriptor, isWritable, isOwned);
         });
  define(ops, "stream.in_memory(initial: bytes | bytearray) -> native", kOpens | ir::kReads,
         [](rt::Bytes& initial) { return rt::Ref<MemoryStream>::adopt(new MemoryStream(initial.data)); });
  define(ops, "stream.contents(memory: native) -> bytes", kMayFail, [](MemoryStream& memory) {
    memory.checked();
    return bytesOf(memory.contents());
  });
  define(ops, "stream.read(stream: native, size: int | None) -> bytes", kMayFail,
         [](Stream& stream, const Value& size) { return bytesOf(stream.checked().read(limitOf(size))); });
  define(ops, "stream.read_line(stream: native, size: int | None) -> bytes", kMayFail,
         [](Stream& stream, const Value& size) { return bytesOf(stream.checked().readLine(limitOf(size))); });
  define(ops, "stream.peek(stream: native) -> bytes", kMayFail,
         [](Stream& stream) { return bytesOf(stream.checked().peek(1)); });
  define(ops, "stream.write(stream: native, data: bytes | bytearray) -> None", kMayFail | ir::kReads,
         [](Stream& stream, rt::Bytes& bytes) { stream.checked().write(bytes.data); });
  define(ops, "stream.seek(stream: native, offset: int, whence: int) -> int", kMayFail,
         [](Stream& stream, Int offset, Int whence) {
           if (whence < 0 || whence > 2) rt::raise(rt::ErrorKind::ValueError, "whence value {} unsupported", whence);
           return stream.checked().seek(offset, static_cast<int>(whence));
         });
  define(ops, "stream.tell(stream: native) -> int", kMayFail, [](Stream& stream) { return stream.checked().tell(); });
  define(ops, "stream.truncate(stream: native, size: int) -> None", kMayFail,
         [](Stream& stream, Int size) { stream.checked().truncate(size); });
  define(ops, "stream.descriptor(stream: native) -> int", kMayFail,
         [](Stream& stream) { return stream.checked().descriptor(); });
  define(ops, "stream.flush(stream: native) -> None", kMayFail, [](Stream& stream) { stream.checked().flush(); });
  define(ops, "stream.close(stream: native) -> None", kMayFail, [](Stream& stream) { stream.close(); });
  define(ops, "stream.is_closed(stream: native) -> bool", ir::kWorld, [](Stream& stream) { return stream.isClosed(); });
}

void addTextOps(ir::Registry& ops) {
  define(ops, "text.on_stream(stream: native, encoding: str, errors: str, newline: str | None) -> native", kOpens,
         [](Stream& stream, Text encoding, Text errors, const Value& newline) {
           std::optional<std::string> ending;
           if (newline.is(rt::Tag::Str)) ending = rt::textOf(newline);
           if (ending && !ending->empty() && ending != "\n" && ending != "\r" && ending != "\r\n")
             rt::raise(rt::ErrorKind::ValueError, "illegal newline value: {}", *ending);
           return rt::Ref<TextStream>::adopt(
               new TextStream(stream, rt::Codec::named(encoding), std::string(errors), ending));
         });
  define(ops, "text.read(stream: native, size: int | None) -> str", kMayFail,
         [](TextStream& stream, const Value& size) { return stream.read(limitOf(size)); });
  define(ops, "text.read_line(stream: native, size: int | None) -> str", kMayFail,
         [](TextStream& stream, const Value& size) { return stream.readLine(limitOf(size)); });
  define(ops, "text.write(stream: native, text: str) -> None", kMayFail,
         [](TextStream& stream, Text text) { stream.write(text); });
}

}  // namespace

void addStreamBindings(ir::Registry& ops) {
  addByteOps(ops);
  addTextOps(ops);
}

}  // namespace taper::stdlib
