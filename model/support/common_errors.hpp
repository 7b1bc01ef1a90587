// The errors that several files give. Any other stands at the top of the file that gives it.
#pragma once
#include "model/support/diagnostic.hpp"

namespace locklab::err {

inline constexpr DiagnosticId<4> kDurationRange{"{0} cannot be {1}: give a duration from {2} to {3}",
                                                "{0} 不能是 {1}：请给出 {2} 到 {3} 之间的时长"};
inline constexpr DiagnosticId<2> kInFile{"{0}: {1}", "{0}：{1}"};
inline constexpr DiagnosticId<4> kNumberRange{"{0} cannot be {1}: give a whole number from {2} to {3}",
                                              "{0} 不能是 {1}：请给出 {2} 到 {3} 之间的整数"};
inline constexpr DiagnosticId<2> kUnmodelledCommand{"locklab does not model the Redis command {0}: {1}",
                                                    "locklab 没有模拟 Redis 命令 {0}：{1}"};
inline constexpr DiagnosticId<1> kDidYouMean{"did you mean {0}?", "是不是想写 {0}？"};
inline constexpr DiagnosticId<> kUseListed{"use those that docs/redis.md lists",
                                           "请使用 docs/redis.md 列出的命令"};
inline constexpr DiagnosticId<> kCompareValue{"compare the value itself, with IFEQ or IFNE",
                                              "请用 IFEQ 或 IFNE 直接比较值"};
inline constexpr DiagnosticId<> kLuaComment{"a comment in Lua starts with --",
                                            "Lua 的注释以 -- 开头，而不是 //、/* 或 #。"};

}  // namespace locklab::err
