// Preloaded into a rank, it spoils one of the large reads from a socket: FAULT=flip changes a bit, and FAULT=reset
// fails.
#define _GNU_SOURCE
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

// Only payload is read in pieces this large.
enum { kLarge = 16384, kSpared = 3 };

static ssize_t spoil(char* first, size_t room, ssize_t count) {
  static int seen;
  if (count < kLarge || room < kLarge || seen++ != kSpared) return count;
  if (strcmp(getenv("FAULT"), "flip") == 0) {
    first[kLarge / 2] ^= 1;
    return count;
  }
  errno = ECONNRESET;
  return -1;
}

ssize_t recv(int socket, void* into, size_t room, int flags) {
  return spoil(into, room, syscall(SYS_recvfrom, socket, into, room, flags, NULL, NULL));
}

ssize_t recvmsg(int socket, struct msghdr* message, int flags) {
  ssize_t count = syscall(SYS_recvmsg, socket, message, flags);
  // A read of the socket's error queue has no buffer.
  return message->msg_iovlen == 0 ? count : spoil(message->msg_iov->iov_base, message->msg_iov->iov_len, count);
}
