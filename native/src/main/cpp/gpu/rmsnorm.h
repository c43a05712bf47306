// A reduction of one row, fused with a residual add, RMSNorm and optional FP8 quantization.
#pragma once

#include "gpu/accesses.h"

namespace twin::gpu {

constexpr float kRmsNormEpsilon = 1e-6f;

struct RowStatistics {
  float squares;
  float largest;

  __device__ void merge(RowStatistics other) {
    squares += other.squares;
    largest = fmaxf(largest, other.largest);
  }
};

// Gives every thread the whole block's statistics.
__device__ inline RowStatistics across_block(RowStatistics own) {
  __shared__ RowStatistics of_warp[kMaxThreads / kWarp];
  for (int mask = kWarp / 2; mask > 0; mask /= 2) {
    own.merge({shuffle_xor(own.squares, mask), shuffle_xor(own.largest, mask)});
  }
  if (threadIdx.x % kWarp == 0) of_warp[threadIdx.x / kWarp] = own;
  __syncthreads();
  RowStatistics all{0, 0};
  for (unsigned warp = 0; warp < blockDim.x / kWarp; warp++) all.merge(of_warp[warp]);
  return all;
}

// The target is the new residual, then the normalised row, then for FP8 its scale at the next pack.
template <class Format>
__device__ void reduce_and_normalise(const LaneArguments& lane, const Instruction& op) {
  using Row = Values<Format>;
  const int packs = op.bytes / kPackBytes;
  const int width = packs * Row::kSize;

  RowStatistics own{0, 0};
#pragma unroll 1
  for (int index = threadIdx.x; index < packs; index += blockDim.x) {
    Row sum{};
    add_legs(lane, op, index, sum);
    const Pack rounded = sum.rounded();
    Row z = Row::of(rounded);
    z.add(address<Pack>(lane, op.addend)[index]);
    const Row weight = Row::of(address<Pack>(lane, op.addend + op.addend_step)[index]);
    for (int i = 0; i < Row::kSize; i++) own.merge({z.at[i] * z.at[i], fabsf(z.at[i] * weight.at[i])});
    // The target holds the sum until the second pass, so a row may be of any width.
    address<Pack>(lane, op.target.first)[index] = rounded;
  }
  const RowStatistics row = across_block(own);
  const float inverse_rms = 1 / sqrtf(row.squares / width + kRmsNormEpsilon);
  const bool quantizes = op.epilogue != Epilogue::kRmsnorm;
  const Fp8 fp8{op.epilogue == Epilogue::kRmsnormFp8Fnuz};
  const float scale = row.largest > 0 ? row.largest * inverse_rms / fp8.largest() : 1;
  const float factor = quantizes ? inverse_rms / scale : inverse_rms;

  Pack* target = address<Pack>(lane, op.target.first);
#pragma unroll 1
  for (int index = threadIdx.x; index < packs; index += blockDim.x) {
    Row z = Row::of(target[index]);
    z.add(address<Pack>(lane, op.addend)[index]);
    Row y = Row::of(address<Pack>(lane, op.addend + op.addend_step)[index]);
    for (int i = 0; i < Row::kSize; i++) y.at[i] = z.at[i] * y.at[i] * factor;
    target[index] = z.rounded();
    if (quantizes) {
      struct alignas(Row::kSize) Codes {
        uint8_t at[Row::kSize];
      } codes;
      for (int i = 0; i < Row::kSize; i++) codes.at[i] = fp8.encode(y.at[i]);
      reinterpret_cast<Codes*>(target + packs)[index] = codes;
    } else {
      target[packs + index] = y.rounded();
    }
  }
  if (quantizes && threadIdx.x == 0) {
    *reinterpret_cast<float*>(target + packs + (width + kPackBytes - 1) / kPackBytes) = scale;
  }
}

}  // namespace twin::gpu
