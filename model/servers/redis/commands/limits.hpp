// The bounds on what a design may ask of the model's Redis. Passing one is a DesignMistake.
#pragma once
#include <cstddef>
#include <cstdint>

namespace locklab::redis {

inline constexpr std::size_t kMaxKeys = 1000;
inline constexpr std::size_t kMaxNodeBytes = std::size_t{1} << 20U;  // of its keys and values
inline constexpr std::size_t kMaxMembers = 1000;                     // of one collection
inline constexpr std::size_t kMaxQueued = 1000;  // commands in one transaction, or keys that it watches
inline constexpr std::size_t kMaxUnread = 64;    // messages of one subscription
inline constexpr std::size_t kMaxLoadedScripts = 1000;
inline constexpr std::size_t kMaxWordBytes = std::size_t{64} * 1024;  // a key, a value or a script's text
// Far enough from overflow that a timeline may add several such spans.
inline constexpr std::int64_t kMaxMillis = 100'000'000'000'000'000;

inline constexpr int kMaxScriptInstructions = 100'000;
inline constexpr std::size_t kMaxScriptBytes = std::size_t{2} * 1024 * 1024;
inline constexpr std::int64_t kMaxLibrarySteps = 500'000'000;  // inside library functions, in one script
inline constexpr int kMaxReplyItems = 2000;                    // nested ones included
inline constexpr int kMaxReplyDepth = 32;

}  // namespace locklab::redis
