// Tests on a GPU all that the NIC transports ask of it. It needs no NIC. Exit status 1 means that a test failed.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <numeric>
#include <vector>

#include "gpu/nic_memory.h"

namespace memory = twin::gpu::nic_memory;

namespace {

constexpr size_t kElements = 100'000;
constexpr size_t kBytes = kElements * sizeof(float);

void succeeds(const char* failure) {
  if (failure) throw std::runtime_error(failure);
}

void require(bool holds, const char* claim) { succeeds(holds ? nullptr : claim); }

// Another process adds the second row of the owner's memory to the first.
void add_rows_as_neighbour(int handles) {
  uint8_t handle[twin::kIpcHandleBytes];
  require(read(handles, handle, sizeof handle) == sizeof handle, "no IPC handle came");
  void* rows = nullptr;
  succeeds(memory::select(0));
  succeeds(memory::open_ipc(handle, &rows));
  const void* sources[] = {rows, static_cast<char*>(rows) + kBytes};
  succeeds(memory::sum(rows, sources, 2, kElements, static_cast<int>(twin::gpu::Dtype::kFp32)));
  succeeds(memory::close_ipc(rows));
}

void own(int handles) {
  std::vector<float> values(2 * kElements);
  std::iota(values.begin(), values.end(), 0.0f);
  void* rows = nullptr;
  succeeds(memory::select(0));
  succeeds(memory::allocate(2 * kBytes, &rows));
  succeeds(memory::copy(rows, 0, values.data(), 0, 2 * kBytes, 1));

  uint8_t handle[twin::kIpcHandleBytes];
  succeeds(memory::export_ipc(rows, handle));
  require(write(handles, handle, sizeof handle) == sizeof handle, "the IPC handle was not sent");
  int status = 0;
  require(wait(&status) > 0 && status == 0, "the neighbour failed");

  // Every other element, as a strided copy.
  std::vector<float> sums(kElements / 2);
  succeeds(memory::copy(sums.data(), sizeof(float), rows, 2 * sizeof(float), sizeof(float), sums.size()));
  for (size_t i = 0; i < sums.size(); i++) require(sums[i] == 4 * i + kElements, "a sum is wrong");

  // A driver may lack dma-buf, and the transports then register the address itself.
  int descriptor = -1;
  const char* lack = memory::export_dmabuf(rows, 2 * kBytes, &descriptor);
  require(lack || close(descriptor) == 0, "the dma-buf is no open file");
  std::printf("copies, sums and IPC; %s\n", lack ? lack : "a dma-buf was exported");
  succeeds(memory::release(rows));
}

}  // namespace

int main() try {
  int handles[2];
  require(pipe(handles) == 0, "no pipe");
  // A GPU runtime does not survive a fork, so this comes before its first use.
  const bool owner = fork() != 0;
  close(handles[owner ? 0 : 1]);
  owner ? own(handles[1]) : add_rows_as_neighbour(handles[0]);
} catch (const std::exception& failure) {
  std::printf("%s\n", failure.what());
  return 1;
}
