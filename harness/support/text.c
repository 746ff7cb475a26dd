#include "harness/support/text.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

void kr_print_whole_lines(void)
{
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
}

void kr_refuse(const char *format, ...)
{
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (char *c = message; *c; c++) /* Whoever asks shows only the last line. */
        if ((unsigned char)*c < ' ')
            *c = '?';
    fprintf(stderr, "%s\n", message);
    exit(KR_EXIT_USAGE);
}

unsigned kr_number(const char *text, const char *what, unsigned low, unsigned high)
{
    char *end;
    const long long value = strtoll(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || value < low || value > high)
        kr_refuse("%s must be a number from %u to %u, not '%s'", what, low, high, text);
    return (unsigned)value;
}

char *kr_read_line(void)
{
    static char *line;
    static size_t capacity;
    const ssize_t got = getline(&line, &capacity, stdin);
    if (got < 0) {
        if (!feof(stdin))
            kr_refuse("standard input could not be read");
        return NULL;
    }
    size_t length = (size_t)got;
    length -= length && line[length - 1] == '\n';
    length -= length && line[length - 1] == '\r';
    line[length] = '\0';
    for (size_t i = 0; i < length; i++)
        if (line[i] < ' ' || line[i] > '~')
            kr_refuse("a request holds the byte 0x%02x, which is not text", (uint8_t)line[i]);
    return line;
}

void kr_print_string(const char *text)
{
    putchar('"');
    for (; *text; text++) {
        const unsigned char c = (unsigned char)*text;
        if (c < ' ' || c == '"' || c == '\\')
            printf("\\u%04x", c);
        else
            putchar(c);
    }
    putchar('"');
}
