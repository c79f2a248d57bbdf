// A saved program instance: the code that a value needs, and the graph of objects that it reaches. It refers to no
// instance, so it can be restored in any. docs/bundles.md gives the meaning of each node.
#pragma once

#include <map>
#include <optional>
#include <variant>

#include "archive/file.h"

namespace taper::archive::bundle {

struct Reference {
  std::size_t node;
};

using Item = std::variant<std::monostate, bool, std::int64_t, double, std::string, Reference>;

struct Node {
  std::string kind;
  std::vector<Item> parts;
};

struct Module {
  std::string name;
  std::string path;
  std::int64_t space = 0;  // A module can import only those with the same number.
  std::string text;
  std::vector<std::pair<std::string, Item>> variables;
  std::map<std::string, std::string> absences;

  // If it is a TorchScript archive's, `text` is a zip file of its code. These are its constants that are ints.
  std::optional<std::vector<std::optional<std::int64_t>>> archiveConstants;
};

struct Image {
  std::vector<Module> modules;
  std::vector<Node> nodes;
  std::vector<rt::Storage> storages;
  Item root;
  std::map<std::string, std::string> extraFiles;

  std::string path;  // Of its file, if it was read from one. Nothing in it is trusted then.
};

// Reads the parts of a node in order. One that is absent or of another type raises RuntimeError.
class Parts {
 public:
  Parts(const Image& image, Reference node);

  const std::string& kind() const { return node_->kind; }
  bool empty() const { return next_ == node_->parts.size(); }
  std::size_t left() const { return node_->parts.size() - next_; }

  const Item& item();
  const std::string& text() { return take<std::string>(); }
  std::int64_t integer() { return take<std::int64_t>(); }
  Reference reference() { return take<Reference>(); }
  std::size_t indexBelow(std::size_t count);

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  template <typename T>
  const T& take() {
    const T* part = std::get_if<T>(&item());
    if (!part) fail("has a part of the wrong type");
    return *part;
  }

  const Image& image_;
  std::size_t index_;
  const Node* node_;
  std::size_t next_ = 0;
};

// A tensor's node, and back. `storageOf` is given the storage's number and the name of its device.
Node nodeOf(const rt::Tensor& tensor, std::size_t storage);
rt::Ref<rt::Tensor> tensorOf(Parts& parts, const Image& image,
                             const std::function<rt::Storage(std::size_t, const std::string&)>& storageOf);

}  // namespace taper::archive::bundle
