#pragma once

// One request passes through some forty small functions. Left to itself the compiler keeps most of them apart, and
// the calls then cost more than the work. A stage is compiled with everything below it folded in, as far as the next
// stage or something rare.
#if defined(__GNUC__)
#define LAB_STAGE [[gnu::flatten, gnu::noinline]]
#define LAB_RARE [[gnu::noinline]]
#define LAB_UNROLL _Pragma("GCC unroll 12")
#else
#define LAB_STAGE
#define LAB_RARE
#define LAB_UNROLL
#endif

namespace lab {

/// Just calls a step, from within a step that can lead to it again. The compiler folds in no further.
template <auto Step, class... Arguments>
LAB_STAGE void nested(Arguments&... arguments) {
    Step(arguments...);
}

} // namespace lab
