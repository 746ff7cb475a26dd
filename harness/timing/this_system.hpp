// The operating system that the harness runs on.
#ifndef KR_THIS_SYSTEM_HPP
#define KR_THIS_SYSTEM_HPP

namespace kemrank
{

struct System;

// The real system. Also moves the thread to a fast core: by pinning on Linux, by QoS on macOS.
System settle_on_this_system();

} // namespace kemrank

#endif
