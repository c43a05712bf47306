// How a back end takes calls from Java: a request and a reply, each a run of 64-bit words.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

namespace twin {

// Reads what io.fabrictwin.hardware.bridge.Request wrote.
class Request {
 public:
  Request(const int64_t* words, size_t count) : at_(words), end_(words + count) {}

  int64_t word() { return *take(1); }

  std::vector<int64_t> words() {
    size_t count = word();
    const int64_t* first = take(count);
    return {first, first + count};
  }

  // The same as words(), read in place.
  Request nested() {
    size_t count = word();
    return {take(count), count};
  }

  // A run of words that are the fields of records.
  template <typename Record>
  std::vector<Record> records() {
    size_t count = word();
    const int64_t* first = take(count);
    std::vector<Record> all(count * sizeof(int64_t) / sizeof(Record));
    if (!all.empty()) std::memcpy(static_cast<void*>(all.data()), first, all.size() * sizeof(Record));
    return all;
  }

  std::vector<uint8_t> bytes() {
    size_t count = word();
    auto first = reinterpret_cast<const uint8_t*>(take((count + 7) / 8));
    return {first, first + count};
  }

  std::string text() {
    std::vector<uint8_t> utf8 = bytes();
    return {utf8.begin(), utf8.end()};
  }

 private:
  const int64_t* take(size_t count) {
    if (count > static_cast<size_t>(end_ - at_)) {
      throw std::runtime_error("the native library does not match this version; run `twin build-native`");
    }
    at_ += count;
    return at_ - count;
  }

  const int64_t* at_;
  const int64_t* end_;
};

// Writes what io.fabrictwin.hardware.bridge.Reply reads.
class Reply {
 public:
  void word(int64_t value) { words_.push_back(value); }

  void words(const std::vector<int64_t>& values) {
    word(values.size());
    words_.insert(words_.end(), values.begin(), values.end());
  }

  // A struct of words, with no length before it.
  template <typename Record>
  void record(const Record& fields) {
    size_t start = words_.size();
    words_.resize(start + sizeof fields / sizeof(int64_t));
    std::memcpy(&words_[start], &fields, sizeof fields);
  }

  void bytes(const void* first, size_t count) {
    word(count);
    size_t start = words_.size();
    words_.resize(start + (count + 7) / 8);
    if (count > 0) std::memcpy(&words_[start], first, count);
  }

  void text(const std::string& value) { bytes(value.data(), value.size()); }

  const std::vector<int64_t>& all() const { return words_; }

 private:
  std::vector<int64_t> words_;
};

// Only C types cross from the facade, which JavaCPP may have built long before a back end.
using Deliver = void (*)(void* receiver, const int64_t* words, size_t count);
using Entry = bool (*)(const int64_t* words, size_t count, Deliver deliver, void* receiver);

inline bool serve(void (*body)(Request&, Reply&), const int64_t* words, size_t count, Deliver deliver, void* receiver) {
  Request request(words, count);
  Reply reply;
  bool served = true;
  try {
    body(request, reply);
  } catch (const std::exception& failure) {
    reply = Reply();
    reply.text(failure.what());
    served = false;
  }
  deliver(receiver, reply.all().data(), reply.all().size());
  return served;
}

}  // namespace twin

// Defines an entry that NativeLibrary.call finds by name. An exception's text becomes a HostException.
#define TWIN_ENTRY(name, request, reply)                                                             \
  static void name##_body(twin::Request&, twin::Reply&);                                             \
  extern "C" __attribute__((visibility("default"))) bool name(const int64_t* words, size_t count,    \
                                                              twin::Deliver deliver, void* receiver) { \
    return twin::serve(name##_body, words, count, deliver, receiver);                                \
  }                                                                                                  \
  static void name##_body([[maybe_unused]] twin::Request& request, [[maybe_unused]] twin::Reply& reply)
