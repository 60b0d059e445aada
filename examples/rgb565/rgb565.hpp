#pragma once

/// Red, green and blue in 5, 6 and 5 bits, from the high bit down. It has no parameters.
inline constexpr const char* rgb565_id = "example.rgb565/1";
