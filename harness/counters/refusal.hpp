// Why a counter cannot be used: a code for programs, and a reason for people.
#ifndef KR_REFUSAL_HPP
#define KR_REFUSAL_HPP

#include <stdexcept>
#include <string>

namespace kemrank
{

// `kemrank doctor` chooses its advice by these names, so they stay as they are.
struct Code {
    const char *name;
};

namespace code
{
constexpr Code unknown_name{"unknown-name"};
constexpr Code other_system{"other-system"}; // It belongs to Linux on macOS, or the reverse.
constexpr Code not_built{"not-built"};       // The build found no library for it.
constexpr Code static_build{"static-build"}; // A static harness cannot have that library.
constexpr Code too_old{"too-old"};           // The library does not know this core yet.
constexpr Code absent{"absent"};             // The processor or the system has no such counter.
constexpr Code needs_root{"needs-root"};
constexpr Code paranoid{"paranoid"};   // Linux's perf_event_paranoid keeps it from users.
constexpr Code forbidden{"forbidden"}; // A container or a security policy does.
constexpr Code busy{"busy"};           // Another program holds it.
constexpr Code stuck{"stuck"};
constexpr Code not_cycles{"not-cycles"}; // It counts time, or advances too slowly.
constexpr Code failed{"failed"};         // Any other error.
} // namespace code

struct Refusal : std::runtime_error {
    Refusal(Code code, const std::string &reason) : std::runtime_error(reason), code(code) {}
    Code code;
};

} // namespace kemrank

#endif
