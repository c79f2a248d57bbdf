// Watches a program run, and the compiled tier's decisions about it.
#pragma once

#include "interpreter/observer.h"
#include "jit/region.h"

namespace taper::jit {

class Inspector : public interpreter::Observer {
 public:
  void reach(lang::Span place) override { place_ = place; }

  virtual void beginCompiling() {}
  virtual void endCompiling() {}

  // A site in the library has no span. `cause` is why the site's last version would not do, if it had one.
  virtual void compiled(lang::Span /*site*/, const Region& /*region*/, const Obstacle& /*end*/,
                        const std::string& /*cause*/) {}
  virtual void declined(lang::Span /*site*/, const Obstacle& /*obstacle*/, bool /*isLoneOperator*/) {}

  virtual bool allowsRegions() const { return true; }
  virtual void beginRegion(const Region& /*region*/) {}

  // False discards the region's results, so that the interpreter runs the same instructions.
  virtual bool endRegion(const Region& /*region*/, bool /*succeeded*/) { return true; }

  struct Report {
    std::string text;
    bool isFailure = false;
  };

  // Called once, when the program has ended.
  virtual Report finish() = 0;

 protected:
  lang::Span place() const { return place_; }  // Where the user's code has got to.

 private:
  lang::Span place_;
};

std::unique_ptr<Inspector> makeExplainer(bool compiles);
std::unique_ptr<Inspector> makeProfiler();

// Raises OSError if the file cannot be opened.
std::unique_ptr<Inspector> makeTraceWriter(const std::string& path);

// A value diverges if its SQNR is below the limit, in dB. With none, each dtype has its own.
std::unique_ptr<Inspector> makeComparer(std::optional<double> leastSqnr);

// Passes every event to each of several. After a return it tells them where the caller is.
std::unique_ptr<Inspector> combine(std::vector<std::unique_ptr<Inspector>> inspectors);

}  // namespace taper::jit
