/* The state that the mocks share. Environment variables MOCK_NAME script them.
 *
 * Every mocked counter reads one imaginary processor, on which a read takes MOCK_READ_CYCLES and
 * planted.c charges each call a fixed price. So the right figures are known exactly. */
#ifndef KR_TEST_MOCK_H
#define KR_TEST_MOCK_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MOCK_READ_CYCLES 200000 /* enough to pass for cycles across the harness's trial loop */

struct mock_processor {
    uint64_t cycles, efficiency_cycles, unscheduled;
    int core;
    bool fails_next_read;
};
extern struct mock_processor mock_processor;

/* The variable MOCK_`name`, or "". */
const char *mock_setting(const char *name);
bool mock_is(const char *name, const char *value);

/* Appends a line to the file MOCK_LOG. */
__attribute__((format(printf, 1, 2))) void mock_log(const char *format, ...);

/* A reading of the counter `name`, which may be set to "frozen" or "timer". False on failure. */
bool mock_read(const char *name, uint64_t *cycles);

#ifdef __cplusplus
}
#endif

#endif
