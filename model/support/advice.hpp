// The cures for beginners' mistakes. A message is in English and quotes one whole, which is how its Chinese
// is found.
#pragma once
#include <string>
#include <string_view>

namespace locklab {

struct Advice {
  std::string_view en;
  std::string_view zh;
};

namespace advice {

inline constexpr Advice kFullWidth{"switch the input method to English, and type it again",
                                   "代码里用了全角（中文）标点或空格。请把输入法切换到英文，重新输入。"};
inline constexpr Advice kForeignLetter{"only a comment or a string may hold that. A comment starts with --",
                                       "中文等非 ASCII 字符只能出现在注释或字符串里。注释以 -- 开头。"};
inline constexpr Advice kNotEqual{"Lua writes \"not equal\" as ~=", "Lua 的“不等于”写作 ~=，而不是 !=。"};
inline constexpr Advice kLogic{"Lua writes these as the words and, or and not",
                               "Lua 的逻辑运算写作 and、or、not，而不是 &&、||、!。"};
inline constexpr Advice kComment{"a comment in Lua starts with --",
                                 "Lua 的注释以 -- 开头，而不是 //、/* 或 #。"};
inline constexpr Advice kUpdate{"write it out, as in n = n + 1", "Lua 没有 += 和 ++，请写成 n = n + 1。"};
inline constexpr Advice kUnsetGlobal{"is never given a value, and is no part of the API",
                                     "这个名字从未被赋值，也不属于 API。请检查拼写，以及 local 的作用范围。"};
inline constexpr Advice kNeverCalled{"so locklab would ignore it",
                                     "locklab 只认拼写正确的全局名字（不加 local），因此会忽略这个定义。"};
inline constexpr Advice kZeroIsTrue{
    "in Lua 0 is true, so the request would go in. Compare the reply, as in redis.call('SETNX', ...) == 1",
    "在 Lua 里 0 是真值，请求会被当作已经拿到锁。请比较返回值，例如 redis.call('SETNX', ...) == 1。"};
inline constexpr Advice kSealed{
    "a design has no files, processes, modules or real clock. It has now(), sleep() and spawn()",
    "设计里不能使用文件、进程、模块和真实时钟。请改用 now()、sleep() 和 spawn()。"};
inline constexpr Advice kEndless{"an endless loop",
                                 "这是一个死循环。循环里需要有 sleep() 或一条命令，并且要能退出。"};

}  // namespace advice

// Empty unless `message` quotes one of the above.
std::string_view advice_in_chinese(std::string_view message);

}  // namespace locklab
