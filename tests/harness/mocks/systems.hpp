// Each of these turns the real system into a mocked one.
#ifndef KR_TEST_SYSTEMS_HPP
#define KR_TEST_SYSTEMS_HPP

#include "harness/support/system.hpp"
#include "tests/harness/mocks/mock.h"

namespace kemrank
{

void mock_linux(System &system);
void mock_macos(System &system);

} // namespace kemrank

#endif
