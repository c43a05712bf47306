#pragma once

#include <dlfcn.h>
#include <infiniband/verbs.h>

#include <cstring>
#include <stdexcept>
#include <string>

#include "nic/program.h"

namespace twin {

// A Pollara's uDMA pipelines, through libionic. It is found at run time, as only rdma-core 61 and later have it.
class Ionic {
 public:
  Ionic() {
    void* library = dlopen("libionic.so.1", RTLD_NOW);
    if (!library) {
      problem_ = dlerror();
      return;
    }
    count_ = reinterpret_cast<decltype(count_)>(dlsym(library, "ionic_dv_ctx_get_udma_count"));
    set_mask_ = reinterpret_cast<decltype(set_mask_)>(dlsym(library, "ionic_dv_pd_set_udma_mask"));
    // Only AMD's own builds have this one.
    index_ = reinterpret_cast<decltype(index_)>(dlsym(library, "ionic_dv_qp_get_udma_idx"));
    if (!count_ || !set_mask_) problem_ = "libionic.so.1 has no ionic_dv_pd_set_udma_mask";
  }

  // Why queue pairs cannot be bound; empty if they can.
  const std::string& problem() const { return problem_; }

  // 0 on other devices.
  int pipelines(ibv_context* context) const { return problem_.empty() ? count_(context) : 0; }

  // Sets the pipelines that the domain's next queue pair may use: one, or with kNone all.
  void allow(ibv_pd* domain, int64_t pipeline) const {
    int mask = pipeline == kNone ? (1 << pipelines(domain->context)) - 1 : 1 << pipeline;
    if (int error = set_mask_(domain, mask)) {
      throw std::runtime_error("libionic refuses the pipeline mask " + std::to_string(mask) + ": " + strerror(error));
    }
  }

  // The driver's word where it gives one, or else what was asked for.
  int64_t pipeline_of(ibv_qp* queue_pair, int64_t asked) const { return index_ ? index_(queue_pair) : asked; }

 private:
  uint8_t (*count_)(ibv_context*) = nullptr;
  int (*set_mask_)(ibv_pd*, uint8_t) = nullptr;
  uint8_t (*index_)(ibv_qp*) = nullptr;
  std::string problem_;
};

}  // namespace twin
