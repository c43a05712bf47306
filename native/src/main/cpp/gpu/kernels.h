// Picks the kernel that is specialised for what some lanes hold.
#pragma once

#include "gpu/lanes.h"
#include "gpu/straight.h"

namespace twin::gpu {

using Kernel = void (*)(KernelArguments);

template <class Format>
Kernel kernel_for(bool fused, int straight_ranks) {
  switch (straight_ranks) {
    case 2:
      return run_straight<Format, 2>;
    case 4:
      return run_straight<Format, 4>;
    case 6:
      return run_straight<Format, 6>;
    case 8:
      return run_straight<Format, 8>;
    default:
      return fused ? run_lanes<Format, true> : run_lanes<Format, false>;
  }
}

// `straight_ranks` is 0 for lanes that need the interpreter.
inline Kernel kernel_for(Dtype dtype, bool fused, int straight_ranks) {
  return dtype == Dtype::kBf16   ? kernel_for<Bf16>(fused, straight_ranks)
         : dtype == Dtype::kFp16 ? kernel_for<Fp16>(fused, straight_ranks)
                                 : kernel_for<Fp32>(fused, straight_ranks);
}

}  // namespace twin::gpu
