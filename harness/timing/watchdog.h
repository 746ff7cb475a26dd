/* Names the row that crashes or hangs, so that the others can be timed without it. */
#ifndef KR_WATCHDOG_H
#define KR_WATCHDOG_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Until the next call, a crash or a minute's delay is this row's fault. The process then prints
 * {"failed":ROW,"reason":TEXT} and exits with status 1. */
void kr_watch_row(size_t row);

/* No row is running. */
void kr_watch_nothing(void);

#ifdef __cplusplus
}
#endif

#endif
