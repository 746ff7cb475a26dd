#include "tests/harness/mocks/mock.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct mock_processor mock_processor = {.cycles = UINT64_C(1) << 40};

const char *mock_setting(const char *name)
{
    char variable[64];
    snprintf(variable, sizeof variable, "MOCK_%s", name);
    const char *value = getenv(variable);
    return value ? value : "";
}

bool mock_is(const char *name, const char *value)
{
    return strcmp(mock_setting(name), value) == 0;
}

void mock_log(const char *format, ...)
{
    FILE *file = fopen(mock_setting("LOG"), "a");
    if (!file)
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    fputc('\n', file);
    fclose(file);
}

bool mock_read(const char *name, uint64_t *cycles)
{
    mock_processor.cycles += MOCK_READ_CYCLES;
    *cycles = mock_processor.cycles;
    if (mock_is(name, "frozen"))
        *cycles = 1;
    if (mock_is(name, "timer"))
        *cycles /= 133; /* 24 MHz beside 3.2 GHz */
    const bool fails = mock_processor.fails_next_read;
    mock_processor.fails_next_read = false;
    return !fails;
}
